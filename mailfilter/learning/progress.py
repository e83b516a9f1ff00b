"""Shows on standard error how far a long job has come. A short job shows nothing."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def with_progress(items: Iterable[Item], total: int, doing: str) -> Iterator[Item]:
    """A terminal gets one line that is rewritten; a log gets a line now and then."""
    terminal = sys.stderr.isatty()
    interval, ending = (0.2, "\r") if terminal else (15, "\n")
    due = time.monotonic() + 1
    line = ""
    try:
        for done, item in enumerate(items, 1):
            if time.monotonic() >= due:
                line = f"{doing} {done:,} of {total:,} messages ({done / total:.0%})"
                print(line, end=ending, file=sys.stderr, flush=True)
                due = time.monotonic() + interval
            yield item
    finally:
        if terminal and line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
