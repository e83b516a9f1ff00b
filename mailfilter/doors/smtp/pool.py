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
        self._idle: dict[Client, float] = {}  # when each expires, the soonest first
        self._timer: asyncio.TimerHandle | None = None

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
        return self._idle.popitem()[0] if self._idle else None

    def keep(self, client: Client) -> None:
        now = client.loop.time()
        if now - client.opened_at > _LIFE_SECONDS:
            client.quit()
            return
        self._idle[client] = now + _IDLE_SECONDS
        self._timer = self._timer or client.loop.call_later(_IDLE_SECONDS, self._expire)

    def close(self) -> None:
        while client := self.take():
            client.quit()

    def _expire(self) -> None:
        self._timer = None
        for client, expiry in list(self._idle.items()):
            if (remaining := expiry - client.loop.time()) > 0:
                self._timer = client.loop.call_later(remaining, self._expire)
                return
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
