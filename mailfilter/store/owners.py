"""Whom the ledger knows: each owner's layout, and a mark that changes whenever their models should."""

import os
from typing import NamedTuple

import msgspec

from mailfilter.folder_names import JUNK
from mailfilter.store.connection import Database


class Layout(msgspec.Struct, frozen=True):
    junk: str = JUNK  # the owner's real Junk folder
    gone: frozenset[str] = frozenset()  # folders that must receive nothing


class Mark(NamedTuple):
    epoch: str
    revision: int


def marks(database: Database) -> dict[str, Mark]:
    rows = database.execute("SELECT owner, epoch, revision FROM owners")
    return {owner: Mark(epoch, revision) for owner, epoch, revision in rows}


def epoch_of(database: Database, owner: str) -> str:
    """Sequence numbers can be compared only within an epoch. It is "" for an unknown owner."""
    rows = database.execute("SELECT epoch FROM owners WHERE owner = ?", (owner,))
    return str(rows[0][0]) if rows else ""


def start_new_epoch(database: Database) -> None:
    database.execute("UPDATE owners SET epoch = ?", (_new_epoch(),))


def touch(database: Database, owner: str) -> None:
    database.execute(
        """INSERT INTO owners VALUES (?, ?, 1, '{}')
        ON CONFLICT (owner) DO UPDATE SET revision = owners.revision + 1""",
        (owner, _new_epoch()),
    )


def layout_of(database: Database, owner: str) -> Layout:
    rows = database.execute("SELECT layout FROM owners WHERE owner = ?", (owner,))
    return msgspec.json.decode(rows[0][0], type=Layout) if rows else Layout()


def set_layout(database: Database, owner: str, layout: Layout) -> None:
    with database.transaction():
        if layout != layout_of(database, owner):
            touch(database, owner)
            text = msgspec.json.encode(layout, order="sorted").decode()
            database.execute("UPDATE owners SET layout = ? WHERE owner = ?", (text, owner))


def _new_epoch() -> str:
    return os.urandom(8).hex()
