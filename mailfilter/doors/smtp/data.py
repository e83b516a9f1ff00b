"""The text that follows DATA, decoded and encoded in bulk and apart from any socket.

Only CRLF.CRLF ends it. A bare CR or LF becomes CRLF (RFC 5321 section 2.3.8), and a dot after it is
stuffed like any other, so however lenient the next hop is, it finds the end where we did.
"""

import re
from collections.abc import Iterable, Iterator

from stringzilla import contains, count, find

_CRLF = b"\r\n"
_END = b"\r\n.\r\n"
# Clients that send bare line feeds, such as Python's smtplib, stuff the dots after those too.
_STUFFED_DOT = re.compile(rb"\n\.(?:(?<=\r\n\.)|(?=\.))")
# An ending whose meaning depends on the bytes to come.
_UNDECIDED = re.compile(rb"(?:\r\n\.\r|\r?\n\.?|\r|)\Z")


class DataDecoder:
    """Gives the same message however its input is cut into chunks."""

    def __init__(self) -> None:
        self.rest: bytes | None = None  # what came after the end, once that is seen
        self._held = _CRLF  # DATA's own line end, which makes the first line like the others
        self._skip = len(_CRLF)

    def feed(self, chunk: bytes) -> bytes:
        """More of the message."""
        data = self._held + chunk
        if (end := find(data, _END)) >= 0:
            ready, self.rest = data[: end + len(_CRLF)], data[end + len(_END) :]
        else:
            undecided = _UNDECIDED.search(data, max(0, len(data) - len(_END)))
            assert undecided is not None
            ready, self._held = data[: undecided.start()], undecided[0]
        if not ready:
            return b""
        skip, self._skip = self._skip, 0
        if contains(ready, b"\n."):
            ready = _STUFFED_DOT.sub(b"\n", ready)
        return _with_crlf(ready)[skip:]


def encode_data(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A decoded message for the wire, with the dot that ends it."""
    at_line_start = True
    for chunk in filter(None, chunks):
        if at_line_start and chunk.startswith(b"."):
            yield b"."
        yield chunk.replace(b"\n.", b"\n..") if contains(chunk, b"\n.") else chunk
        at_line_start = chunk.endswith(b"\n")
    yield b".\r\n"


def _with_crlf(data: bytes) -> bytes:
    if count(data, b"\r") + count(data, b"\n") == 2 * count(data, _CRLF):
        return data
    lines = _CRLF.join(data.splitlines())
    return lines + _CRLF if data.endswith((b"\r", b"\n")) else lines
