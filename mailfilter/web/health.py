"""Whether the databases answer and the site's models can be read. The answer names no path or server."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from aiohttp import web

from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.errors import Failure
from mailfilter.models.spam import SpamModel
from mailfilter.store import history, owners
from mailfilter.store.database import connect
from mailfilter.store.snapshots import Snapshots

_FRESH_SECONDS = 0.5
_PATIENCE_SECONDS = 4


class Health(NamedTuple):
    parts: dict[str, bool]  # whether each works
    spam_model: SpamModel | None


class _Probe:
    """A check that may hang. However many ask, it runs once at a time, and they get a timely answer."""

    def __init__(self, check: Callable[[], object]) -> None:
        self._check = check
        self._thread = ThreadPoolExecutor(1)  # its own, since pages may be waiting in all the others
        self._running: asyncio.Future[bool] | None = None
        self._started = 0.0

    async def works(self) -> bool:
        if self._running is None or (self._running.done() and self._age() > _FRESH_SECONDS):
            self._started = time.monotonic()
            self._running = asyncio.get_running_loop().run_in_executor(self._thread, self._passes)
        await asyncio.wait([self._running], timeout=max(_PATIENCE_SECONDS - self._age(), 0))
        return self._running.done() and self._running.result()

    def _age(self) -> float:
        return time.monotonic() - self._started

    def _passes(self) -> bool:
        try:
            self._check()
        except Failure:
            return False
        return True


class Monitor:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._snapshots = Snapshots(config.state)
        self._probes = {"database": _Probe(self._read_ledger)}
        if config.history.enabled:
            self._probes["history"] = _Probe(self._read_history)

    async def check(self) -> Health:
        working = await asyncio.gather(*(probe.works() for probe in self._probes.values()))
        try:
            spam_model = self._snapshots.get(SITE).spam
        except Failure:
            spam_model = None
        return Health(
            dict(zip(self._probes, working, strict=True), models=spam_model is not None), spam_model
        )

    async def health(self, request: web.Request) -> web.Response:
        parts = (await self.check()).parts
        well = all(parts.values())
        report = {name: "up" if works else "down" for name, works in parts.items()}
        return web.json_response(
            {"status": "ok" if well else "degraded", **report}, status=200 if well else 503
        )

    def _read_ledger(self) -> None:
        with connect(self._config) as database:
            owners.epoch_of(database, SITE)

    def _read_history(self) -> None:
        with history.open_history(self._config) as database:
            history.last_id(database)
