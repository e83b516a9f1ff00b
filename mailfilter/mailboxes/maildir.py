"""One Maildir folder: its message files, and the flags in their names.

Only cur/ and new/ are read; tmp/ holds deliveries that are not finished.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from mailfilter.mailboxes.folders import Entry, tags_among
from mailfilter.mailboxes.sources import File

PARTS = ("new", "cur", "tmp")
# ":" is not allowed in file names on every system; mbsync and Python's mailbox use ";" and "!".
_INFO = re.compile(r"[:;!]2,")


def is_maildir(path: Path) -> bool:
    """Git and zip drop empty directories, so not all three need be there. A lone "new" is a common name."""
    if (path / "cur").is_dir():
        return True
    others = (entry for entry in path.iterdir() if entry.name not in PARTS and entry.name[0] != ".")
    return (path / "new").is_dir() and ((path / "tmp").is_dir() or not any(others))


class Maildir(NamedTuple):
    path: Path

    def stamp(self) -> str:
        # The names hold the flags. A directory's time would miss a change in the same clock tick.
        listing = "\0".join([*sorted(self._file_names()), *self._keywords().values()])
        return hashlib.sha256(os.fsencode(listing)).hexdigest()

    def entries(self) -> Iterator[Entry]:
        """By name, which is by time of delivery."""
        keywords = self._keywords()
        tags = cache(lambda flags: tags_among(keywords[flag] for flag in flags if flag in keywords))
        files = {}
        for name in self._file_names():
            unique, *info = _INFO.split(name.partition("/")[2], maxsplit=1)
            files[unique] = f"{self.path}/{name}", "".join(info)
        for unique, (file, flags) in sorted(files.items()):
            if "T" not in flags:
                key = unique.encode(errors="backslashreplace").decode()
                yield Entry(key, "S" in flags, tags(flags), partial(_modified, file), File(file))

    def _file_names(self) -> Iterator[str]:
        # In this order, a message that a client takes from new/ meanwhile is not missed.
        for part in "new", "cur":
            with suppress(FileNotFoundError):
                names = os.listdir(self.path / part)  # noqa: PTH208 (ten times as quick)
                yield from [f"{part}/{name}" for name in names if name[0] != "."]

    def _keywords(self) -> dict[str, str]:
        """By flag letter. Dovecot's file has lines such as "0 Urgent", for the letter "a"."""
        try:
            text = (self.path / "dovecot-keywords").read_text("utf-8-sig", errors="replace")
        except FileNotFoundError:
            return {}
        numbered = dict(re.findall(r"(?m)^(\d+) (\S+)", text))
        return {flag: numbered[str(n)] for n, flag in enumerate(ascii_lowercase) if str(n) in numbered}


def _modified(file: str) -> float | None:
    try:
        return Path(file).stat().st_mtime
    except FileNotFoundError:
        return None
