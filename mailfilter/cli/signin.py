"""Print the link that signs in to the web pages.

Without --user it is the administrator's link, which shows everyone's mail.
A user's link shows only their own. A link is as good as a password, until it
expires, is revoked, or its holder signs out.

Example:
  mailfilter signin
  mailfilter signin --user sales --days 7
  mailfilter signin --user sales --revoke
"""

import os
import sys
import time
from argparse import ArgumentParser, Namespace

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.store import history_tokens
from mailfilter.store.history import DAY, day_of, open_history
from mailfilter.text.display import printable
from mailfilter.web.address import base_url


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--user", metavar="NAME", help="a user's name or address (default: the administrator)"
    )
    parser.add_argument("--days", type=float, default=30, metavar="N", help="how long it lasts (default: 30)")
    parser.add_argument("--revoke", action="store_true", help="instead, end all of this person's links")


def run(args: Namespace, config: Config) -> int:
    # Elsewhere these mean the site, which here would hand a user the administrator's link.
    if args.user is not None and not (args.user and config.users.configured):
        raise Failure(f"{args.user!r} is not a user; add it under users.accounts in the config", os.EX_NOUSER)
    if not 0 < args.days <= history_tokens.MAX_DAYS:
        raise Failure(f"--days must be above 0 and at most {history_tokens.MAX_DAYS}", os.EX_USAGE)
    owner = config.users.named(args.user)
    who = printable(owner) or "the administrator"

    if args.revoke:
        with open_history(config) as database:
            print(f"Links revoked for {who}: {history_tokens.revoke_all(database, owner)}")
        return os.EX_OK

    pages = base_url(config)
    expires = time.time() + args.days * DAY
    with open_history(config) as database:
        token = history_tokens.issue(database, owner, expires)
    print(f"This link signs in as {who} until {day_of(expires)}:", file=sys.stderr)
    print(f"{pages}/signin?token={token}")
    return os.EX_OK
