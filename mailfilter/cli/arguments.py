"""Arguments that several commands share."""

from argparse import ArgumentParser


def add_user(parser: ArgumentParser) -> None:
    parser.add_argument("--user", metavar="NAME", help="a user's name or address (default: the site)")


def add_paths(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a message file, a folder of them, an mbox, a Maildir, or - for standard input",
    )
