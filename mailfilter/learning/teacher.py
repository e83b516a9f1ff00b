"""The way in for every lesson: it is durable in the ledger first, and in the models after `publish`."""

from collections.abc import Iterable
from itertools import islice
from typing import Self

from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.learning.publisher import Publisher
from mailfilter.store import owners
from mailfilter.store.database import connect
from mailfilter.store.journal import FOLDERS, LessonKey
from mailfilter.store.ledger import Changes, Ledger, Lesson
from mailfilter.store.private import make_folder

LESSONS_PER_COMMIT = 1000


class Teacher:
    def __init__(self, config: Config) -> None:
        self.database = connect(config)
        make_folder(config.state)
        self._ledger = Ledger(self.database)
        self._publisher = Publisher(config, self.database)
        self._share = config.users.share_lessons
        self._touched: set[str] = set()
        self._renamed: set[str] = set()
        self._offered = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def teach(self, owner: str, lessons: Iterable[Lesson]) -> Changes:
        """Each lesson replaces what its message taught before. No lock is held while `lessons` is read."""
        self._touched |= {owner, SITE} if self._share else {owner}
        changes = Changes()
        remaining = iter(lessons)
        while batch := list(islice(remaining, LESSONS_PER_COMMIT)):
            self._offered += len(batch)
            recorded = self._ledger.record(owner, batch, share=self._share)
            changes += recorded.changes
            for lesson in recorded.stored:
                if lesson.vector is not None:
                    self._publisher.vectors.keep(LessonKey(owner, lesson.fingerprint), lesson.vector)
        return changes

    def forget(self, owner: str, fingerprints: Iterable[bytes]) -> Changes:
        """A message that was never learned counts as unchanged."""
        return self.teach(owner, (Lesson(fingerprint, b"") for fingerprint in fingerprints))

    def lessons_of(self, owner: str, fingerprints: Iterable[bytes]) -> dict[bytes, Lesson]:
        return self._ledger.lessons_of(owner, fingerprints)

    def layout_of(self, owner: str) -> owners.Layout:
        return owners.layout_of(self.database, owner)

    def set_layout(self, owner: str, junk: str, gone: Iterable[str]) -> None:
        self._touched.add(owner)
        owners.set_layout(self.database, owner, owners.Layout(junk, frozenset(gone)))

    def rename_folder(self, owner: str, old: str, new: str) -> int:
        """Returns how many lessons moved."""
        moved = self._ledger.rename_folder(owner, old, new)
        if moved:
            self._touched.add(owner)
            self._renamed.add(owner)
        return moved

    def publish(self) -> None:
        """Makes the next score reflect the lessons. One message alone never waits for a refit."""
        for owner in sorted(self._touched):
            if owner in self._renamed:
                self._publisher.refit(owner, FOLDERS)
            if self._offered == 1:
                self._publisher.replay(owner)
            else:
                self._publisher.refit_due(owner)
                self._publisher.publish(owner)
        self._touched.clear()
        self._renamed.clear()
        self._offered = 0
