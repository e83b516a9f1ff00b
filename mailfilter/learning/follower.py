"""Following the ledger: once before a command scores, and for as long as `serve` runs.

While the database cannot be read, the last snapshots stay in use.
"""

import logging
import shutil
import time
from contextlib import closing
from typing import Protocol

from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.errors import Failure
from mailfilter.learning.publisher import Publisher
from mailfilter.store.database import Database, connect, exists
from mailfilter.store.owners import Mark, marks
from mailfilter.store.private import require_access
from mailfilter.store.snapshots import SnapshotFiles, Version, snapshot_root

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
SWEEP_SECONDS = 5  # how often the files are looked over too
STEPS_PER_TURN = 200  # so that one user's first scan does not hold up another's correction


class Stop(Protocol):
    def wait(self, timeout: float, /) -> bool: ...


def catch_up(config: Config, owner: str = SITE) -> None:
    """Brings the snapshots that score this owner's mail up to date. Cheap when they are.

    The one failure is a state folder that the caller may not read: there are no models to fall back on.
    """
    require_access(config.state)
    if not exists(config):
        return
    try:
        with connect(config) as database:
            publisher = Publisher(config, database)
            for each in {SITE, owner}:
                publisher.publish(each)
    except Failure as failure:
        log.warning("using the models last seen: %s", failure)


def publish_all(config: Config) -> None:
    """Leaves this machine with whole, current snapshots of every owner in the ledger, and no others."""
    with connect(config) as database:
        _remove_erased(config, database)
        for owner in {SITE, *marks(database)}:
            Publisher(config, database).publish(owner)


def follow(config: Config, stop: Stop) -> None:
    """Keeps every owner's snapshots current, and their checkpoints fresh, until told to stop."""
    with closing(Follower(config)) as follower:
        follower.poll()
        while not stop.wait(0 if follower.behind else POLL_SECONDS):
            follower.poll()


class Follower:
    def __init__(self, config: Config) -> None:
        from mailfilter.learning.refitter import Refitter  # not on a command's start-up path

        self._config = config
        self._refitter = Refitter(config)
        self._database: Database | None = None
        self._marks: dict[str, Mark | None] = {}  # what is published; None while only a part is
        self._versions: dict[str, tuple[Version, ...]] = {}
        self._next_sweep = 0.0
        self._failing = False
        self.behind = False

    def poll(self) -> None:
        self.behind = False
        try:
            self._poll()
        except Failure as failure:
            if not self._failing:
                log.error("cannot follow the ledger, so the models stay as they are: %s", failure)
            self._failing = True
            self._disconnect()
        else:
            if self._failing:
                log.warning("following the ledger again")
            self._failing = False

    def close(self) -> None:
        self._refitter.close()
        self._disconnect()

    def _poll(self) -> None:
        sweeping = time.monotonic() >= self._next_sweep
        if sweeping:
            self._next_sweep = time.monotonic() + SWEEP_SECONDS
            if not self._config.database:
                self._disconnect()  # a restore may have replaced the file
        self._database = self._database or connect(self._config)
        publisher = Publisher(self._config, self._database)

        current = marks(self._database)
        failures = []  # one owner's trouble must not hold up the others
        for owner in sorted(current.keys() | self._marks.keys()):
            changed = owner not in current or current[owner] != self._marks.get(owner)
            if changed or (sweeping and self._files(owner).versions() != self._versions[owner]):
                try:
                    self._publish(publisher, owner, current.get(owner))
                except Failure as failure:
                    failures.append(failure)
        if sweeping:
            _remove_erased(self._config, self._database)
        self._refitter.poll(publisher)
        if failures:
            raise failures[0]

    def _publish(self, publisher: Publisher, owner: str, mark: Mark | None) -> None:
        backlog = publisher.replay(owner, STEPS_PER_TURN)
        self.behind |= bool(backlog.behind)
        if mark is None:
            del self._marks[owner], self._versions[owner]
            return
        self._marks[owner] = None if backlog.behind else mark
        self._versions[owner] = self._files(owner).versions()
        self._refitter.consider(owner, urgent=bool(backlog.unfitted))

    def _files(self, owner: str) -> SnapshotFiles:
        return SnapshotFiles(self._config.state, owner)

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None


def _remove_erased(config: Config, database: Database) -> None:
    # Listed first: a folder made later may be that of an owner who is not among the marks yet.
    folders = set(snapshot_root(config.state).glob("*"))
    for folder in folders - {SnapshotFiles(config.state, owner).folder for owner in (SITE, *marks(database))}:
        shutil.rmtree(folder, ignore_errors=True)
