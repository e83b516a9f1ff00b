"""Print a completion script for your shell.

Example:
  mailfilter completion bash > ~/.local/share/bash-completion/completions/mailfilter
"""

import os
from argparse import ArgumentParser, Namespace

import shtab

from mailfilter.cli.parser import COMMANDS, build_parser
from mailfilter.config.schema import Config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def run(args: Namespace, config: Config) -> int:
    print(shtab.complete(build_parser(COMMANDS), args.shell))
    return os.EX_OK
