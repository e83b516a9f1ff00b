"""Prints a line for each of many messages, in order, using every core."""

import os
import sys
from collections.abc import Callable, Sequence

from mailfilter.errors import Failure
from mailfilter.mailboxes.paths import Source, find_messages
from mailfilter.mailboxes.troubles import Troubles
from mailfilter.parallel import parallel_map


def print_each(paths: Sequence[str], line_for: Callable[[str, bytes], str]) -> int:
    """`line_for` takes a message's name and bytes. An unreadable message does not stop the rest."""

    def attempt(source: Source) -> str | tuple[str, OSError | Failure]:
        try:
            raw = source.read()
        except (OSError, Failure) as error:
            return source.name, error
        return line_for(source.name, raw)

    troubles = Troubles()
    for result in parallel_map(attempt, find_messages(paths)):
        if isinstance(result, str):
            sys.stdout.write(result + "\n")
        else:
            troubles.report(*result)
    troubles.raise_if_any()
    return os.EX_OK
