"""Learn from a mailbox, whose folders are the labels, or from messages with one label.

With no label, each PATH is a store: a Maildir tree, a tree of mboxes (Thunderbird's too), or
imap[s]://USER@HOST. It is only read. Run it again at any time to learn what has changed.

Example:
  mailfilter learn ~/Maildir
  mailfilter learn --password-file ~/.imap-password imaps://me@mail.example.org
  mailfilter learn --spam missed.eml
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mailfilter.cli.arguments import add_paths, add_user
from mailfilter.cli.lessons import add_attached, describe, raw_messages, readings, sources_of
from mailfilter.config.schema import Config
from mailfilter.doors import control_client
from mailfilter.errors import Failure
from mailfilter.mailboxes.troubles import Troubles

if TYPE_CHECKING:
    from mailfilter.learning.teacher import Teacher


def add_arguments(parser: ArgumentParser) -> None:
    label = parser.add_mutually_exclusive_group()
    label.add_argument("--spam", action="store_const", const=True, help="these messages are spam")
    label.add_argument("--ham", action="store_const", const=False, dest="spam", help="these messages are ham")
    label.add_argument("--folder", metavar="NAME", help="these messages belong in this folder")
    add_attached(parser)
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
    parser.add_argument(
        "--password-file",
        dest="learning.imap_password_file",
        metavar="FILE",
        help="holds the IMAP password (default: $MAILFILTER_IMAP_PASSWORD, or ask)",
    )
    add_user(parser)
    add_paths(parser)


def run(args: Namespace, config: Config) -> int:
    troubles = Troubles()
    labelled = args.spam is not None or args.folder is not None
    if args.attached and not labelled:
        raise Failure("--attached needs a label: --spam, --ham or --folder NAME", os.EX_USAGE)
    if labelled and not args.dry_run and control_client.needed(config):
        raws = raw_messages(sources_of(args.paths, args.attached), config.serve.max_message_bytes, troubles)
        changes = control_client.teach(config, args.user, raws, spam=args.spam, folder=args.folder)
        print(describe(changes) or "no messages")
    else:
        control_client.require_own_state(config)
        owner = config.users.named(args.user)
        with _teacher_for(config, args.dry_run) as teacher:
            (_learn_messages if labelled else _learn_stores)(args, config, teacher, owner, troubles)
    if args.dry_run:
        print("dry run: nothing was changed")
    troubles.raise_if_any()
    return os.EX_OK


# These import their parts late, so that a caller who goes through the socket never loads NumPy.


def _learn_messages(
    args: Namespace, config: Config, teacher: "Teacher", owner: str, troubles: Troubles
) -> None:
    from mailfilter.features.extract import Extractor
    from mailfilter.learning.direct import teach_readings
    from mailfilter.learning.policy import Label

    read = readings(
        sources_of(args.paths, args.attached), None if args.dry_run else Extractor(config.spam), troubles
    )
    changes = teach_readings(config, teacher, owner, read, Label(args.spam, args.folder), args.dry_run)
    print(describe(changes) or "no messages")


def _learn_stores(
    args: Namespace, config: Config, teacher: "Teacher", owner: str, troubles: Troubles
) -> None:
    from mailfilter.cli.scan_report import print_outcome
    from mailfilter.learning.scan import preview, scan
    from mailfilter.mailboxes.stores import open_store

    for location in args.paths:
        with open_store(location, config.learning) as store:
            outcome = (preview if args.dry_run else scan)(config, teacher, owner, store, troubles)
        print_outcome(store.identity, outcome)


@contextmanager
def _teacher_for(config: Config, dry_run: bool) -> "Iterator[Teacher]":
    """A dry run does not even create the state."""
    from mailfilter.learning.teacher import Teacher
    from mailfilter.store.database import exists

    with ExitStack() as stack:
        if dry_run and not exists(config):
            from tempfile import TemporaryDirectory

            config = replace(config, state=Path(stack.enter_context(TemporaryDirectory())))
        teacher = stack.enter_context(Teacher(config))
        try:
            yield teacher
        except (OSError, Failure):
            with suppress(OSError, Failure):  # the first error is the one to tell
                teacher.publish()
            raise
        teacher.publish()
