"""Learns a STORE: teaches what has changed in it since the last scan.

Lessons are made durable before the scan is remembered, and teaching is idempotent, so a scan
that is killed at any point is finished by the next. Only a change in the store changes a
lesson: a correction or a `forget` stands for as long as the message stays where it is.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mailfilter.config.learning import LearningSettings, Role
from mailfilter.config.schema import Config
from mailfilter.features.extract import Extractor
from mailfilter.learning.direct import effect_of
from mailfilter.learning.layout import update_layout
from mailfilter.learning.policy import (
    NOTHING,
    SCAN,
    Copy,
    Label,
    deciding,
    is_withdrawn,
    label_of,
    origin_over,
)
from mailfilter.learning.progress import with_progress
from mailfilter.learning.survey import Survey
from mailfilter.learning.teacher import Teacher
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


class _Step(NamedTuple):
    copy: Copy
    label: Label
    origin: str
    standing: Lesson | None


def scan(config: Config, teacher: Teacher, owner: str, store: Store, troubles: Troubles) -> Outcome:
    """The caller publishes."""
    # Two scans at once could leave the lessons of one with the sightings of the other.
    turn = hashlib.sha256(f"{owner}\0{store.identity}".encode()).hexdigest()[:2]
    with locked(config.state / "scans" / f"{turn}.lock"):
        plan = _Plan(teacher, owner, store, config.learning, Extractor(config.spam), troubles)
        for old, new in plan.renames.items():
            teacher.rename_folder(owner, old, new)
        teacher.teach(owner, with_progress(plan.lessons, len(plan.lessons), "stored"))
        if unsaved := plan.survey.unsaved():
            Scans(teacher.database, owner).save(store.identity, unsaved)
        update_layout(teacher, owner)
    return plan.outcome()


def preview(config: Config, teacher: Teacher, owner: str, store: Store, troubles: Troubles) -> Outcome:
    """What `scan` would do."""
    return _Plan(teacher, owner, store, config.learning, None, troubles).outcome()


class _Plan:
    def __init__(
        self,
        teacher: Teacher,
        owner: str,
        store: Store,
        settings: LearningSettings,
        extractor: Extractor | None,
        troubles: Troubles,
    ) -> None:
        self._teacher, self._owner, self._settings = teacher, owner, settings
        scans = Scans(teacher.database, owner)
        folders = scans.folders()
        self._remembered = {name: record for (at, name), record in folders.items() if at == store.identity}
        self.survey = Survey(store, settings, extractor, troubles)
        self.survey.compare(self._remembered, lambda name: scans.sightings(store.identity, name))

        elsewhere = {name for (at, name), record in folders.items() if at != store.identity and record.role}
        self.renames = {old: new for old, new in self.survey.renames.items() if old not in elsewhere}
        self._changes: dict[str, Changes] = defaultdict(Changes)
        self._waiting = 0
        steps = list(self._steps())
        self.survey.read_again(step.copy for step in steps if step.standing is None)
        self.lessons = sorted(filter(None, map(self._lesson, steps)), key=lambda lesson: lesson.dated or 0)

    def outcome(self) -> Outcome:
        records = self._remembered | self.survey.records
        roles = {name: record.role for name, record in records.items() if record.role}
        before = {name: record.role for name, record in self._remembered.items() if record.role}
        new = {name: Changes() for name, _ in roles.items() - before.items()}
        gone = sorted(before.keys() - roles.keys() - self.survey.renames.keys())
        size = sum(record.size for record in records.values())
        return Outcome(roles, new | self._changes, self.survey.renames, gone, size, self._waiting)

    def _steps(self) -> Iterator[_Step]:
        now = self.survey.now
        changed = []
        for before, after in self.survey.changes(self.renames):
            was, label = label_of(before), label_of(after)
            self._waiting += not before and label == NOTHING
            # A copy that no longer counts is no reason to unlearn; only deleting the last one can be.
            if label != was and (label != NOTHING or not after) and (copy := deciding(after or before)):
                changed.append((copy, label, was))
        taught = self._teacher.lessons_of(self._owner, (copy.sighting.fingerprint for copy, _, _ in changed))
        for copy, label, was in changed:
            standing = taught.get(copy.sighting.fingerprint)
            if label == NOTHING:
                if standing and is_withdrawn(copy, standing, self._settings, now):
                    yield _Step(copy, NOTHING, SCAN, standing)
            elif origin := origin_over(standing, label, was, copy, now) if standing else SCAN:
                yield _Step(copy, label, origin, standing)

    def _lesson(self, step: _Step) -> Lesson | None:
        copy, label, origin, standing = step
        if standing:
            lesson = Lesson(standing.fingerprint, standing.extract, *label, standing.dated, origin)
        elif reading := self.survey.readings.get(copy.sighting.fingerprint):
            lesson = reading.lesson(label, origin)
        else:
            return None
        self._changes[copy.folder] += effect_of(lesson, standing)
        return lesson
