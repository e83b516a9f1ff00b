"""Learns a STORE: teaches what has changed in it since the last scan.

Lessons are made durable before the scan is remembered, and teaching is idempotent, so a scan
that is killed at any point is finished by the next. Only a change in the store changes a
lesson: a correction or a `forget` stands for as long as the message stays where it is.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mailfilter.config.learning import LearningSettings, Role
from mailfilter.config.schema import Config
from mailfilter.features.extract import Extractor
from mailfilter.learning import policy
from mailfilter.learning.direct import effect_of
from mailfilter.learning.fetcher import Fetcher
from mailfilter.learning.layout import update_layout
from mailfilter.learning.policy import NOTHING, Turn
from mailfilter.learning.progress import with_progress
from mailfilter.learning.survey import Survey
from mailfilter.learning.teacher import LESSONS_PER_COMMIT, Teacher
from mailfilter.mailboxes.folders import Store
from mailfilter.mailboxes.troubles import Troubles
from mailfilter.store.ledger import Changes, Lesson
from mailfilter.store.private import locked
from mailfilter.store.sightings import Scans


class Outcome(NamedTuple):
    roles: dict[str, Role]  # of every folder in the store
    changes: dict[str, Changes]  # by folder; also for a new folder in which nothing changed
    renamed: dict[str, str]
    gone: list[str]
    messages: int
    waiting: int  # new to this scan, and not yet read and kept


def scan(config: Config, teacher: Teacher, owner: str, store: Store, troubles: Troubles) -> Outcome:
    """The caller publishes."""
    # Two scans at once could leave the lessons of one with the sightings of the other.
    lock = hashlib.sha256(f"{owner}\0{store.identity}".encode()).hexdigest()[:2]
    with (
        locked(config.state / "scans" / f"{lock}.lock"),
        Fetcher(store, Extractor(config.spam), troubles, str(config.state)) as fetcher,
    ):
        plan = _Plan(teacher, owner, fetcher, config.learning)
        for old, new in plan.renames.items():
            teacher.rename_folder(owner, old, new)
        teacher.teach(owner, plan.lessons())
        if unsaved := plan.survey.unsaved():
            Scans(teacher.database, owner).save(store.identity, unsaved)
        update_layout(teacher, owner)
    return plan.outcome()


def preview(config: Config, teacher: Teacher, owner: str, store: Store, troubles: Troubles) -> Outcome:
    """What `scan` would do."""
    with Fetcher(store, None, troubles, str(config.state)) as fetcher:
        plan = _Plan(teacher, owner, fetcher, config.learning)
        for _ in plan.lessons():
            pass
    return plan.outcome()


class _Plan:
    def __init__(self, teacher: Teacher, owner: str, fetcher: Fetcher, settings: LearningSettings) -> None:
        self._teacher, self._owner, self._fetcher, self._settings = teacher, owner, fetcher, settings
        scans = Scans(teacher.database, owner)
        folders = scans.folders()
        here = {name: record for (store, name), record in folders.items() if store == fetcher.identity}
        elsewhere = {
            name for (store, name), record in folders.items() if store != fetcher.identity and record.role
        }
        self.survey = Survey(fetcher, settings, here, lambda name: scans.sightings(fetcher.identity, name))
        # A folder of the same name in another store keeps its lessons.
        self.renames = {old: new for old, new in self.survey.renames.items() if old not in elsewhere}
        self._changes: dict[str, Changes] = defaultdict(Changes)
        self._waiting = 0

    def lessons(self) -> Iterator[Lesson]:
        """Oldest first. Their effects are counted for `outcome` as they go."""
        turns = []
        for before, after in self.survey.changes(self.renames):
            if turn := policy.turn_of(before, after):
                turns.append(turn)
            elif not before:
                self._waiting += 1
        turns = self._fetcher.oldest_first(turns)
        batches = (
            turns[start : start + LESSONS_PER_COMMIT] for start in range(0, len(turns), LESSONS_PER_COMMIT)
        )
        return with_progress(
            (lesson for batch in batches for lesson in self._lessons(batch)), len(turns), "stored"
        )

    def outcome(self) -> Outcome:
        survey = self.survey
        roles = {name: record.role for name, record in survey.after.items() if record.role}
        old_roles = {name: record.role for name, record in survey.before.items()}
        new = {name: Changes() for name, role in roles.items() if role is not old_roles.get(name)}
        gone = sorted(old_roles.keys() - roles.keys() - survey.renames.keys())
        size = sum(record.size for record in survey.after.values())
        return Outcome(roles, new | self._changes, survey.renames, gone, size, self._waiting)

    def _lessons(self, turns: Sequence[Turn]) -> Iterator[Lesson]:
        taught = self._teacher.lessons_of(self._owner, (turn.fingerprint for turn in turns))
        self._read([turn for turn in turns if turn.label != NOTHING and turn.fingerprint not in taught])
        for turn in turns:
            standing = taught.get(turn.fingerprint)
            if lesson := self._lesson(turn, standing):
                self._changes[turn.copy.folder] += effect_of(lesson, standing)
                yield lesson

    def _read(self, turns: Sequence[Turn]) -> None:
        """Mail that has waited was read by an earlier scan, which kept nothing of its text."""
        unread = {
            (turn.copy.folder, turn.copy.key): turn.copy
            for turn in turns
            if not self._fetcher.has_read(turn.fingerprint)
        }
        for place, _, _ in self._fetcher.read(sorted(unread)):
            del unread[place]
        for copy in unread.values():
            self.survey.put_back(copy)

    def _lesson(self, turn: Turn, standing: Lesson | None) -> Lesson | None:
        if standing:
            return policy.revised(standing, turn, self._settings, self.survey.now)
        if turn.label != NOTHING and self._fetcher.has_read(turn.fingerprint):
            return self._fetcher.reading(turn.fingerprint).lesson(turn.label, policy.SCAN)
        return None
