"""The default database: a file in write-ahead mode, so that readers and the writer do not meet."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from mailfilter.errors import Failure
from mailfilter.store import private
from mailfilter.store.connection import LOCK_WAIT_SECONDS, ROWS_AT_ONCE, Damaged, Database, Row

_RESTORE = "run `mailfilter restore --replace` with a backup"
_START_AFRESH = "it holds no lesson, so stop the service and delete it"


class SQLite(Database):
    postgres = False
    _begin_writing = "BEGIN IMMEDIATE"
    _begin_reading = "BEGIN"

    def __init__(self, path: Path, mode: str = "rw", mend: str = _RESTORE) -> None:
        self._mend = mend
        self.name = str(path)
        with self._explained():
            self._connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode={mode}",
                uri=True,
                timeout=LOCK_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )

    @classmethod
    def in_state(cls, path: Path, *, durable: bool) -> Self:
        """Opens a file of the state folder, and creates it if need be."""
        try:
            private.make_folder(path.parent)
            # Switching to write-ahead mode does not wait for other openers, but fails.
            with private.locked(path.with_suffix(".lock")):
                private.create(path)
                database = cls(path, mend=_RESTORE if durable else _START_AFRESH)
                if not durable:  # the history is written in bulk, and each page costs several system calls
                    database.execute("PRAGMA page_size = 16384")
                database.execute("PRAGMA journal_mode = WAL")
        except OSError as error:
            raise Failure(f"cannot open {path}: {error.strerror}; run `mailfilter check`") from error
        database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA journal_size_limit = 67108864")
        return database

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        with self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    def executemany(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._explained():
            self._connection.executemany(sql, rows)

    def stream(self, sql: str) -> Iterator[list[Row]]:
        with self._explained():
            cursor = self._connection.execute(sql)
            while rows := cursor.fetchmany(ROWS_AT_ONCE):
                yield rows

    def columns(self, table: str) -> list[str]:
        return [name for (name,) in self.execute("SELECT name FROM pragma_table_info(?)", (table,))]

    def close(self) -> None:
        self._connection.close()

    def verify(self) -> None:
        [(finding,)] = self.execute("PRAGMA integrity_check(1)")
        if finding != "ok":
            raise self._damaged(finding.splitlines()[-1])

    def scrub(self) -> None:
        self.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # secure_delete does the rest

    def _damaged(self, cause: object) -> Damaged:
        return Damaged(f"{self.name} is damaged ({cause}); {self._mend}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in (
                sqlite3.SQLITE_CORRUPT,
                sqlite3.SQLITE_NOTADB,
            ):
                raise self._damaged(error) from error
            raise Failure(f"{self.name}: {error}; run `mailfilter check`") from error
