"""Opens the configured database: PostgreSQL if there is a URL, and otherwise files in the state folder."""

import os
from pathlib import Path

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.store.connection import Database
from mailfilter.store.schema import LEDGER, Schema
from mailfilter.store.sqlite import SQLite

__all__ = ["Database", "connect", "exists", "sqlite_path"]


def connect(config: Config, schema: Schema = LEDGER) -> Database:
    """A connection with the schema's tables in place, for one thread at a time."""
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
        return bool(config.database) or sqlite_path(config, schema).exists()
    except OSError:
        return True  # connecting will say what is wrong


def sqlite_path(config: Config, schema: Schema = LEDGER) -> Path:
    return config.state / f"{schema.file}.db"


def _open(config: Config, schema: Schema) -> Database:
    if not config.database:
        return SQLite.in_state(sqlite_path(config, schema), durable=schema.durable)
    try:
        from mailfilter.store.postgres import Postgres
    except ImportError as error:
        raise Failure("PostgreSQL needs its driver; install mailfilter[postgres]", os.EX_CONFIG) from error
    return Postgres(config.database, schema.file, durable=schema.durable)
