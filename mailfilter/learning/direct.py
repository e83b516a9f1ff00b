"""Lessons whose label is given outright: by `learn --spam|--ham|--folder`, the control socket or TELL."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from mailfilter.config.learning import Role
from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.features.extract import Extractor
from mailfilter.learning.layout import note_folder, role_of
from mailfilter.learning.policy import NOTHING, Label, label_in
from mailfilter.learning.reading import Reading, read
from mailfilter.learning.teacher import LESSONS_PER_COMMIT, Teacher
from mailfilter.mailboxes.names import join_levels
from mailfilter.message.parse import parse
from mailfilter.store.ledger import Changes, Lesson

ORIGIN = "direct"
_LONGEST_NAME = 255


def teach_messages(
    config: Config,
    owner: str,
    raws: Iterable[bytes],
    *,
    spam: bool | None = None,
    folder: str | None = None,
    publish: bool = True,
) -> Changes:
    """Silent. A server's worker gives publish=False, and leaves the models to the follower."""
    extractor = Extractor(config.spam) if publish else None
    with Teacher(config) as teacher:
        readings = (read(raw, extractor) for raw in raws)
        changes = teach_readings(config, teacher, owner, readings, Label(spam, folder))
        if publish:
            teacher.publish()
    return changes


def forget_messages(config: Config, owner: str, raws: Iterable[bytes], *, publish: bool = True) -> Changes:
    with Teacher(config) as teacher:
        changes = teacher.forget(owner, (parse(raw).fingerprint for raw in raws))
        if publish:
            teacher.publish()
    return changes


def teach_readings(
    config: Config,
    teacher: Teacher,
    owner: str,
    readings: Iterable[Reading],
    given: Label,
    dry_run: bool = False,
) -> Changes:
    """A special folder teaches what it would in a scan, so a Sieve script need not know their names."""
    assert given != NOTHING
    label = Label(given.spam)
    if given.folder is not None and not given.spam:
        folder = _checked(given.folder)
        role = role_of(teacher, owner, folder, config.learning)
        if role is Role.IGNORE:
            return Changes(unchanged=sum(1 for _ in readings))
        if not dry_run:
            note_folder(teacher, owner, folder, role)
        label = label_in(folder, role, None)
    pairs = _lessons(teacher, owner, readings, label, keep_folder=given.folder is None)
    if not dry_run:
        return teacher.teach(owner, (lesson for lesson, _ in pairs))
    effects = {lesson.fingerprint: effect_of(lesson, standing) for lesson, standing in pairs}
    return sum(effects.values(), Changes())


def effect_of(lesson: Lesson, standing: Lesson | None) -> Changes:
    """What teaching it would do to the ledger."""
    if standing is None:
        return Changes(added=1)
    if lesson.labels() == standing.labels():
        return Changes(unchanged=1)
    return Changes(relabelled=1) if lesson.labels() else Changes(forgotten=1)


def _checked(folder: str) -> str:
    name = join_levels(folder.split("/"))
    blank = not folder.replace("/", "").strip()
    if blank or len(name) > _LONGEST_NAME or not "".join(name.split(" ")).replace("\u3000", "").isprintable():
        raise Failure(f"{folder[:80]!r} cannot be a folder's name; write it like Work/Budget", os.EX_USAGE)
    return name


def _lessons(
    teacher: Teacher, owner: str, readings: Iterable[Reading], label: Label, *, keep_folder: bool
) -> Iterator[tuple[Lesson, Lesson | None]]:
    """Each with the lesson that it replaces. Calling a message ham does not unlearn its folder or tags."""
    remaining = iter(readings)
    while batch := list(islice(remaining, LESSONS_PER_COMMIT)):
        taught = teacher.lessons_of(owner, (reading.fingerprint for reading in batch))
        for reading in batch:
            lesson = reading.lesson(label, ORIGIN)
            standing = taught.get(reading.fingerprint)
            if standing and not label.spam:
                lesson = replace(
                    lesson, folder=standing.folder if keep_folder else label.folder, tags=standing.tags
                )
            yield lesson, standing
