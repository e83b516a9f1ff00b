"""Every table there is, for the jobs that must miss none: backup, restore, erase and check."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.store import history, sightings
from mailfilter.store.database import Database, connect, exists
from mailfilter.store.schema import LEDGER, Schema

Group = tuple[Schema, ...]  # schemas that share a file, and so a transaction

LEDGER_GROUP: Group = (LEDGER, sightings.SCHEMA)
GROUPS: tuple[Group, ...] = (LEDGER_GROUP, (history.SCHEMA,))


@contextmanager
def opened(config: Config, group: Group) -> Iterator[Database]:
    with connect(config, group[0]) as database:
        for schema in group[1:]:
            database.require(schema)
        yield database


def require_something(config: Config) -> None:
    """A mistyped --state must not pass for a site with nothing in it."""
    if not any(exists(config, group[0]) for group in GROUPS):
        raise Failure(f"{config.state} holds no ledger; check --state", os.EX_NOINPUT)


def tables_of(group: Group) -> list[str]:
    return [table for schema in group for table in schema.tables]
