"""The command line's grammar. A command's module gives its help (the docstring), arguments and `run`."""

import argparse
import importlib
import os
from collections.abc import Collection
from pathlib import Path
from typing import NoReturn

from mailfilter.errors import Failure

COMMANDS = {
    "serve": "run the relay, and the other listeners",
    "learn": "learn from a mailbox, or from messages with a label",
    "forget": "take back what messages taught",
    "score": "print the verdict and folder of messages",
    "explain": "show why a message gets its score, folder and summary",
    "summarize": "print summaries of messages",
    "filter": "add the headers to a message on standard input",
    "evaluate": "measure accuracy on your own labelled mail",
    "search": "find a word in the subjects and summaries of recent mail",
    "signin": "print the link that signs in to the web pages",
    "status": "show what has been learned, and what is still missing",
    "check": "test the config, state, dictionary and next hop",
    "refit": "fit the models afresh from the ledger",
    "backup": "write the lessons and history to a file",
    "restore": "read a backup",
    "erase": "remove all that is held on one user",
    "completion": "print a completion script for your shell",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Failure(f"{message}; see `{self.prog} --help`", os.EX_USAGE)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("mailfilter", version("mailfilter"))
        parser.exit()


def build_parser(loaded: Collection[str]) -> argparse.ArgumentParser:
    """Only the `loaded` commands are imported and get their arguments, which keeps start-up short."""
    parser = _Parser(
        prog="mailfilter",
        description="Filter spam, sort mail into your folders, and summarize it.",
        epilog="Each command has its own --help, with an example.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    _add_common_arguments(parser, default=None)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(
            name, help=purpose, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if name in loaded:
            module = importlib.import_module(f"mailfilter.cli.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.add_arguments(command)
            _add_common_arguments(command, default=argparse.SUPPRESS)
    return parser


def _add_common_arguments(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument(
        "--config", type=Path, default=default, metavar="FILE", help="YAML settings ($MAILFILTER_CONFIG)"
    )
    parser.add_argument(
        "--state", default=default, metavar="FOLDER", help="where lessons and models live ($MAILFILTER_STATE)"
    )
