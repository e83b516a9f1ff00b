"""Operational errors: what an administrator can mend, as opposed to a bug."""

import os


class Failure(Exception):
    """Ends a command with one line, which says how to mend the cause, and a sysexits status."""

    def __init__(self, message: str, status: int = os.EX_TEMPFAIL) -> None:
        super().__init__(message)
        self.status = status
