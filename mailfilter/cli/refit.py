"""Fit the models afresh from the ledger, and delete what is left of forgotten messages.

`serve` and a `learn` of many messages refit when it is due. Run this to have it now, as after
changing how folder models are fitted.

Example:
  mailfilter refit --user sales@example.org
"""

from argparse import ArgumentParser, Namespace

from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.learning.kinds import KINDS
from mailfilter.learning.publisher import Publisher
from mailfilter.store.catalog import require_something
from mailfilter.store.database import connect
from mailfilter.store.journal import Journal
from mailfilter.store.owners import marks
from mailfilter.text.display import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--user", metavar="NAME", help="only this user (default: the site and every user)")


def run(args: Namespace, config: Config) -> int:
    require_something(config)
    with connect(config) as database:
        for owner in [config.users.named(args.user)] if args.user else sorted(marks(database)):
            publisher = Publisher(config, database)
            fitted = [kind for kind in KINDS if Journal(database, owner, kind).head()]
            for kind in fitted:
                publisher.refit(owner, kind, purge=True)
            publisher.publish(owner)
            name = "site" if owner == SITE else printable(owner)
            print(f"{name}: fitted {', '.join(fitted) or 'nothing, for want of lessons'}", flush=True)
        database.scrub()
    return 0
