"""Mailboxes as users and their clients change them, and a learner that shows what they taught."""

import itertools
import os
import time

import msgspec

from mailfilter.config.learning import LearningSettings
from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.learning.direct import teach_messages
from mailfilter.learning.scan import scan
from mailfilter.learning.teacher import Teacher
from mailfilter.mailboxes.names import directory_of
from mailfilter.mailboxes.stores import open_store
from mailfilter.mailboxes.troubles import Troubles
from mailfilter.message.parse import parse
from tests.support.mail import letter

DAY = 86400
FROM_LINE = b"From desk@example.org Mon Jan  5 10:00:00 2026\n"

_numbers = itertools.count()


def note(marked=None):
    """A message unlike any other. With `marked`, the filter has chosen that folder for it."""
    raw = letter(f"Note number {next(_numbers)}.")
    return f"X-Mailfilter-Folder: {marked}\n".encode() + raw if marked else raw


def mbox(*raws):
    return b"".join(FROM_LINE + raw + b"\n" for raw in raws)


class Maildir:
    """A Maildir++, in which a message is known by its bytes."""

    def __init__(self, root):
        self.root = root
        self.folder("INBOX")

    def __str__(self):
        return str(self.root)

    def folder(self, name):
        path = self.root / directory_of(name)
        for part in "cur", "new", "tmp":
            (path / part).mkdir(parents=True, exist_ok=True)
        return path

    def add(self, folder, raw, flags="", days_old=0):
        path = self.folder(folder) / "cur" / f"{next(_numbers):010}.M1.host:2,{flags}"
        path.write_bytes(raw)
        os.utime(path, (time.time() - days_old * DAY,) * 2)
        return raw

    def file(self, raw, folder=None):
        pattern = f"{directory_of(folder) or '.'}/cur/*" if folder else "**/cur/*"
        [path] = (path for path in self.root.glob(pattern) if path.read_bytes() == raw)
        return path

    def move(self, raw, folder):
        path = self.file(raw)
        path.rename(self.folder(folder) / "cur" / path.name)

    def flag(self, raw, flags):
        path = self.file(raw)
        path.rename(path.with_name(path.name.partition(":")[0] + f":2,{flags}"))

    def age(self, raw, days):
        os.utime(self.file(raw), (time.time() - days * DAY,) * 2)


class Learner:
    """Scans into a real ledger, and fits no model."""

    def __init__(self, state, database=None, **settings):
        self.config = Config(state=state, database=database)
        self.configure(**settings)

    def configure(self, **settings):
        self.config = msgspec.structs.replace(self.config, learning=LearningSettings(**settings))

    def scan(self, location):
        troubles = Troubles()
        with Teacher(self.config) as teacher, open_store(str(location), self.config.learning) as store:
            outcome = scan(self.config, teacher, SITE, store, troubles)
        troubles.raise_if_any()
        return outcome

    def correct(self, raw, **label):
        return teach_messages(self.config, SITE, [raw], publish=False, **label)

    def lesson(self, raw):
        with Teacher(self.config) as teacher:
            return next(iter(teacher.lessons_of(SITE, [parse(raw).fingerprint]).values()), None)

    def taught(self, raw):
        """One of "spam", a folder's name, "ham" (with no folder) and None."""
        lesson = self.lesson(raw)
        return lesson and ("spam" if lesson.spam else lesson.folder or "ham")

    def layout(self):
        with Teacher(self.config) as teacher:
            return teacher.layout_of(SITE)
