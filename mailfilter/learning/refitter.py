"""Refits for `serve`, in a process of their own, so that new lessons never wait behind a fit."""

import logging
import os
import pickle
import random
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.learning.kinds import KINDS
from mailfilter.learning.publisher import Publisher
from mailfilter.store.database import connect

log = logging.getLogger(__name__)

# A refit waits for a pause in the lessons, since a long `learn` ends with its own. The pause is
# drawn at random, so that one machine of a cluster usually does the work for all.
QUIET_SECONDS = (10, 60)
LONGEST_WAIT_SECONDS = 600


class _Wait(NamedTuple):
    until: float
    at_most_until: float


class Refitter:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._waiting: dict[str, _Wait] = {}
        self._urgent: set[str] = set()
        self._running: subprocess.Popen[bytes] | None = None
        self._owners: list[str] = []

    def consider(self, owner: str, *, urgent: bool) -> None:
        """Notes that the owner's ledger changed. It is urgent when a model has no usable checkpoint."""
        now = time.monotonic()
        limit = self._waiting[owner].at_most_until if owner in self._waiting else now + LONGEST_WAIT_SECONDS
        self._waiting[owner] = _Wait(now if urgent else now + random.uniform(*QUIET_SECONDS), limit)
        if urgent:
            self._urgent.add(owner)

    def poll(self, publisher: Publisher) -> None:
        if self._busy():
            return
        ripe = sorted(owner for owner, wait in self._waiting.items() if min(wait) <= time.monotonic())
        self._owners = [
            owner
            for owner in ripe
            if owner in self._urgent or any(publisher.is_due(owner, kind) for kind in KINDS)
        ]
        for owner in ripe:
            del self._waiting[owner]
        if self._owners:
            self._start()

    def close(self) -> None:
        if self._running:
            self._running.kill()
            self._running.wait()

    def _start(self) -> None:
        # Not a fork: SQLite's locks do not survive one. Not arguments: the config may hold a password.
        self._running = subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE)
        assert self._running.stdin
        with suppress(BrokenPipeError), self._running.stdin as pipe:
            pickle.dump((self._config, self._owners), pipe)

    def _busy(self) -> bool:
        if self._running is None:
            return False
        status = self._running.poll()
        if status is None:
            return True
        self._running = None
        if status:
            log.error("a refit ended with status %d, and will be tried again", status)
            for owner in self._owners:
                self.consider(owner, urgent=False)
        else:
            self._urgent.difference_update(self._owners)
        return False


def _refit(config: Config, owners: list[str]) -> None:
    with connect(config) as database:
        for owner in owners:
            publisher = Publisher(config, database)
            publisher.refit_due(owner)
            publisher.publish(owner)


if __name__ == "__main__":
    os.nice(10)
    try:
        _refit(*pickle.load(sys.stdin.buffer))
    except Failure as failure:
        print(f"mailfilter: {failure}", file=sys.stderr)
        sys.exit(failure.status)
