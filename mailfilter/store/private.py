"""Files in the state folder: readable by its owner alone, and replaced whole or not at all.

What root creates in it is handed to its owner, so `sudo mailfilter ...` never locks the service out.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from mailfilter.errors import Failure


def require_access(state: Path) -> None:
    """Another account's state must not pass for an empty or a damaged one."""
    try:
        os.scandir(state).close()
    except PermissionError:
        raise Failure(
            f"{state} is closed to this account; run this as its owner, or give --state", os.EX_NOPERM
        ) from None
    except OSError:
        pass  # it is not made yet, or opening it will say what is wrong


def make_folder(path: Path) -> None:
    """For the state folder itself, which belongs to whoever makes it."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


def create(path: Path) -> None:
    """Makes an empty file, unless there is one, somewhere in a state folder that exists."""
    for folder in reversed(list(takewhile(lambda parent: not parent.exists(), path.parents))):
        folder.mkdir(mode=0o700, exist_ok=True)
        _hand_over(folder)
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        _hand_over(path)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Readers see the old file or the new one. Writers take turns, so a killed one's draft is reused."""
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    create(draft)
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_NOFOLLOW), "wb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits for its turn among the threads and processes of this machine."""
    create(path)
    with path.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(file, fcntl.LOCK_UN)  # closing is not enough once a child has been forked


def _hand_over(path: Path) -> None:
    if os.geteuid() == 0:
        folder = path.parent.stat()
        os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)
