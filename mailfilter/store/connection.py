"""One way to talk to SQLite and PostgreSQL: `?` placeholders, rows as tuples, errors as Failure.

Writers take turns in both, so the order of commits is the order in which they numbered their rows.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, ClassVar, Self

from mailfilter.errors import Failure
from mailfilter.store.schema import Schema

Row = tuple[Any, ...]

ROWS_AT_ONCE = 50  # few, since a row may be a checkpoint
_VALUES_AT_ONCE = 500
LOCK_WAIT_SECONDS = 60


class Damaged(Failure):
    """Stored bytes are not what was written."""


class Database(ABC):
    postgres: ClassVar[bool]
    name: str  # fit to show: it never holds a password
    _begin_writing: str
    _begin_reading: str
    _in_transaction = False

    @abstractmethod
    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]: ...

    @abstractmethod
    def executemany(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    @abstractmethod
    def stream(self, sql: str) -> Iterator[list[Row]]:
        """The rows of a large result, a batch at a time. Call it inside a transaction."""

    @abstractmethod
    def columns(self, table: str) -> list[str]:
        """Those that can be written; none if there is no such table."""

    @abstractmethod
    def verify(self) -> None:
        """Raises Damaged if the files are."""

    @abstractmethod
    def scrub(self) -> None:
        """Overwrites the remains of deleted rows."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def execute_in(self, sql: str, parameters: Sequence[object], values: Sequence[object]) -> Iterator[Row]:
        """Runs a query that ends in `IN`, for any number of values."""
        for start in range(0, len(values), _VALUES_AT_ONCE):
            batch = values[start : start + _VALUES_AT_ONCE]
            yield from self.execute(f"{sql} ({', '.join('?' * len(batch))})", (*parameters, *batch))

    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, as the only writer. Inside another transaction it is part of that one."""
        return self._transaction(self._begin_writing)

    def reading(self) -> AbstractContextManager[None]:
        """Every query inside sees the same moment, and no writer waits for it."""
        return self._transaction(self._begin_reading)

    def require(self, schema: Schema) -> None:
        """Creates the schema's tables if they are not there."""
        if self.holds(schema):
            return
        with self.transaction():
            self.execute(
                "CREATE TABLE IF NOT EXISTS formats (name TEXT PRIMARY KEY, version BIGINT NOT NULL)"
            )
            if self.holds(schema):
                return
            for statement in schema.statements + (
                schema.postgres_only if self.postgres else schema.sqlite_only
            ):
                self.execute(statement)
            self.execute("INSERT INTO formats VALUES (?, ?)", (schema.name, schema.version))

    def holds(self, schema: Schema) -> bool:
        """Whether the schema's tables are there. A format that this release cannot read is refused."""
        if not self.columns("formats"):
            return False
        found = self.execute("SELECT version FROM formats WHERE name = ?", (schema.name,))
        if found and found[0][0] != schema.version:
            raise Failure(
                f"{self.name} holds format {found[0][0]} of the {schema.name}, and this release reads "
                f"format {schema.version}; install the release that wrote it",
                os.EX_CONFIG,
            )
        return bool(found)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self._in_transaction:
            yield
            return
        self._in_transaction = True
        try:
            self.execute(begin)
            yield
            self.execute("COMMIT")
        except BaseException:
            with suppress(Failure):  # the first error is the one to tell
                self.execute("ROLLBACK")
            raise
        finally:
            self._in_transaction = False
