"""The models as scoring sees them: files mapped read-only, so workers share them and never query.

Each owner has a folder with a file for each part. A file is replaced whole and can be made again from
the ledger, so it is checksummed instead of synced.
"""

import hashlib
import mmap
import os
import sys
import time
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from mailfilter.config.users import SITE
from mailfilter.errors import Failure
from mailfilter.models import arrays
from mailfilter.models.arrays import Arrays
from mailfilter.models.folders import FolderModel
from mailfilter.models.spam import SpamModel
from mailfilter.models.tags import TagModel
from mailfilter.store import private
from mailfilter.store.connection import Damaged
from mailfilter.store.journal import FOLDERS, SPAM, TAGS
from mailfilter.store.owners import Layout

LAYOUT = "layout"
PARTS = (SPAM, FOLDERS, TAGS, LAYOUT)

RECHECK_SECONDS = 0.5
MAX_OWNERS = 48  # each keeps up to three file descriptors open

Version = tuple[int, int, int] | None  # None when there is no file


class Models(NamedTuple):
    spam: SpamModel
    folders: FolderModel
    tags: TagModel
    layout: Layout

    @property
    def junk(self) -> str:
        return self.layout.junk

    @property
    def gone(self) -> frozenset[str]:
        return self.layout.gone


class Snapshot(NamedTuple):
    arrays: Arrays
    note: Any


class SnapshotFiles:
    """One owner's files."""

    def __init__(self, state: Path, owner: str) -> None:
        # A user's name may come from a recipient address, so it is never part of a path.
        name = "site" if owner == SITE else hashlib.sha256(owner.encode(errors="replace")).hexdigest()[:32]
        self.folder = snapshot_root(state) / name

    def versions(self) -> tuple[Version, ...]:
        return tuple(map(self._version, PARTS))

    def read(self, part: str, *, to_change: bool = False) -> Snapshot | None:
        """With `to_change` the arrays may be written: pages are copied as needed, and the file stays."""
        path = self.folder / part
        access = mmap.ACCESS_COPY if to_change else mmap.ACCESS_READ
        try:
            with path.open("rb") as file:
                return Snapshot(*arrays.decode(mmap.mmap(file.fileno(), 0, access=access)))
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise Damaged(f"{path} is damaged ({error}); `mailfilter check` makes it again") from error
        except OSError as error:
            raise Failure(f"cannot read {path}: {error.strerror}; run `mailfilter check`") from error

    def write(self, part: str, snapshot: Snapshot) -> None:
        pieces = arrays.encode(*snapshot)
        with private.replacing(self.folder / part) as file:
            # Otherwise ext4 writes it all out at the rename, and the ledger's next sync waits for that.
            if sys.platform == "linux":
                os.posix_fallocate(file.fileno(), 0, sum(map(len, pieces)))
            file.writelines(pieces)

    def remove(self, part: str) -> None:
        (self.folder / part).unlink(missing_ok=True)

    def _version(self, part: str) -> Version:
        try:
            status = (self.folder / part).stat()
        except OSError:
            return None  # reading it tells a missing file from an unreadable one
        return status.st_ino, status.st_ctime_ns, status.st_size


def snapshot_root(state: Path) -> Path:
    return state / "models"


_LOADERS: dict[str, Callable[[Snapshot | None], Any]] = {
    SPAM: lambda found: SpamModel.from_arrays(found.arrays) if found else SpamModel.empty(),
    FOLDERS: lambda found: FolderModel.from_arrays(found.arrays) if found else FolderModel.empty(),
    TAGS: lambda found: TagModel.from_arrays(found.arrays) if found else TagModel.empty(),
    LAYOUT: lambda found: msgspec.convert(found.note, Layout) if found else Layout(),
}


class _Mapped(NamedTuple):
    models: Models
    versions: tuple[Version, ...]
    checked: float


class Snapshots:
    def __init__(self, state: Path) -> None:
        self._state = state
        self._mapped: OrderedDict[str, _Mapped] = OrderedDict()  # least recently used first

    def get(self, owner: str) -> Models:
        """Empty models when nothing has been learned. Raises Failure while a file is damaged."""
        mapped = self._mapped.pop(owner, None)
        now = time.monotonic()
        if mapped is None or now - mapped.checked >= RECHECK_SECONDS:
            mapped = self._map(owner, mapped, now)
        self._mapped[owner] = mapped
        if len(self._mapped) > MAX_OWNERS:
            self._mapped.popitem(last=False)
        return mapped.models

    def _map(self, owner: str, old: _Mapped | None, now: float) -> _Mapped:
        files = SnapshotFiles(self._state, owner)
        versions = files.versions()
        if old and old.versions == versions:
            return old._replace(checked=now)
        parts: list[Any] = [
            old.models[n] if old and old.versions[n] == versions[n] else _LOADERS[part](files.read(part))
            for n, part in enumerate(PARTS)
        ]
        return _Mapped(Models(*parts), versions, now)
