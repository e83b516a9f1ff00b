"""Backups: every table's rows in one SQLite file, whichever database they came from.

A backup shows one moment of the ledger and one of the history, and stops neither mail nor learning.
It carries a checksum of each table, and a restore changes nothing until all of them are found right.
"""

import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.store.catalog import GROUPS, LEDGER_GROUP, Group, opened, tables_of
from mailfilter.store.connection import Damaged, Database
from mailfilter.store.database import sqlite_path
from mailfilter.store.owners import start_new_epoch
from mailfilter.store.schema import Schema
from mailfilter.store.sqlite import SQLite

Rows = dict[str, int]  # by table

_BACKUP = Schema(
    name="backup",
    version=1,
    tables=(),
    statements=("CREATE TABLE checksums (name TEXT PRIMARY KEY, checksum BIGINT NOT NULL)",),
)
_PRECIOUS_TABLES = ("lessons", "history")


def back_up(config: Config, path: Path) -> Rows:
    """An earlier backup at the path is replaced only once the new one is whole. No other file ever is."""
    if path.exists() and not _is_backup(path):
        raise Failure(f"{path} exists and is not a backup; choose another name", os.EX_CANTCREAT)
    rows: Rows = {}
    with _draft_of(path) as draft, SQLite(draft) as backup, backup.transaction():
        backup.require(_BACKUP)
        for group in GROUPS:
            backup.executemany("INSERT INTO formats VALUES (?, ?)", [(s.name, s.version) for s in group])
            with opened(config, group) as source, source.reading():
                for table in tables_of(group):
                    backup.execute(f"CREATE TABLE {table} ({_column_list(source, table)})")
                    rows[table] = _copy(table, source, backup)
        checksums = [(table, _checksum(backup, table)) for table in rows]
        backup.executemany("INSERT INTO checksums VALUES (?, ?)", checksums)
    return rows


def restore(config: Config, path: Path, *, replace: bool) -> Rows:
    if not _is_backup(path):
        cause = "is not a whole backup" if os.access(path, os.R_OK) else "cannot be read"
        raise Failure(f"{path} {cause}; give a file that `mailfilter backup` wrote", os.EX_NOINPUT)
    rows: Rows = {}
    with SQLite(path, "ro") as backup:
        _verify(backup)
        for group in GROUPS:
            if not replace:
                _refuse_unless_empty(config, group)
            elif not config.database:
                _set_aside_if_damaged(config, group)
        for group in GROUPS:
            with opened(config, group) as target, target.transaction():
                for table in tables_of(group):
                    target.execute(f"DELETE FROM {table}")
                    rows[table] = _copy(table, backup, target)
                if group is LEDGER_GROUP:
                    start_new_epoch(target)
    return rows


def describe(rows: Rows) -> str:
    return f"{rows['lessons']:,} lessons and {rows['history']:,} history entries"


def _copy(table: str, source: Database, target: Database) -> int:
    columns, count = _column_list(target, table), 0
    for batch in source.stream(f"SELECT {columns} FROM {table}"):
        target.executemany(
            f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(batch[0]))})", batch
        )
        count += len(batch)
    return count


def _column_list(database: Database, table: str) -> str:
    return ", ".join(f'"{column}"' for column in database.columns(table))


def _checksum(backup: Database, table: str) -> int:
    checksum = zlib.crc32(_column_list(backup, table).encode())
    for batch in backup.stream(f"SELECT * FROM {table} ORDER BY rowid"):
        for row in batch:
            checksum = zlib.crc32(msgspec.msgpack.encode(row), checksum)
    return checksum


def _is_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with SQLite(path, "ro") as file:
            return bool(file.columns("checksums"))
    except Failure:
        return False


def _verify(backup: Database) -> None:
    damaged = Failure(f"{backup.name} is damaged; nothing was changed; try another backup", os.EX_DATAERR)
    try:
        known = all(backup.holds(schema) for group in (*GROUPS, (_BACKUP,)) for schema in group)
        found = {table: _checksum(backup, table) for group in GROUPS for table in tables_of(group)}
        if not known or found != dict(backup.execute("SELECT name, checksum FROM checksums")):
            raise damaged
    except Failure as failure:
        raise failure if failure.status == os.EX_CONFIG else damaged from None


def _refuse_unless_empty(config: Config, group: Group) -> None:
    with opened(config, group) as target:
        for table in tables_of(group):
            if table in _PRECIOUS_TABLES and target.execute(f"SELECT 1 FROM {table} LIMIT 1"):
                raise Failure(
                    f"{target.name} already holds {table}; add --replace to put the backup in its place",
                    os.EX_CANTCREAT,
                )


def _set_aside_if_damaged(config: Config, group: Group) -> None:
    try:
        with opened(config, group) as target:
            target.verify()
    except Damaged:
        path = sqlite_path(config, group[0])
        for suffix in ("-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        path.replace(path.with_suffix(".damaged"))


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
            draft = Path(folder) / path.name
            draft.touch(0o600)
            yield draft
            draft.replace(path)
        folder_descriptor = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder_descriptor)
        os.close(folder_descriptor)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}", os.EX_CANTCREAT) from error
