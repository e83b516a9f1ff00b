"""Measure the filter on labelled mail, in date order, without touching what it has learned.

Each block of messages is judged by a scratch model that knows only the earlier ones. The mail is that
of each STORE (as for `learn`), and of --spam and --ham. With none given, it is the mail already learned.

Example:
  mailfilter evaluate --pictures report ~/Maildir
  mailfilter evaluate --compare --spam junk.mbox --ham inbox.mbox
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import msgspec

from mailfilter.cli.arguments import add_user
from mailfilter.cli.lessons import readings, sources_of
from mailfilter.config.schema import Config
from mailfilter.doors import control_client
from mailfilter.errors import Failure
from mailfilter.evaluation.examples import examples_of, learned_lessons
from mailfilter.evaluation.report import evaluate
from mailfilter.evaluation.tables import SPAM_NEEDS, lines_of
from mailfilter.learning.labelled import lessons_in
from mailfilter.mailboxes.troubles import Troubles
from mailfilter.store.ledger import Lesson
from mailfilter.text.display import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("stores", nargs="*", metavar="STORE", help="a mailbox, whose folders are the labels")
    for label in "spam", "ham":
        parser.add_argument(
            f"--{label}", nargs="+", action="extend", default=[], metavar="PATH", help=f"mail that is {label}"
        )
    parser.add_argument("--compare", action="store_true", help="compare feature sets and learners on spam")
    parser.add_argument(
        "--pictures", type=Path, metavar="DIR", help="draw the curves into this folder, as SVG"
    )
    parser.add_argument(
        "--block", type=int, metavar="N", help="messages judged between lessons (default: up to 100)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object, with the curves' points")
    add_user(parser)


def run(args: Namespace, config: Config) -> int:
    if args.block is not None and args.block < 1:
        raise Failure("--block must be at least 1", os.EX_USAGE)
    if args.pictures:
        args.pictures.mkdir(parents=True, exist_ok=True)  # fail before the long part

    troubles = Troubles()
    examples = examples_of(_lessons(args, config, troubles), config)
    report = evaluate(examples, config, args.block, compare=args.compare)
    if not (report.spam or report.folders or report.tags):
        troubles.raise_if_any()
        raise Failure(
            f"nothing to measure in {len(examples)} labelled messages; "
            f"give a STORE with mail in two folders, or --spam and --ham with {SPAM_NEEDS}",
            os.EX_DATAERR,
        )

    print(msgspec.json.encode(report).decode() if args.json else "\n".join(lines_of(report)))
    if args.pictures:
        from mailfilter.evaluation.pictures import draw  # matplotlib is slow to import

        paths = draw(report, args.pictures)
        if not args.json:
            print("\nPictures:", *(printable(str(path)) for path in paths), sep="\n  ")
    troubles.raise_if_any()
    return os.EX_OK


def _lessons(args: Namespace, config: Config, troubles: Troubles) -> Iterator[Lesson]:
    if not (args.stores or args.spam or args.ham):
        control_client.require_own_state(config)
        yield from learned_lessons(config, config.users.named(args.user))
    for location in args.stores:
        yield from lessons_in(location, config.learning, None, troubles)
    for paths, is_spam in (args.ham, False), (args.spam, True):
        for reading in readings(sources_of(paths, attached=False), None, troubles):
            yield Lesson(reading.fingerprint, reading.extract, is_spam, dated=reading.dated)
