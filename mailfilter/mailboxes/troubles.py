"""Reports and counts what could not be read, so that the rest of the work can go on."""

import os
import sys

from mailfilter.errors import Failure
from mailfilter.text.display import printable

_MOST_LINES = 100


class Troubles:
    def __init__(self) -> None:
        self._count = 0
        self._status = os.EX_NOINPUT

    def report(self, name: str, error: OSError | Failure) -> None:
        self._count += 1
        if isinstance(error, Failure) and error.status == os.EX_TEMPFAIL:
            self._status = os.EX_TEMPFAIL
        if self._count <= _MOST_LINES:
            print(
                printable(f"mailfilter: {name}: {getattr(error, 'strerror', None) or error}"), file=sys.stderr
            )

    def raise_if_any(self) -> None:
        if self._count:
            raise Failure(f"{self._count} could not be read; the rest is done", self._status)
