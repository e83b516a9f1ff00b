"""Take back whatever these messages taught.

Later scans leave a forgotten message alone until it is moved. Given a store that has been learned,
it forgets the mail of all its folders, and the next `learn` of that store starts afresh.

Example:
  mailfilter forget mistake.eml
"""

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from mailfilter.cli.arguments import add_paths, add_user
from mailfilter.cli.lessons import add_attached, describe, raw_messages, readings, sources_of
from mailfilter.config.schema import Config
from mailfilter.doors import control_client
from mailfilter.mailboxes.troubles import Troubles

if TYPE_CHECKING:
    from mailfilter.store.ledger import Changes


def add_arguments(parser: ArgumentParser) -> None:
    add_attached(parser)
    add_user(parser)
    add_paths(parser)


def run(args: Namespace, config: Config) -> int:
    troubles = Troubles()
    if control_client.needed(config):
        raws = raw_messages(sources_of(args.paths, args.attached), config.serve.max_message_bytes, troubles)
        changes = control_client.forget(config, args.user, raws)
    else:
        changes = _forget_here(args, config, troubles)
    print(describe(changes) or "no messages")
    troubles.raise_if_any()
    return os.EX_OK


def _forget_here(args: Namespace, config: Config, troubles: Troubles) -> "Changes":
    from mailfilter.learning.teacher import Teacher
    from mailfilter.mailboxes.stores import identity_of
    from mailfilter.store.sightings import Scans

    owner = config.users.named(args.user)
    with Teacher(config) as teacher:
        scans = Scans(teacher.database, owner)
        scanned = set() if args.attached else {store for store, _ in scans.folders()}
        stores = {path: store for path in args.paths if scanned and (store := identity_of(path)) in scanned}
        sources = sources_of([path for path in args.paths if path not in stores], args.attached)
        fingerprints = {reading.fingerprint for reading in readings(sources, None, troubles)}
        fingerprints |= scans.fingerprints(stores.values())
        changes = teacher.forget(owner, sorted(fingerprints))
        scans.start_afresh(stores.values())
        teacher.publish()
    return changes
