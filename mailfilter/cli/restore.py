"""Read a backup into the configured database. Running relays follow it without a restart.

Nothing is changed unless the whole backup is sound.

Example:
  MAILFILTER_DATABASE=postgresql://mailfilter@db.example.org/mailfilter mailfilter restore site.backup
"""

import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mailfilter.config.schema import Config
from mailfilter.learning.follower import publish_all
from mailfilter.store.backup import describe, restore


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="what `backup` wrote, or - for standard input")
    parser.add_argument("--replace", action="store_true", help="discard the lessons and history now held")


def run(args: Namespace, config: Config) -> int:
    if args.file != "-":
        rows = restore(config, Path(args.file), replace=args.replace)
    else:
        with tempfile.NamedTemporaryFile(prefix="standard-input.") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
            file.flush()
            rows = restore(config, Path(file.name), replace=args.replace)
    publish_all(config)
    print(f"restored {describe(rows)}")
    return 0
