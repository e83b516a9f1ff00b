"""Write the lessons, models, scan state and history to one file. It is safe while the relay runs.

The file is as private as the mail, and `restore` reads it into SQLite or PostgreSQL alike.

Example:
  mailfilter backup /var/backups/mailfilter.backup
"""

import os
import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.store.backup import back_up, describe
from mailfilter.store.catalog import require_something
from mailfilter.text.display import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="where to write it, or - for standard output")


def run(args: Namespace, config: Config) -> int:
    require_something(config)
    if args.file != "-":
        print(printable(f"saved {describe(back_up(config, Path(args.file)))} in {args.file}"))
        return 0
    if sys.stdout.isatty():
        raise Failure("a backup is not text; redirect it to a file", os.EX_USAGE)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "backup"
        rows = back_up(config, path)
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
    print(f"saved {describe(rows)}", file=sys.stderr)
    return 0
