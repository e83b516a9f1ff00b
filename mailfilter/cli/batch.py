"""Prints a line for each of many messages, in order, using every core."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from mailfilter.errors import Failure
from mailfilter.mailboxes.paths import Source, find_messages
from mailfilter.mailboxes.troubles import Troubles
from mailfilter.parallel import map_chunks

LinesFor = Callable[[list[str], list[bytes]], Iterable[str]]

_MOST_BYTES_HELD = 1024 * 1024


def print_each(paths: Sequence[str], line_for: Callable[[str, bytes], str]) -> int:
    """`line_for` takes a message's name and bytes. An unreadable message does not stop the rest."""
    return print_all(paths, lambda names, raws: map(line_for, names, raws))


def print_all(paths: Sequence[str], lines_for: LinesFor) -> int:
    """The same, for a function that is quicker on several messages at a time."""
    troubles = Troubles()
    for result in map_chunks(lambda sources: _results(sources, lines_for), find_messages(paths)):
        if isinstance(result, str):
            sys.stdout.write(result + "\n")
        else:
            troubles.report(*result)
    troubles.raise_if_any()
    return os.EX_OK


def _results(sources: list[Source], lines_for: LinesFor) -> Iterator[str | tuple[str, OSError | Failure]]:
    names: list[str] = []
    raws: list[bytes] = []
    for source in sources:
        try:
            raws.append(source.read())
        except (OSError, Failure) as error:
            yield source.name, error
        else:
            names.append(source.name)
        if source is sources[-1] or sum(map(len, raws)) > _MOST_BYTES_HELD:
            yield from lines_for(names, raws)
            names, raws = [], []
