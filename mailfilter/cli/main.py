"""The `mailfilter` command: runs one subcommand, and turns a failure into a line and a sysexits status."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

from mailfilter.cli.parser import COMMANDS, build_parser
from mailfilter.config.load import load_config
from mailfilter.errors import Failure
from mailfilter.text.display import printable


def main() -> NoReturn:
    os.umask(0o077)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # also under cron's ASCII locale
    # The work is spread over processes; BLAS threads would only slow start-up and vary the sums.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Imports make many objects and little garbage; so does a message.
    gc.set_threshold(50_000)
    status = run(sys.argv[1:])
    gc.freeze()  # spares the interpreter a last search through all of them
    sys.exit(status)


def run(words: Sequence[str]) -> int:
    # A file or a folder may be named like a command, so there can be more than one candidate.
    commands = [word for word in words if word in COMMANDS]
    try:
        args = build_parser(commands).parse_args(words)
        commands = [args.command]
        flags = {key: value for key, value in vars(args).items() if "." in key or key == "state"}
        args.load_config = partial(load_config, args.config, flags)
        status: int = args.run(args, args.load_config())
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = os.EX_IOERR
    except (Failure, OSError) as error:
        print(f"mailfilter: {printable(str(error))}", file=sys.stderr)
        status = error.status if isinstance(error, Failure) else os.EX_IOERR
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    except Exception as bug:
        sys.excepthook(type(bug), bug, bug.__traceback__)
        status = os.EX_SOFTWARE
    # A delivery agent keeps a message only on this status; any other bounces it.
    return os.EX_TEMPFAIL if status and "filter" in commands else status
