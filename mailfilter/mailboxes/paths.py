"""Turns PATH arguments into messages: files, folders of them, mboxes, Maildirs, and "-".

The order is that of the arguments, and by name inside a folder. Nothing here raises:
what cannot be listed becomes a source whose `read` says why.
"""

import errno
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from mailfilter.errors import Failure
from mailfilter.mailboxes import maildir, mbox
from mailfilter.mailboxes.sources import COMPRESSED, File, Held, Source, Unreadable, decompress, read_bounded

__all__ = ["Source", "find_messages"]

_ENOUGH_TO_TELL = 1024
# What mail programs and file managers keep beside the mail.
_CLUTTER = (".msf", ".dat", ".lock", ".sqlite", ".json", ".db", ".ini", ".mozmsgs", "table_of_contents")


def find_messages(paths: Sequence[str]) -> Iterator[Source]:
    for path in paths:
        try:
            yield from _in_bytes(path, read_bounded(sys.stdin.buffer)) if path == "-" else _at(path)
        except (OSError, Failure) as error:
            yield Unreadable(path, error)


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.endswith(_CLUTTER)


def _at(path: str) -> Iterator[Source]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        start = os.pread(descriptor, _ENOUGH_TO_TELL, 0)
    except IsADirectoryError:
        return _in_directory(path)
    except OSError as error:
        if error.errno != errno.ESPIPE:
            raise
        with os.fdopen(descriptor, "rb", closefd=False) as pipe:
            return _in_bytes(path, read_bounded(pipe))
    finally:
        os.close(descriptor)
    if start.startswith(COMPRESSED):
        return _in_compressed(path)
    if mbox.is_mbox(start):
        return (entry.source for entry in mbox.Mbox(Path(path)).entries())
    return iter([File(path)])


def _in_compressed(path: str) -> Iterator[Source]:
    raw = File(path).read()
    return _in_bytes(path, raw) if mbox.is_mbox(raw) else iter([File(path)])


def _in_bytes(name: str, raw: bytes) -> Iterator[Source]:
    raw = decompress(raw)
    if mbox.is_mbox(raw):
        return (entry.source for entry in mbox.entries_in(name, raw))
    return iter([Held(name, raw)])


def _in_directory(path: str) -> Iterator[Source]:
    """A Maildir's own messages, without its subfolders: `--ham ~/Maildir` must not reach .Junk."""
    if maildir.is_maildir(Path(path)):
        yield from (entry.source for entry in maildir.Maildir(Path(path)).entries())
        return
    with os.scandir(path) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        # Links to folders could loop, and opening a pipe or a device could block.
        wanted = entry.is_dir(follow_symlinks=False) or entry.is_file()
        if wanted and not is_clutter(entry.name):
            yield from find_messages([entry.path])
