"""A correction teaches the models of the entry's owner, and remembers enough to be taken back."""

import time

import msgspec
from msgspec.structs import asdict, replace

from mailfilter.config.schema import Config
from mailfilter.learning import policy
from mailfilter.learning.direct import ORIGIN, teach_readings
from mailfilter.learning.reading import reading_of
from mailfilter.learning.teacher import Teacher
from mailfilter.message.message import Message
from mailfilter.store.connection import Database
from mailfilter.store.history import Entry, Label, day_of
from mailfilter.store.ledger import Lesson


class _Earlier(msgspec.Struct):
    """The lesson before the first correction, without its text. With no labels, there was none."""

    fingerprint: bytes
    spam: bool | None = None
    folder: str | None = None
    tags: tuple[str, ...] | None = None
    origin: str = ""


def teach(
    config: Config, history: Database, entry: Entry, message: Message, label: Label, folder: str
) -> None:
    with Teacher(config) as teacher:
        standing = _standing(teacher, entry, message.fingerprint)
        given = policy.Label(spam=label == "spam", folder=folder or None)
        teach_readings(config, teacher, entry.owner, [reading_of(message)], given)
        teacher.publish()

    earlier = msgspec.convert(standing or _Earlier(message.fingerprint), _Earlier, from_attributes=True)
    with history.transaction():
        history.execute(
            """INSERT INTO corrections VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (entry)
            DO UPDATE SET day = excluded.day, label = excluded.label, folder = excluded.folder""",
            (entry.id, entry.owner, day_of(time.time()), label, folder, msgspec.msgpack.encode(earlier)),
        )


def undo(config: Config, history: Database, entry: Entry) -> None:
    """Needs no extract from the history, so it works for as long as the entry is there."""
    for (stored,) in history.execute("SELECT undo FROM corrections WHERE entry = ?", (entry.id,)):
        earlier = msgspec.msgpack.decode(stored, type=_Earlier)
        with Teacher(config) as teacher:
            standing = _standing(teacher, entry, earlier.fingerprint)
            # What the user has taught in another way since is newer than the correction, and stays.
            if standing and _is_correction(standing, entry):
                teacher.teach(entry.owner, [replace(standing, **asdict(earlier))])
                teacher.publish()
    with history.transaction():
        history.execute("DELETE FROM corrections WHERE entry = ?", (entry.id,))


def _standing(teacher: Teacher, entry: Entry, fingerprint: bytes) -> Lesson | None:
    return teacher.lessons_of(entry.owner, [fingerprint]).get(fingerprint)


def _is_correction(lesson: Lesson, entry: Entry) -> bool:
    if lesson.origin != ORIGIN:
        return False
    if entry.corrected == "folder":
        return not lesson.spam and lesson.folder in (entry.corrected_folder, None)  # Archive teaches none
    return lesson.spam == (entry.corrected == "spam")
