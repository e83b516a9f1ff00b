"""The service's log: a line an event on standard error, as journald likes it.

Text from mail cannot start a line or forge a field, and a log that cannot be written stops no mail.
"""

import logging
import os
import re

from mailfilter.text.display import printable

_MAX_VALUE = 300
_BARE_VALUE = re.compile(r"[!#-<>-\[\]-~]+")  # printable ASCII without space, quote, "=" or backslash


def log(line: str) -> None:
    # One write, so that the workers' lines do not mix.
    try:  # noqa: SIM105 (this runs for every message, and `suppress` is slower)
        os.write(2, f"{printable(line)}\n".encode())
    except OSError:
        pass


def log_fields(fields: dict[str, str]) -> None:
    """A line of key=value pairs (logfmt). Empty values are left out."""
    log(" ".join([f"{key}={_quoted(value[:_MAX_VALUE])}" for key, value in fields.items() if value]))


def log_refusal(peer: object, reply: str, known: dict[str, str]) -> None:
    """For a connection or a command that was turned away. `peer` is the socket's peer name."""
    client = peer[0] if isinstance(peer, tuple) else "local"
    log_fields({**known, "client": client, "outcome": "refused", "reply": reply})


class LineFormatter(logging.Formatter):
    """Keeps what the `logging` module is given to one line, traceback and all."""

    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def _quoted(value: str) -> str:
    if _BARE_VALUE.fullmatch(value):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
