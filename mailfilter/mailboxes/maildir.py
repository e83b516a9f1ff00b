"""One Maildir folder: its message files, and the flags in their names.

Only cur/ and new/ are read; tmp/ holds deliveries that are not finished.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

_PARTS = ("new", "cur")  # in this order, a message that a client moves meanwhile is not missed
# ":" is not allowed in file names on every system; mbsync and Python's mailbox use ";" and "!".
_INFO = re.compile(r"[:;!]2,")


class MessageFile(NamedTuple):
    path: str
    unique: str  # the part of the name that stays when flags change
    flags: str


def is_maildir(path: str | Path) -> bool:
    """Git and zip drop empty directories, so one of cur/ and new/ is enough."""
    return any(Path(path, part).is_dir() for part in _PARTS)


def file_names(path: str | Path) -> list[str]:
    """The names under new/ and cur/, as "cur/NAME", in no particular order."""
    parts = [part for part in _PARTS if Path(path, part).is_dir()]
    return [f"{part}/{name}" for part in parts for name in os.listdir(f"{path}/{part}") if name[0] != "."]


def live_files(path: str | Path) -> list[MessageFile]:
    """The messages that are not marked as deleted, by name, which is by time of delivery."""
    files = {}
    for name in file_names(path):
        unique, *info = _INFO.split(name.partition("/")[2], maxsplit=1)
        files[unique] = MessageFile(os.path.join(path, name), unique, "".join(info))  # noqa: PTH118 (speed)
    return [files[unique] for unique in sorted(files) if "T" not in files[unique].flags]
