"""A STORE on disk: Maildir++, Dovecot's fs layout, or a tree of mboxes such as Thunderbird's.

A path that would mislabel mail is refused: one folder taken for a whole mailbox would be
its INBOX, and several mailboxes taken for one would bury their Junk folders.
"""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mailfilter.config.learning import Role
from mailfilter.errors import Failure
from mailfilter.folder_names import INBOX
from mailfilter.mailboxes.folders import Entry
from mailfilter.mailboxes.maildir import PARTS, Maildir, is_maildir
from mailfilter.mailboxes.mbox import Mbox, is_mbox
from mailfilter.mailboxes.names import decode_level, folder_of, join_levels
from mailfilter.mailboxes.paths import is_clutter
from mailfilter.mailboxes.roles import SHARED, Roles
from mailfilter.mailboxes.sources import COMPRESSED, Source

_NOT_PART_OF_THE_NAME = re.compile(r"\.sbd$|(?:\.mbo?x)?(?:\.(?:gz|bz2|xz|zst))?$", re.IGNORECASE)
_GIVE_A_LABEL = "say what it holds with --spam, --ham or --folder NAME"
_TOO_MANY_FOR_CHANCE = 10

Box = Maildir | Mbox


class LocalFolder(NamedTuple):
    name: str
    attributes: Collection[str]
    boxes: list[Box]  # nearly always one, but "Inbox" and "INBOX" are the same folder

    def stamp(self) -> str:
        stamps = [box.stamp() for box in self.boxes]
        return " ".join(stamps) if all(stamps) else ""

    def entries(self) -> Iterator[Entry]:
        return chain.from_iterable(box.entries() for box in self.boxes)


class Tree:
    def __init__(self, path: str) -> None:
        self._root = Path(path)
        self.identity = os.path.realpath(path).encode(errors="backslashreplace").decode()

    def folders(self) -> list[LocalFolder]:
        self._require_whole_mailbox()
        folders: dict[str, LocalFolder] = {}
        for name, box in _walk(self._root, []):
            # A link to a Maildir is how Dovecot and Courier share one, or give it a second name.
            linked = name != INBOX and isinstance(box, Maildir) and box.path.is_symlink()
            folders.setdefault(name, LocalFolder(name, [SHARED] if linked else [], [])).boxes.append(box)
        if not folders or (INBOX not in folders and _are_loose_messages(folders.values())):
            raise Failure(f"{self._root} has no Maildir or mbox in it; {_GIVE_A_LABEL}", os.EX_DATAERR)
        return list(folders.values())

    def fetch(self, sources: Sequence[Source]) -> Iterator[Sequence[Source]]:
        yield sources

    def _require_whole_mailbox(self) -> None:
        root = self._root.resolve()
        if str(self._root) != "-" and not root.exists():
            raise Failure(f"{self._root} does not exist", os.EX_NOINPUT)
        if not root.is_dir():
            raise Failure(f"{self._root} is not a tree of folders; {_GIVE_A_LABEL}", os.EX_USAGE)
        special = Roles({}).of(folder_of(root.name)) in (Role.JUNK, Role.IGNORE)
        if is_maildir(root) and (special or (root.parent / "cur").is_dir()):
            raise Failure(
                f"{self._root} is one folder of a mailbox; give {root.parent}, or {_GIVE_A_LABEL}",
                os.EX_USAGE,
            )


def _are_loose_messages(folders: Collection[LocalFolder]) -> bool:
    """A saved message that starts with a "From " line is an mbox too, but its name is no folder's."""
    boxes = [box for folder in folders for box in folder.boxes]
    lone = (isinstance(box, Mbox) and sum(1 for _ in box.entries()) <= 1 for box in boxes)
    return len(boxes) >= _TOO_MANY_FOR_CHANCE and all(lone)


def _walk(directory: Path, levels: list[str]) -> Iterator[tuple[str, Box]]:
    maildir = is_maildir(directory)
    if maildir:
        yield join_levels(levels), Maildir(directory)
    if levels and directory.is_symlink():
        return
    for child in sorted(directory.iterdir()):
        if child.name.startswith("."):
            yield from _plus_plus_folder(child, levels)
        elif child.is_dir():
            if not (maildir and child.name in PARTS) and child.name != "lost+found":
                yield from _walk(child, [*levels, _level(child.name)])
        elif not maildir and _is_mbox_file(child):
            exported_by_apple_mail = child.name == "mbox" and directory.suffix == ".mbox"
            yield (
                join_levels(levels if exported_by_apple_mail else [*levels, _level(child.name)]),
                Mbox(child),
            )


def _plus_plus_folder(path: Path, levels: list[str]) -> Iterator[tuple[str, Box]]:
    # Dovecot renames a folder to "..DOVECOT-TRASHED" while it deletes it.
    if path.name.startswith("..") or not path.is_dir() or not _may_be_maildir(path):
        return
    if levels:
        raise Failure(f"{path.parent} is a mailbox of its own; give that path instead", os.EX_USAGE)
    yield folder_of(path.name), Maildir(path)


def _may_be_maildir(path: Path) -> bool:
    try:
        return is_maildir(path)
    except PermissionError:
        return True  # reading it will report the cause, and the other folders are still learned


def _level(file_name: str) -> str:
    return decode_level(_NOT_PART_OF_THE_NAME.sub("", file_name) or file_name)


def _is_mbox_file(path: Path) -> bool:
    if is_clutter(path.name) or path.suffix.lower() == ".eml" or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            start = file.peek()
    except PermissionError:
        return True
    return not start.strip() or start.startswith(COMPRESSED) or is_mbox(start)
