"""One SMTP or LMTP connection to the next hop.

Every wait has a time limit, and whatever goes wrong with the connection is an OSError.
"""

import asyncio
import ssl
from collections.abc import Awaitable, Iterable
from functools import partial
from typing import cast

from mailfilter.config.addresses import Address
from mailfilter.doors.smtp.patience import Patience
from mailfilter.doors.smtp.reply import code_of, split_reply
from mailfilter.doors.spool import CHUNK_BYTES, give_way

_MAX_UNREAD_BYTES = 1024 * 1024


class Client(asyncio.Protocol):
    def __init__(self, seconds: float) -> None:
        self.loop = asyncio.get_running_loop()
        self.opened_at = self.loop.time()
        self.extensions: dict[str, list[str]] = {}  # upper-case keywords, and their arguments
        self._seconds = seconds
        self._patience = Patience(self.loop, seconds, partial(self.abort, "it did not answer in time"))
        self._transport: asyncio.Transport | None = None
        self._unread = b""
        self._may_write = True
        self._trouble: str | None = None
        self._waiter: asyncio.Future[None] | None = None

    async def connect(self, address: Address) -> str:
        """The server's greeting."""
        async with asyncio.timeout(self._seconds):
            if isinstance(address, str):
                await self.loop.create_unix_connection(lambda: self, address)
            else:
                await self.loop.create_connection(lambda: self, *address)
        return await self.reply()

    async def hello(self, command: str) -> None:
        reply = await self.ask(command)
        if code_of(reply) != 250:
            raise ConnectionError(f"it answered {command[:4]} with {reply}")
        lines = [line[4:].upper().split() for line in reply.split("\r\n")[1:]]
        self.extensions = {words[0]: words[1:] for words in lines if words}

    async def start_tls(self, context: ssl.SSLContext, server_name: str) -> None:
        if "STARTTLS" not in self.extensions or code_of(await self.ask("STARTTLS")) != 220:
            raise ConnectionError("it does not offer STARTTLS")
        self._transport = await self.loop.start_tls(
            self._writable(), self, context, server_hostname=server_name, ssl_handshake_timeout=self._seconds
        )

    def ask(self, command: str) -> Awaitable[str]:
        self._say(command)
        return self.reply()

    async def ask_after(self, preliminaries: list[str], command: str) -> str:
        """The last reply. In one round trip, where the server allows it (RFC 2920)."""
        if "PIPELINING" not in self.extensions:
            for preliminary in preliminaries:
                await self.ask(preliminary)
            return await self.ask(command)
        self._say("\r\n".join([*preliminaries, command]))
        for _ in preliminaries:
            await self.reply()
        return await self.reply()

    async def write(self, chunks: Iterable[bytes]) -> None:
        """Small mail goes in one system call; large mail no faster than the server reads."""
        pending = b""
        for chunk in chunks:
            if len(pending) >= CHUNK_BYTES:
                self._writable().write(pending)
                pending = b""
                await give_way()
                while not self._may_write:
                    await self._wait()
            pending += chunk
        self._writable().write(pending)

    async def reply(self) -> str:
        while not self._unread or (reply := self._take_reply()) is None:
            await self._wait()
        return reply

    def quit(self) -> None:
        """Part politely. Only between commands: in DATA, `abort`."""
        if self._transport and not self._transport.is_closing():
            self._transport.write(b"QUIT\r\n")
            self._transport.close()

    def abort(self, trouble: str = "the connection was given up") -> None:
        self._trouble = self._trouble or trouble
        self._patience.cancel()
        if self._transport:
            self._transport.abort()
        self._wake()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        self.abort("it closed the connection")

    def data_received(self, data: bytes) -> None:
        self._unread += data
        if len(self._unread) > _MAX_UNREAD_BYTES:
            self.abort("its reply has no end")
        self._wake()

    def pause_writing(self) -> None:
        self._may_write = False

    def resume_writing(self) -> None:
        self._may_write = True
        self._wake()

    def _say(self, text: str) -> None:
        self._writable().write(f"{text}\r\n".encode(errors="surrogateescape"))

    def _writable(self) -> asyncio.Transport:
        if self._unread:  # it would be taken for the answer to what we write next
            raise ConnectionError(f"it spoke out of turn: {self._take_reply()}")
        if self._transport is None or self._transport.is_closing():
            raise ConnectionError(self._trouble or "it closed the connection")
        return self._transport

    def _take_reply(self) -> str | None:
        try:
            parts = split_reply(self._unread)
        except ValueError as error:
            raise ConnectionError(str(error)) from None
        if parts is None:
            return None
        reply, self._unread = parts
        return reply

    def _wait(self) -> Awaitable[None]:
        if self._trouble:
            raise ConnectionError(self._trouble)
        self._patience.start()
        self._waiter = self.loop.create_future()
        return self._waiter

    def _wake(self) -> None:
        self._patience.reset()
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)
