"""Connections to the next hop, greeted and ready, and kept for a moment between messages."""

import asyncio
import ssl

from mailfilter.config.addresses import HopUrl
from mailfilter.config.serve import ServeSettings
from mailfilter.doors.smtp.client import Client
from mailfilter.doors.smtp.loops import INSTANCE
from mailfilter.doors.smtp.reply import Refusal, code_of

_IDLE_SECONDS = 2  # each idle connection holds one of Postfix's few smtpd processes
_LIFE_SECONDS = 60  # and that process reads a changed main.cf only after we let go


class Pool:
    def __init__(self, url: HopUrl, settings: ServeSettings, name: str, tls: ssl.SSLContext | None) -> None:
        self._address = url.address
        self._hello = f"{'LHLO' if url.scheme == 'lmtp' else 'EHLO'} {name}"
        self._seconds = settings.next_hop_seconds
        self._tls = tls
        self._idle: dict[Client, asyncio.TimerHandle] = {}

    async def open(self) -> Client:
        client = Client(self._seconds)
        try:
            await self._greet(client)
        except BaseException:
            client.abort()
            raise
        return client

    def take(self) -> Client | None:
        """The connection used last, which may have gone stale."""
        if not self._idle:
            return None
        client, expiry = self._idle.popitem()
        expiry.cancel()
        return client

    def keep(self, client: Client) -> None:
        loop = asyncio.get_running_loop()
        if loop.time() - client.opened_at > _LIFE_SECONDS:
            client.quit()
        else:
            self._idle[client] = loop.call_later(_IDLE_SECONDS, self._expire, client)

    def close(self) -> None:
        while client := self.take():
            client.quit()

    def _expire(self, client: Client) -> None:
        del self._idle[client]
        client.quit()

    async def _greet(self, client: Client) -> None:
        greeting = await client.connect(self._address)
        if INSTANCE in greeting:
            raise Refusal("451 4.4.6 Mail loop: the next hop is this relay; mend serve.next_hop")
        if code_of(greeting) != 220:
            raise ConnectionError(f"it greeted with {greeting}")
        await client.hello(self._hello)
        if self._tls:
            await client.start_tls(
                self._tls, "localhost" if isinstance(self._address, str) else self._address[0]
            )
            await client.hello(self._hello)
