"""Keeps the history within its bounds, and its search index up to date, away from the workers."""

import logging
import time
from threading import Event

from mailfilter.config.history import HistorySettings
from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.store import history_index
from mailfilter.store.connection import Database
from mailfilter.store.database import exists
from mailfilter.store.history import DAY, SCHEMA, day_of, last_id, open_history

log = logging.getLogger(__name__)

_EVERY_SECONDS = 60
_ROWS_A_TURN = 1000  # deleted in one transaction, so that the recorders wait only briefly


def keep(config: Config, stop: Event) -> None:
    """Runs until `stop` is set. With recording turned off, what was recorded earlier still expires."""
    while not stop.is_set():
        try:
            if exists(config, SCHEMA):
                with open_history(config) as database:
                    expire(database, config.history, time.time())
                    _index(database, stop)
        except Failure as failure:
            log.warning("history: not tidied, to be tried again in a minute: %s", failure)
        stop.wait(_EVERY_SECONDS)


def expire(database: Database, settings: HistorySettings, now: float) -> None:
    last = last_id(database)
    oldest = now - settings.days * DAY
    oldest_extract = max(oldest, now - settings.extract_days * DAY)
    extracts = min(settings.max_extracts, settings.max_entries)
    _trim(database, "history_extracts", "first", last - extracts, oldest_extract)
    _trim(database, "history", "id", last - settings.max_entries, oldest)
    with database.transaction():
        database.execute("DELETE FROM corrections WHERE NOT EXISTS (SELECT 1 FROM history WHERE id = entry)")
        database.execute("DELETE FROM history_tallies WHERE day < ?", (day_of(max(oldest, 0)),))
        database.execute("DELETE FROM tokens WHERE expires < ?", (now,))


def _trim(database: Database, table: str, key: str, up_to: int, older_than: float) -> None:
    """Works from the old end, so that no index on time is needed."""
    while True:
        rows = database.execute(f"SELECT {key}, time FROM {table} ORDER BY {key} LIMIT {_ROWS_A_TURN}")
        expired = [number for number, moment in rows if number <= up_to or moment < older_than]
        if not expired:
            return
        with database.transaction():
            database.execute(
                f"DELETE FROM {table} WHERE {key} <= ? AND ({key} <= ? OR time < ?)",
                (expired[-1], up_to, older_than),
            )


def _index(database: Database, stop: Event) -> None:
    for segment in history_index.unindexed(database):
        if not stop.is_set():
            history_index.build(database, segment)
