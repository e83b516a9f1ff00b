"""The ledger: every lesson, from which every model can be made again.

Recording is idempotent, and touches only the models whose label changed. A message keeps the extract that
it was first learned with, so what is taken back is exactly what was added.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from mailfilter.config.users import SITE
from mailfilter.store.connection import Database
from mailfilter.store.journal import FOLDERS, SPAM, TAGS, Journal, Label, LessonKey, decode

if TYPE_CHECKING:  # a client of the control socket needs Changes, and should not wait for NumPy
    from mailfilter.features.groups import Vector

ModelKey = tuple[str, str]  # owner and kind


class Lesson(msgspec.Struct, frozen=True):
    """All that a message teaches. It replaces whatever the same owner taught with that message before."""

    fingerprint: bytes
    extract: bytes
    spam: bool | None = None
    folder: str | None = None  # makes it ham too
    tags: tuple[str, ...] | None = None  # () teaches that it has no tags; None teaches nothing
    dated: float | None = None
    origin: str = ""
    vector: "Vector | None" = None  # the extract's features, if they are at hand; never stored

    def labels(self) -> dict[str, object]:
        if self.spam:
            return {SPAM: True}
        labels = {
            SPAM: False if self.folder is not None else self.spam,
            FOLDERS: self.folder,
            TAGS: None if self.tags is None else tuple(sorted(set(self.tags))),
        }
        return {kind: value for kind, value in labels.items() if value is not None}


class Changes(msgspec.Struct):
    """Counts of messages."""

    added: int = 0
    relabelled: int = 0
    forgotten: int = 0
    unchanged: int = 0

    def __add__(self, other: "Changes") -> "Changes":
        return Changes(*map(int.__add__, msgspec.structs.astuple(self), msgspec.structs.astuple(other)))


class Recorded(NamedTuple):
    changes: Changes
    stored: list[Lesson]  # those whose extract the ledger did not have


class Ledger:
    def __init__(self, database: Database) -> None:
        self.database = database

    def record(self, owner: str, lessons: Iterable[Lesson], *, share: bool = False) -> Recorded:
        """All or nothing. A lesson without labels forgets. `share` teaches the site spam and ham too."""
        latest = {lesson.fingerprint: lesson for lesson in lessons}
        wanted = {
            lesson.fingerprint: _by_model(owner, lesson, share)
            for lesson in sorted(latest.values(), key=_filed_at)
        }
        with self.database.transaction():
            stored = self._store(owner, [lesson for lesson in latest.values() if wanted[lesson.fingerprint]])
            return Recorded(self._relabel(owner, wanted), stored)

    def lessons_of(self, owner: str, fingerprints: Iterable[bytes]) -> dict[bytes, Lesson]:
        """The lessons that stand, by fingerprint. Recording one again undoes any later change to it."""
        with self.database.reading():
            standing = self._standing(owner, list(fingerprints))
            rows = self.database.execute_in(
                "SELECT fingerprint, extract, dated, origin FROM lessons WHERE owner = ? AND fingerprint IN",
                (owner,),
                list(standing),
            )
            lessons = {}
            for fingerprint, extract, dated, origin in rows:
                values = {kind: label.value for (_, kind), label in standing[fingerprint].items()}
                spam, folder, tags = values.get(SPAM), values.get(FOLDERS), values.get(TAGS)
                lessons[fingerprint] = Lesson(fingerprint, extract, spam, folder, tags, dated, origin)
            return lessons

    def extracts(self, lessons: Iterable[LessonKey]) -> dict[LessonKey, bytes]:
        by_giver = defaultdict(list)
        for giver, fingerprint in lessons:
            by_giver[giver].append(fingerprint)
        query = "SELECT fingerprint, extract FROM lessons WHERE owner = ? AND fingerprint IN"
        return {
            LessonKey(giver, fingerprint): extract
            for giver, fingerprints in by_giver.items()
            for fingerprint, extract in self.database.execute_in(query, (giver,), fingerprints)
        }

    def rename_folder(self, owner: str, old: str, new: str) -> int:
        """Returns how many lessons moved."""
        journal = Journal(self.database, owner, FOLDERS)
        with self.database.transaction():
            moved = [label for label in journal.standing() if label.value == old != new]
            journal.append([label.sequence for label in moved], [(label.lesson, new) for label in moved])
        return len(moved)

    def unshare(self, user: str) -> bool:
        """Withdraws what the user taught the site. Returns whether the site's journal has any trace of it."""
        with self.database.transaction():
            rows = self.database.execute(
                "SELECT sequence, withdrawn FROM labels WHERE giver = ? AND owner = ? ORDER BY sequence",
                (user, SITE),
            )
            Journal(self.database, SITE, SPAM).append([sequence for sequence, gone in rows if not gone], [])
        return bool(rows)

    def _store(self, owner: str, lessons: Sequence[Lesson]) -> list[Lesson]:
        rows = self.database.execute_in(
            "SELECT fingerprint, dated, origin FROM lessons WHERE owner = ? AND fingerprint IN",
            (owner,),
            [lesson.fingerprint for lesson in lessons],
        )
        known = {row[0]: row[1:] for row in rows}
        new = [lesson for lesson in lessons if lesson.fingerprint not in known]
        self.database.executemany(
            "INSERT INTO lessons VALUES (?, ?, ?, ?, ?)",
            [(owner, lesson.fingerprint, lesson.dated, lesson.origin, lesson.extract) for lesson in new],
        )
        self.database.executemany(
            "UPDATE lessons SET dated = ?, origin = ? WHERE owner = ? AND fingerprint = ?",
            [
                (lesson.dated, lesson.origin, owner, lesson.fingerprint)
                for lesson in lessons
                if known.get(lesson.fingerprint) not in (None, (lesson.dated, lesson.origin))
            ],
        )
        return new

    def _relabel(self, giver: str, wanted: dict[bytes, dict[ModelKey, object]]) -> Changes:
        standing = self._standing(giver, list(wanted))
        withdrawn: dict[ModelKey, list[int]] = defaultdict(list)
        given: dict[ModelKey, list[tuple[LessonKey, object]]] = defaultdict(list)
        changes = Changes()
        for fingerprint, after in wanted.items():
            labels = standing.get(fingerprint, {})
            before = {model: label.value for model, label in labels.items()}
            for model, _ in before.items() - after.items():
                withdrawn[model].append(labels[model].sequence)
            for model, value in after.items() - before.items():
                given[model].append((LessonKey(giver, fingerprint), value))
            _count(changes, before, after)
        for model in withdrawn.keys() | given.keys():
            Journal(self.database, *model).append(withdrawn[model], given[model])
        return changes

    def _standing(self, giver: str, fingerprints: Sequence[bytes]) -> dict[bytes, dict[ModelKey, Label]]:
        rows = self.database.execute_in(
            """SELECT fingerprint, owner, kind, sequence, label FROM labels
            WHERE withdrawn IS NULL AND giver = ? AND fingerprint IN""",
            (giver,),
            fingerprints,
        )
        standing: dict[bytes, dict[ModelKey, Label]] = defaultdict(dict)
        for fingerprint, owner, kind, sequence, label in rows:
            standing[fingerprint][owner, kind] = Label(sequence, LessonKey(giver, fingerprint), decode(label))
        return standing


def _filed_at(lesson: Lesson) -> float:
    """A folder model learns best in date order. Other lessons keep the order given."""
    return lesson.dated if lesson.folder is not None and lesson.dated is not None else math.inf


def _by_model(owner: str, lesson: Lesson, share: bool) -> dict[ModelKey, object]:
    labels = {(owner, kind): value for kind, value in lesson.labels().items()}
    if share and (owner, SPAM) in labels:
        labels[SITE, SPAM] = labels[owner, SPAM]
    return labels


def _count(changes: Changes, before: dict[ModelKey, Any], after: dict[ModelKey, Any]) -> None:
    if before == after:
        changes.unchanged += 1
    elif not before:
        changes.added += 1
    elif not after:
        changes.forgotten += 1
    else:
        changes.relabelled += 1
