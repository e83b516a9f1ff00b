"""The database that several machines share. No error or name from here holds the password."""

import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from mailfilter.errors import Failure
from mailfilter.store.connection import LOCK_WAIT_SECONDS, ROWS_AT_ONCE, Database, Row

# A server that vanishes without closing its sockets is given up within seconds. The URL may override these.
_DEFAULTS: dict[str, Any] = {
    "application_name": "mailfilter",
    "client_encoding": "UTF8",
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}


class Postgres(Database):
    postgres = True
    _begin_reading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

    def __init__(self, url: str, lock: str, *, durable: bool) -> None:
        settings = _settings(url)
        self.name = "PostgreSQL database {} on {}".format(
            settings.get("dbname", "(default)"),
            ":".join(settings[key] for key in ("host", "port") if key in settings) or "this machine",
        )
        # The idle limit keeps a frozen writer from holding up every other machine.
        self._begin_writing = f"""
            BEGIN ISOLATION LEVEL READ COMMITTED;
            SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s';
            SET LOCAL idle_in_transaction_session_timeout = '{LOCK_WAIT_SECONDS // 2}s';
            {"" if durable else "SET LOCAL synchronous_commit = off;"}
            SELECT pg_advisory_xact_lock({zlib.crc32(f"mailfilter {lock}".encode())})"""
        with self._explained():
            # Unprepared, so that a plan made for an empty table is not kept while a first `learn` fills it.
            self._connection = psycopg.connect(
                autocommit=True, prepare_threshold=None, **_DEFAULTS | settings
            )

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        with self._explained():
            if parameters:
                cursor = self._connection.execute(_placeholders(sql), parameters, binary=True)
            else:
                cursor = self._connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def executemany(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._explained():
            self._connection.cursor().executemany(_placeholders(sql), rows)

    def stream(self, sql: str) -> Iterator[list[Row]]:
        with self._explained(), self._connection.cursor("stream", binary=True) as cursor:
            cursor.execute(sql)
            while rows := cursor.fetchmany(ROWS_AT_ONCE):
                yield rows

    def columns(self, table: str) -> list[str]:
        rows = self.execute(
            """SELECT column_name::text FROM information_schema.columns
            WHERE table_schema = current_schema() AND table_name = ? AND is_generated = 'NEVER'
            ORDER BY ordinal_position""",
            (table,),
        )
        return [name for (name,) in rows]

    def verify(self) -> None:
        """The server's files are its own to check."""

    def scrub(self) -> None:
        """The server's vacuum reclaims them."""

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            cause = str(error).strip().partition("\n")[0]  # later lines may quote a row
            raise Failure(f"{self.name}: {cause}") from None


def _settings(url: str) -> dict[str, Any]:
    """libpq quotes what it cannot parse, and takes parts of a badly escaped password for host or database."""
    malformed = Failure(
        "database is not a valid URL; write postgresql://USER:PASSWORD@HOST/NAME, "
        "with any of @ / % and space in the password as %40 %2F %25 %20",
        os.EX_CONFIG,
    )
    try:
        settings = conninfo_to_dict(url)
    except psycopg.Error:
        raise malformed from None
    misread = any("@" in str(settings.get(key)) for key in ("host", "port", "dbname"))
    if misread or not url.startswith(("postgresql://", "postgres://")):
        raise malformed
    return settings


def _placeholders(sql: str) -> str:
    return sql.replace("%", "%%").replace("?", "%s")
