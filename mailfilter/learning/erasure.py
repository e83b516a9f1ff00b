"""Erasing a user: their lessons, models, scan state and history, and what they taught the site."""

import shutil
from collections import Counter

from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.learning.publisher import Publisher
from mailfilter.store.catalog import GROUPS, LEDGER_GROUP, opened, tables_of
from mailfilter.store.connection import Database
from mailfilter.store.journal import SPAM
from mailfilter.store.ledger import Ledger
from mailfilter.store.snapshots import SnapshotFiles


def erase(config: Config, user: str) -> Counter[str]:
    """Returns how many rows each table lost. If it is interrupted, running it again finishes the job."""
    assert user != SITE
    rows: Counter[str] = Counter()
    for group in GROUPS:
        with opened(config, group) as database:
            if group is LEDGER_GROUP:
                _take_back_from_site(config, database, user)
            with database.transaction():
                for table in tables_of(group):
                    [(rows[table],)] = database.execute(
                        f"SELECT count(*) FROM {table} WHERE owner = ?", (user,)
                    )
                    database.execute(f"DELETE FROM {table} WHERE owner = ?", (user,))
            database.scrub()
    folder = SnapshotFiles(config.state, user).folder
    if folder.exists():
        shutil.rmtree(folder)
    return rows


def _take_back_from_site(config: Config, database: Database, user: str) -> None:
    """Withdrawing restores the counts, but only a refit leaves nothing in the weights."""
    publisher = Publisher(config, database)
    while Ledger(database).unshare(user):
        publisher.refit(SITE, SPAM, purge=True)
    publisher.publish(SITE)
