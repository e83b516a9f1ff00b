"""Prints a line for each of many messages, in order, using every core."""

import os
import sys
from collections.abc import Callable, Sequence

from mailfilter.errors import Failure
from mailfilter.mailboxes.paths import Source, find_messages
from mailfilter.parallel import parallel_map
from mailfilter.text.display import printable


def print_each(paths: Sequence[str], line_for: Callable[[str, bytes], str]) -> int:
    """`line_for` takes a message's name and bytes. An unreadable message does not stop the rest."""

    def attempt(source: Source) -> tuple[bool, str]:
        try:
            raw = source.read()
        except (OSError, Failure) as error:
            return False, f"mailfilter: {source.name}: {getattr(error, 'strerror', None) or error}"
        return True, line_for(source.name, raw)

    unreadable = 0
    for was_read, line in parallel_map(attempt, find_messages(paths)):
        if was_read:
            sys.stdout.write(line + "\n")
        else:
            print(printable(line), file=sys.stderr)
            unreadable += 1
    if unreadable:
        raise Failure(f"{unreadable} of the messages could not be read", os.EX_NOINPUT)
    return os.EX_OK
