"""A client's connection: aiosmtpd's server, with our admission, idle timer and error handling.

It also reads its own input, since aiosmtpd's loop costs as much as scoring a message. The commands
themselves are in `session`.
"""

import asyncio
import logging
from collections.abc import Awaitable
from functools import partial
from typing import Any, ClassVar, cast

from aiosmtpd.smtp import SMTP, TLSSetupException

from mailfilter.doors.desk import Desk
from mailfilter.doors.log import log_refusal
from mailfilter.doors.smtp.loops import INSTANCE
from mailfilter.doors.smtp.patience import Patience
from mailfilter.doors.smtp.reply import Refusal, printable_lines
from mailfilter.doors.smtp.route import Route

_MAX_COMMAND_BYTES = 4096  # room for long addresses with DSN and AUTH parameters
_MAX_UNREAD_BYTES = 64 * 1024
_MAX_UNKNOWN_COMMANDS = 5
_LINGER_SECONDS = 5

logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd's own log repeats what clients send


class _Uninspected:
    """aiosmtpd looks over its server and handler for commands and hooks, anew for each connection.

    That would cost as much as all the rest of the protocol, so we show it nothing.
    """

    def __dir__(self) -> list[str]:
        return []


class Connection(_Uninspected, SMTP):
    commands: ClassVar[dict[str, Any]]  # the function for each verb that is understood
    # These two are asyncio's.
    _paused: bool  # the client is not reading
    _client_connected_cb: object

    def __init__(self, desk: Desk, route: Route, everyone: "set[Connection]") -> None:
        super().__init__(
            _Uninspected(),  # no hooks: the commands are overridden
            enable_SMTPUTF8=True,
            hostname=route.host_name,
            tls_context=route.tls,
            loop=asyncio.get_running_loop(),
        )
        self.desk, self.route, self._everyone = desk, route, everyone
        self.trusted = False
        self.unread = bytearray()
        self._arrival: asyncio.Future[None] | None = None
        self._is_reading = True
        self._unknown_commands = 0
        self._smtp_methods = self.commands  # for HELP
        too_long = partial(self.hang_up, "421 4.4.2 Idle for too long")
        self.patience = Patience(self.loop, desk.config.serve.idle_seconds, too_long)
        self._timeout_handle = cast(asyncio.TimerHandle, self.patience)  # which aiosmtpd only cancels

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """Also after STARTTLS, when what came in the clear must not pass for protected (RFC 3207, 6)."""
        self.unread.clear()
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        self.unread += data
        if len(self.unread) > _MAX_UNREAD_BYTES and self._is_reading:
            self._is_reading = False
            cast(asyncio.Transport, self.transport).pause_reading()
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)

    def more_input(self) -> Awaitable[None]:
        """The client is idle only while we wait for it, here or for it to read."""
        self.patience.start()
        if not self._is_reading:
            self._is_reading = True
            cast(asyncio.Transport, self.transport).resume_reading()
        self._arrival = self.loop.create_future()
        return self._arrival

    async def push(self, status: str | bytes) -> None:
        """Some replies repeat the client's words, control characters and all."""
        text = status.encode(errors="replace") if isinstance(status, str) else status
        if self.transport is None or self.transport.is_closing():
            raise ConnectionResetError
        self._writer.write(printable_lines(text + b"\r\n"))
        if self._paused:
            self.patience.start()
            await self._writer.drain()
            self.patience.reset()

    def hang_up(self, reply: str) -> None:
        if self.transport and not self.transport.is_closing():
            self._writer.write(f"{reply}\r\n".encode())
            self._close()

    async def handle_exception(self, error: Exception) -> str:
        """The reply to a failed command. Stock aiosmtpd answers 500, which would bounce the mail."""
        if isinstance(error, Refusal):
            reply = error.reply
        else:
            reply = "451 4.3.0 Internal error; try again later"
            logging.getLogger(__name__).error("internal error in the relay", exc_info=error)
        self._log_refusal(reply)
        return reply

    def describe(self) -> dict[str, str]:
        """What the log should say of the transaction in hand."""
        return {}

    def _set_rset_state(self) -> None:
        """End the transaction in hand, if any."""

    def _reset_timeout(self, duration: float | None = None) -> None:
        """aiosmtpd's timer is not used."""

    def _close(self) -> None:
        if self.transport and not self.transport.is_closing():
            self.transport.close()
            if self._tls_protocol or self._writer.transport.get_write_buffer_size():
                self.loop.call_later(_LINGER_SECONDS, self._writer.transport.abort)  # if it never reads

    def _log_refusal(self, reply: str) -> None:
        log_refusal(self.session.peer if self.session else None, reply, self.describe())

    async def _handle_client(self) -> None:
        assert self.session is not None
        self.trusted = self.desk.admits(self.session.peer)
        welcome = self.trusted or self.desk.access.open_to_strangers
        if not self.desk.enter(welcome):
            reply = "421 4.3.2 Too many connections" if welcome else "554 5.7.1 Access denied"
            self._log_refusal(reply)
            self.hang_up(reply)
            return
        self._everyone.add(self)
        try:
            await self._converse()
        except TLSSetupException as error:
            self._log_refusal(f"454 4.7.0 TLS failed: {error.__cause__}")
            self.connection_lost(None)  # the TLS layer tells only a protocol that it has connected
        except OSError:
            pass  # the client has gone
        finally:
            self._set_rset_state()
            self._everyone.discard(self)
            self.desk.leave()
            self._close()
            # These are cycles. Left to the collector, each connection would take fresh, uncached memory.
            del self._writer, self._client_connected_cb

    async def _converse(self) -> None:
        await self.push(f"220 {self.hostname} ESMTP mailfilter {INSTANCE}")
        while self.transport and not self.transport.is_closing():
            while (end := self.unread.find(b"\n")) < 0:
                del self.unread[_MAX_COMMAND_BYTES + 2 :]  # enough to know that it is too long
                await self.more_input()
            line = self.unread[:end].decode(errors="surrogateescape").removesuffix("\r")
            del self.unread[: end + 1]
            verb, _, argument = line.partition(" ")
            name = verb.upper()
            if end > _MAX_COMMAND_BYTES + len("\r"):
                await self.push("500 Command line too long")
            elif name not in self.commands or not verb.isascii():
                await self._refuse_unknown(name)
            else:
                self.patience.reset()
                try:
                    await self.commands[name](self, argument.strip(" \t\r"))
                except (ConnectionError, TLSSetupException):
                    raise
                except Exception as error:
                    await self.push(await self.handle_exception(error))

    async def _refuse_unknown(self, name: str) -> None:
        self._unknown_commands += bool(name)
        if self._unknown_commands >= _MAX_UNKNOWN_COMMANDS:
            self.hang_up("502 5.5.1 Too many unrecognized commands, goodbye.")
        else:
            await self.push(f'500 Error: command "{name}" not recognized')
