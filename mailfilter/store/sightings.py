"""What the last scan of each STORE saw: a row for each folder, with its messages packed into one value.

It is how a scan tells what is new and what has moved. Losing it costs a longer scan and no lesson.
"""

from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

import msgspec

from mailfilter.config.learning import Role
from mailfilter.store.connection import Database
from mailfilter.store.schema import Schema

SCHEMA = Schema(
    name="sightings",
    version=1,
    tables=("sightings",),
    statements=(
        # A folder that has gone keeps its row, with no role, so that nothing is routed there.
        """CREATE TABLE sightings (
            owner TEXT NOT NULL, store TEXT NOT NULL, folder TEXT NOT NULL,
            role TEXT, declared BIGINT NOT NULL, size BIGINT NOT NULL, stamp TEXT NOT NULL,
            messages BYTEA NOT NULL,
            PRIMARY KEY (owner, store, folder)
        )""",
    ),
)


class Placed(IntEnum):
    """How a message came to be in its folder."""

    FILED = 0  # the filter put or left it there
    UNFILTERED = 1  # it never passed the filter
    MOVED = 2  # the user moved it there


class Sighting(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One copy of a message in one folder."""

    fingerprint: bytes
    marked: str | None  # its X-Mailfilter-Folder
    placed: Placed
    found: float  # the time of the scan that first saw it there
    seen: bool = False
    tags: tuple[str, ...] = ()
    kept_since: float = 0  # when it was delivered or, if a scan saw that happen, read
    counts: bool = False  # whether it may teach


Sightings = dict[str, Sighting]  # by the entry's key


class FolderRecord(NamedTuple):
    role: Role | None
    declared: bool = False  # the role is not a guess from the name
    size: int = 0
    stamp: str = ""


class Scans:
    def __init__(self, database: Database, owner: str) -> None:
        self._database = database
        self._owner = owner

    def folders(self) -> dict[tuple[str, str], FolderRecord]:
        """By store and folder name."""
        if not self._database.holds(SCHEMA):
            return {}
        rows = self._database.execute(
            "SELECT store, folder, role, declared, size, stamp FROM sightings WHERE owner = ?", (self._owner,)
        )
        return {
            (store, folder): FolderRecord(role and Role(role), bool(declared), size, stamp)
            for store, folder, role, declared, size, stamp in rows
        }

    def sightings(self, store: str, folder: str) -> Sightings:
        [(packed,)] = self._database.execute(
            "SELECT messages FROM sightings WHERE owner = ? AND store = ? AND folder = ?",
            (self._owner, store, folder),
        )
        return msgspec.msgpack.decode(packed, type=Sightings)

    def save(self, store: str, folders: Mapping[str, tuple[FolderRecord, Sightings]]) -> None:
        self._database.require(SCHEMA)
        rows = [
            (
                self._owner,
                store,
                name,
                role and role.value,
                int(declared),
                size,
                stamp,
                msgspec.msgpack.encode(seen),
            )
            for name, ((role, declared, size, stamp), seen) in folders.items()
        ]
        with self._database.transaction():
            self._database.executemany(
                "DELETE FROM sightings WHERE owner = ? AND store = ? AND folder = ?",
                [row[:3] for row in rows],
            )
            self._database.executemany("INSERT INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def revive(self, folder: str) -> None:
        """The folder exists again."""
        self._database.execute(
            "DELETE FROM sightings WHERE owner = ? AND folder = ? AND role IS NULL", (self._owner, folder)
        )

    def fingerprints(self, stores: Collection[str]) -> set[bytes]:
        folders = (folder for folder in self.folders() if folder[0] in stores)
        return {sighting.fingerprint for folder in folders for sighting in self.sightings(*folder).values()}

    def start_afresh(self, stores: Iterable[str]) -> None:
        """The next scan of these stores takes every message as new."""
        for store in stores:
            self._database.execute(
                "UPDATE sightings SET stamp = '', messages = ? WHERE owner = ? AND store = ?",
                (msgspec.msgpack.encode({}), self._owner, store),
            )
