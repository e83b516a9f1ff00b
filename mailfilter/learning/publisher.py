"""Keeps this machine's snapshots equal to the ledger, and makes the checkpoints that they start from."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import msgspec
import numpy as np

from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.errors import Failure
from mailfilter.learning.kinds import KINDS, Kind
from mailfilter.learning.replay import Replay
from mailfilter.learning.vectors import Vectors
from mailfilter.models import arrays
from mailfilter.store import private
from mailfilter.store.connection import Damaged, Database
from mailfilter.store.journal import Checkpoint, Journal
from mailfilter.store.ledger import Ledger
from mailfilter.store.owners import Layout, epoch_of, layout_of
from mailfilter.store.snapshots import LAYOUT, Snapshot, SnapshotFiles

log = logging.getLogger(__name__)

REFIT_SHARE = 0.1  # a refit is due when the steps since the checkpoint reach this share of its lessons
MAX_REPLAY = 20_000  # past this many steps a model waits for its refit, so that it stays bounded


class _NoCheckpoint(Exception):
    """The model's checkpoint is damaged, too far behind, or made from other features."""


class Backlog(NamedTuple):
    """The kinds of model that a replay left unfinished."""

    behind: list[str]
    unfitted: list[str]


class Publisher:
    def __init__(self, config: Config, database: Database) -> None:
        self._config = config
        self.database = database
        self.vectors = Vectors(config, Ledger(database))

    def publish(self, owner: str) -> None:
        """Makes the snapshots current, fitting first any model that has no usable checkpoint."""
        if unfitted := self.replay(owner).unfitted:
            for kind in unfitted:
                self.refit(owner, kind)
            self.replay(owner)

    def replay(self, owner: str, limit: int = MAX_REPLAY) -> Backlog:
        """Rewrites the snapshots that are behind or damaged, with at most `limit` new steps each."""
        files, backlog = SnapshotFiles(self._config.state, owner), Backlog([], [])
        if not epoch_of(self.database, owner) and not any(files.versions()):
            return backlog
        with self._turn(files, "write"), self.database.reading():
            self._publish_layout(files, layout_of(self.database, owner))
            for name, kind in KINDS.items():
                try:
                    if self._publish_model(files, kind, Journal(self.database, owner, name), limit):
                        backlog.behind.append(name)
                except _NoCheckpoint:
                    backlog.unfitted.append(name)
        return backlog

    def is_due(self, owner: str, kind: str) -> bool:
        journal = Journal(self.database, owner, kind)
        checkpoint = journal.checkpoints().get(self.vectors.scheme)
        fitted, lessons = (checkpoint.sequence, checkpoint.lessons) if checkpoint else (0, 0)
        return journal.head() - fitted >= max(1, REFIT_SHARE * lessons)

    def refit_due(self, owner: str) -> None:
        for kind in KINDS:
            if self.is_due(owner, kind):
                self.refit(owner, kind)

    def refit(self, owner: str, kind: str, *, purge: bool = False) -> None:
        """Fits a new checkpoint, unless another process does so first. Learning goes on meanwhile.

        With `purge` it always fits, and drops other schemes' checkpoints, so no withdrawn lesson remains.
        """
        journal, scheme = Journal(self.database, owner, kind), self.vectors.scheme

        def basis() -> tuple[str, Checkpoint | None]:
            return epoch_of(self.database, owner), journal.checkpoints().get(scheme)

        epoch, previous = basis()
        with self._turn(SnapshotFiles(self._config.state, owner), "refit"):
            if not purge and basis() != (epoch, previous):
                return
            replay = self._fit(KINDS[kind], journal)
            encoded = b"".join(arrays.encode(replay.to_arrays()))
            # Another scheme's checkpoint is kept while some machine still renews it as often as ours.
            up_to = replay.start if purge else previous.sequence if previous else 0
            with self.database.transaction():
                if epoch and epoch_of(self.database, owner) == epoch:  # neither erased nor restored since
                    journal.save_checkpoint(scheme, replay.start, len(replay.fitted), encoded, up_to=up_to)

    def _fit(self, kind: Kind, journal: Journal) -> Replay:
        with self.database.reading():
            head, labels = journal.head(), kind.window(journal)
            vectors = self.vectors.of([label.lesson for label in labels])
        model = kind.fit(vectors, [label.value for label in labels], self._config) if labels else kind.empty()
        return Replay(model, np.array(sorted(label.sequence for label in labels), np.int64), head)

    def _publish_model(self, files: SnapshotFiles, kind: Kind, journal: Journal, limit: int) -> int:
        """Returns how many steps remain."""
        head = journal.head()
        if not head:
            files.remove(kind.name)
            return 0
        checkpoints = journal.checkpoints()
        checkpoint = checkpoints.get(self.vectors.scheme)
        start = checkpoint.sequence if checkpoint else 0
        if (checkpoints and not checkpoint) or head - start > MAX_REPLAY:
            raise _NoCheckpoint
        base = [epoch_of(self.database, journal.owner), self.vectors.scheme, checkpoint and checkpoint.id]

        old = _read_if_whole(files, kind.name)
        reached: int = old.note["sequence"] if old else 0
        if old and old.note["base"] == base and reached <= head:
            if reached == head:
                return 0
            replay, after = Replay.from_arrays(kind, old.arrays, start), reached
        else:
            replay, after = _load(kind, journal, checkpoint), start
        last = min(head, max(start, reached) + limit)  # a new checkpoint never takes a lesson away again
        replay.advance(journal.steps(after, last), self.vectors)
        note = {"base": base, "sequence": last}
        files.write(kind.name, Snapshot(replay.to_arrays(dense=journal.owner == SITE), note))
        return head - last

    @staticmethod
    def _publish_layout(files: SnapshotFiles, layout: Layout) -> None:
        if layout == Layout():
            files.remove(LAYOUT)
            return
        old = _read_if_whole(files, LAYOUT)
        if not old or msgspec.convert(old.note, Layout) != layout:
            files.write(LAYOUT, Snapshot({}, layout))

    @contextmanager
    def _turn(self, files: SnapshotFiles, job: str) -> Iterator[None]:
        try:
            private.make_folder(self._config.state)
            with private.locked(files.folder / f"{job}.lock"):
                yield
        except OSError as error:
            raise Failure(
                f"cannot write in {files.folder}: {error.strerror}; run `mailfilter check`"
            ) from error


def _load(kind: Kind, journal: Journal, checkpoint: Checkpoint | None) -> Replay:
    if checkpoint is None:
        return Replay.empty(kind)
    try:
        fitted, _ = arrays.decode(journal.arrays(checkpoint))
    except ValueError as error:
        log.warning("a checkpoint of the %s model is damaged (%s), and needs a refit", kind.name, error)
        raise _NoCheckpoint from error
    return Replay.from_arrays(kind, fitted, checkpoint.sequence)


def _read_if_whole(files: SnapshotFiles, part: str) -> Snapshot | None:
    try:
        return files.read(part, to_change=True)
    except Damaged:
        log.warning("%s is damaged; making it again from the ledger", files.folder / part)
        return None
