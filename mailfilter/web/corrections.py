"""A correction teaches the model of the entry's owner, and remembers enough to be taken back."""

import time

import msgspec
from msgspec.structs import replace

from mailfilter.config.schema import Config
from mailfilter.learning.teacher import Teacher
from mailfilter.message.dates import sent_at
from mailfilter.message.extract import pack
from mailfilter.message.message import Message
from mailfilter.store.history import Entry, History, Label, day_of
from mailfilter.store.ledger import Lesson

ORIGIN = "web"


class _Undo(msgspec.Struct):
    """What the message taught before its first correction. Without labels, it taught nothing."""

    fingerprint: bytes
    spam: bool | None = None
    folder: str | None = None
    tags: tuple[str, ...] | None = None
    origin: str = ""


def teach(
    config: Config, history: History, entry: Entry, message: Message, label: Label, folder: str
) -> None:
    fingerprint = message.fingerprint
    with Teacher(config) as teacher:
        earlier = teacher.lessons_of(entry.owner, [fingerprint]).get(fingerprint)
        earlier = earlier or Lesson(fingerprint, pack(message), dated=sent_at(message))
        folder_taught = {"spam": None, "ham": earlier.folder, "folder": folder}[label]
        teacher.teach(
            entry.owner, [replace(earlier, spam=label == "spam", folder=folder_taught, origin=ORIGIN)]
        )
        teacher.publish()

    undo = _Undo(fingerprint, earlier.spam, earlier.folder, earlier.tags, earlier.origin)
    with history.database.transaction():
        history.database.execute(
            """INSERT INTO corrections VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (entry)
            DO UPDATE SET day = excluded.day, label = excluded.label, folder = excluded.folder""",
            (entry.id, entry.owner, day_of(time.time()), label, folder, msgspec.msgpack.encode(undo)),
        )


def undo(config: Config, history: History, entry: Entry) -> None:
    """Needs no extract from the history, so it works for as long as the entry is there."""
    for (stored,) in history.database.execute("SELECT undo FROM corrections WHERE entry = ?", (entry.id,)):
        before = msgspec.msgpack.decode(stored, type=_Undo)
        with Teacher(config) as teacher:
            standing = teacher.lessons_of(entry.owner, [before.fingerprint]).get(before.fingerprint)
            # What the user has taught in another way since is newer than the correction, and stays.
            if standing and standing.origin == ORIGIN:
                teacher.teach(entry.owner, [replace(standing, **msgspec.structs.asdict(before))])
                teacher.publish()
    with history.database.transaction():
        history.database.execute("DELETE FROM corrections WHERE entry = ?", (entry.id,))
