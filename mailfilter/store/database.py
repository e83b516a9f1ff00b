"""Opens the configured database: PostgreSQL if there is a URL, and otherwise files in the state folder.

A state folder remembers that it follows PostgreSQL. Otherwise a command run without the URL would put
lessons where no relay reads them, back up or erase the wrong ledger, and replace the relay's models.
"""

import os
from contextlib import suppress
from pathlib import Path

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.store import private
from mailfilter.store.connection import Database
from mailfilter.store.schema import LEDGER, Schema
from mailfilter.store.sqlite import SQLite

__all__ = ["Database", "connect", "exists", "sqlite_path"]

POSTGRES_MARK = "follows-postgresql"


def connect(config: Config, schema: Schema = LEDGER) -> Database:
    """A connection with the schema's tables in place, for one thread at a time."""
    private.require_access(config.state)
    database = _open(config, schema)
    try:
        database.require(schema)
    except Failure:
        database.close()
        raise
    return database


def exists(config: Config, schema: Schema = LEDGER) -> bool:
    """False when there is surely nothing to read, so that a reader need not create anything."""
    try:
        return bool(config.database) or _follows_postgres(config) or sqlite_path(config, schema).exists()
    except OSError:
        return True  # connecting will say what is wrong


def sqlite_path(config: Config, schema: Schema = LEDGER) -> Path:
    return config.state / f"{schema.file}.db"


def _open(config: Config, schema: Schema) -> Database:
    if not config.database:
        if _follows_postgres(config):
            raise Failure(
                f"{config.state} follows PostgreSQL; set database in the config or MAILFILTER_DATABASE, "
                f"or to go back to SQLite delete {config.state / POSTGRES_MARK}",
                os.EX_CONFIG,
            )
        return SQLite.in_state(sqlite_path(config, schema), durable=schema.durable)
    try:
        from mailfilter.store.postgres import Postgres
    except ImportError as error:
        raise Failure("PostgreSQL needs its driver; install mailfilter[postgres]", os.EX_CONFIG) from error
    database = Postgres(config.database, schema.file, durable=schema.durable)
    with suppress(OSError):  # a full disk must not cut the machine off from its database
        if config.state.is_dir():
            private.create(config.state / POSTGRES_MARK)
    return database


def _follows_postgres(config: Config) -> bool:
    return (config.state / POSTGRES_MARK).exists()
