"""Remove all that is held on one user: lessons, models, scan state, history and sign-in links.

What they taught the site's model is taken back too. Their mail, and old backups, are left alone.

Example:
  mailfilter erase sales@example.org
"""

import os
from argparse import ArgumentParser, Namespace

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.learning.erasure import erase
from mailfilter.store.backup import describe
from mailfilter.store.catalog import require_something
from mailfilter.text.display import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="USER", help="an address, or a name as `status` shows it")


def run(args: Namespace, config: Config) -> int:
    require_something(config)
    # A user who has left may be gone from the config already.
    user = config.users.owner_of([args.name]) or args.name.lower()
    if not user or not user.isprintable() or not (rows := erase(config, user)).total():
        raise Failure(f"nothing is held on {args.name!r}; `mailfilter status` lists the users", os.EX_NOUSER)
    print(printable(f"erased {user}: {describe(rows)}"))
    return 0
