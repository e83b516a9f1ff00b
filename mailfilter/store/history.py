"""The history of messages seen: its tables, and how entries are read.

An entry is one user's view of one message, so mail for several users makes an entry for each.
Every read names a `Scope`, and returns nothing from outside it.
"""

from collections.abc import Sequence
from datetime import date
from typing import Any, Literal, NamedTuple, Self

import msgspec
import zstandard

from mailfilter.assessment import Choice, Evidence, Verdict
from mailfilter.config.schema import Config
from mailfilter.message.message import Message
from mailfilter.store.connection import Database, Row
from mailfilter.store.database import connect
from mailfilter.store.schema import Schema

DAY = 86400
SEGMENT = 4096  # entries that the search index covers at a time
MAX_BATCH = 128  # entries written at a time; lowering it would hide stored extracts

_ENTRIES = """CREATE TABLE history (
    id {id_type} PRIMARY KEY, owner TEXT NOT NULL, time DOUBLE PRECISION NOT NULL,
    verdict TEXT NOT NULL, log_odds DOUBLE PRECISION NOT NULL, folder TEXT NOT NULL,
    sender TEXT NOT NULL, subject TEXT NOT NULL, summary TEXT NOT NULL, details BYTEA NOT NULL
)"""
_ENTRY_INDEXES = (
    "CREATE INDEX history_by_owner ON history (owner, id)",
    "CREATE INDEX history_unsure ON history (id) WHERE verdict = 'unsure'",
    "CREATE INDEX history_unsure_by_owner ON history (owner, id) WHERE verdict = 'unsure'",
)
# The words of an entry leave the search index with it, whoever deletes it. The keeper indexes the rest again.
_UNINDEX = f"DELETE FROM history_index WHERE segment = OLD.id / {SEGMENT}"

SCHEMA = Schema(
    name="history",
    version=1,
    file="history",
    durable=False,
    tables=("history_head", "history", "history_extracts", "history_tallies", "corrections", "tokens"),
    statements=(
        # One row, the site's. Ids are never used twice, so an old link cannot come to mean other mail.
        "CREATE TABLE history_head (owner TEXT PRIMARY KEY, last BIGINT NOT NULL)",
        # One owner's extracts of the batch that starts at id `first`: compressed together, they cost half.
        """CREATE TABLE history_extracts (
            first BIGINT NOT NULL, owner TEXT NOT NULL, time DOUBLE PRECISION NOT NULL, bundle BYTEA NOT NULL,
            PRIMARY KEY (first, owner)
        )""",
        # What the charts show, so that drawing them reads no entry. `score` is the log-odds, rounded down.
        """CREATE TABLE history_tallies (
            owner TEXT NOT NULL, day TEXT NOT NULL, verdict TEXT NOT NULL, score BIGINT NOT NULL,
            messages BIGINT NOT NULL,
            PRIMARY KEY (owner, day, verdict, score)
        )""",
        """CREATE TABLE history_index (
            segment BIGINT NOT NULL, shard BIGINT NOT NULL, postings BYTEA NOT NULL,
            PRIMARY KEY (segment, shard)
        )""",
        # `label` is spam, ham or folder. `undo` holds what the message taught before.
        """CREATE TABLE corrections (
            entry BIGINT PRIMARY KEY, owner TEXT NOT NULL, day TEXT NOT NULL,
            label TEXT NOT NULL, folder TEXT NOT NULL, undo BYTEA NOT NULL
        )""",
        """CREATE TABLE tokens (
            digest BYTEA PRIMARY KEY, owner TEXT NOT NULL, expires DOUBLE PRECISION NOT NULL
        )""",
    ),
    # Only the type name INTEGER makes SQLite keep a table in the order of its key.
    sqlite_only=(
        _ENTRIES.format(id_type="INTEGER"),
        *_ENTRY_INDEXES,
        f"CREATE TRIGGER history_unindex AFTER DELETE ON history BEGIN {_UNINDEX}; END",
    ),
    postgres_only=(
        _ENTRIES.format(id_type="BIGINT"),
        *_ENTRY_INDEXES,
        f"CREATE RULE history_unindex AS ON DELETE TO history DO ALSO {_UNINDEX}",
    ),
)

LOWEST_SCORE, HIGHEST_SCORE = -15, 14  # the tallies' outermost bands, which take all that is beyond them

Label = Literal["spam", "ham", "folder"]
View = Literal["all", "review", "spam", "ham"]

_VIEWS: dict[View, str] = {
    "all": "TRUE",
    "review": "verdict = 'unsure' AND label IS NULL",
    "spam": "verdict = 'spam'",
    "ham": "verdict = 'ham'",
}


class Scope(NamedTuple):
    """One owner's mail, or with None the administrator's view of everyone's."""

    owner: str | None

    def condition(self, table: str) -> str:
        return "TRUE" if self.owner is None else f"{table}.owner = ?"

    @property
    def parameters(self) -> tuple[str, ...]:
        return () if self.owner is None else (self.owner,)


EVERYONE = Scope(None)


class Details(msgspec.Struct, frozen=True, array_like=True):
    """Stored: a field may be added at the end, with a default."""

    door: str
    outcome: str
    queue_id: str
    recipients: list[str]  # the owner's own, never another user's
    reason: str
    evidence: tuple[Evidence, ...]
    folders: tuple[Choice, ...]
    keywords: tuple[str, ...]


class Entry(NamedTuple):
    id: int
    owner: str
    time: float
    verdict: Verdict
    log_odds: float
    folder: str
    sender: str
    subject: str
    summary: str
    details: Details
    corrected: Label | None
    corrected_folder: str | None

    @classmethod
    def from_row(cls, row: Row) -> Self:
        *columns, details, label, folder = row
        return cls._make((*columns, msgspec.msgpack.decode(details, type=Details), label, folder))


def open_history(config: Config) -> Database:
    return connect(config, SCHEMA)


def day_of(moment: float) -> str:
    return date.fromtimestamp(moment).isoformat()


def last_id(database: Database) -> int:
    rows = database.execute("SELECT last FROM history_head")
    return int(rows[0][0]) if rows else 0


class History:
    def __init__(self, database: Database, scope: Scope) -> None:
        self.database = database
        self.scope = scope

    def recent(self, view: View, limit: int, before: int | None = None) -> list[Entry]:
        """Newest first."""
        before = last_id(self.database) + 1 if before is None else before
        query = f"{self._select()} AND {_VIEWS[view]} AND id < ? ORDER BY id DESC LIMIT ?"
        return list(
            map(Entry.from_row, self.database.execute(query, (*self.scope.parameters, before, limit)))
        )

    def entries(self, ids: Sequence[int]) -> list[Entry]:
        """Newest first."""
        rows = self.database.execute_in(f"{self._select()} AND id IN", self.scope.parameters, ids)
        return list(map(Entry.from_row, sorted(rows, reverse=True)))

    def message(self, entry: Entry) -> Message | None:
        """None once its extract has expired."""
        rows = self.database.execute(
            """SELECT first, bundle FROM history_extracts
            WHERE owner = ? AND first BETWEEN ? AND ? ORDER BY first DESC LIMIT 1""",
            (entry.owner, entry.id - MAX_BATCH + 1, entry.id),
        )
        for first, bundle in rows:
            extracts = msgspec.msgpack.decode(zstandard.decompress(bundle), type=dict[int, msgspec.Raw])
            if extract := extracts.get(entry.id - first):
                return msgspec.msgpack.decode(extract, type=Message)
        return None

    def oldest_extract(self) -> int:
        """Entries with a lower id can no longer be corrected."""
        [(first,)] = self.database.execute("SELECT min(first) FROM history_extracts")
        return int(first or last_id(self.database) + 1)

    def volume(self, since: str) -> dict[tuple[str, Verdict], int]:
        """Messages by day and verdict."""
        return self._counts("history_tallies", "day, verdict", "sum(messages)", since)

    def scores(self, since: str) -> dict[tuple[int, Verdict], int]:
        """Messages by score and verdict."""
        return self._counts("history_tallies", "score, verdict", "sum(messages)", since)

    def corrections(self, since: str) -> dict[tuple[str, Label], int]:
        """Standing corrections by the day they were made, and label."""
        return self._counts("corrections", "day, label", "count(*)", since)

    def _select(self) -> str:
        return f"""SELECT history.*, label, corrections.folder
            FROM history LEFT JOIN corrections ON entry = id
            WHERE {self.scope.condition("history")}"""

    def _counts(self, table: str, columns: str, count: str, since: str) -> dict[tuple[Any, Any], int]:
        rows = self.database.execute(
            f"""SELECT {columns}, {count} FROM {table}
            WHERE {self.scope.condition(table)} AND day >= ? GROUP BY {columns}""",
            (*self.scope.parameters, since),
        )
        return {(first, second): int(total) for first, second, total in rows}
