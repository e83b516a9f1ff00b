"""SpamAssassin's spamd protocol: a request line, headers, an empty line and a message; one a connection.

A request that cannot be served raises Failure, whose status is the code of the reply.
"""

import os
import re
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mailfilter.errors import Failure

PONG = b"SPAMD/1.5 0 PONG\r\n"

_PIECE_BYTES = 2**17
_REQUEST_LINE = re.compile(
    r"(PING|SKIP|CHECK|SYMBOLS|REPORT|REPORT_IFSPAM|PROCESS|HEADERS|TELL) SPAMC/1\.(\d{1,3})\s*"
)


class Request(NamedTuple):
    method: str
    minor_version: int
    headers: dict[str, str]  # names in lower case

    def length(self, limit: int) -> int | None:
        """How many bytes follow. None means all, until the client closes its side."""
        stated = self.headers.get("content-length")
        if stated is None:
            return None
        if not re.fullmatch(r"[0-9]{1,18}", stated):
            raise Failure("Content-length is not a number", os.EX_PROTOCOL)
        return _within(limit, int(stated))

    def names_local(self, header: str) -> bool:
        """TELL's Set and Remove list "local" for learning, and "remote" for reporting to others."""
        return "local" in self.headers.get(header, "").lower()


def read_request_line(line: bytes) -> Request:
    match = _REQUEST_LINE.fullmatch(line.decode("latin-1"))
    if not match:
        raise Failure("not a spamd request", os.EX_PROTOCOL)
    return Request(match[1], int(match[2]), {})


def read_header(line: bytes) -> tuple[str, str]:
    name, colon, value = line.decode(errors="replace").partition(":")
    if not colon:
        raise Failure("a header has no colon", os.EX_PROTOCOL)
    return name.strip().lower(), value.strip()


def reply(headers: Mapping[str, object]) -> bytes:
    """All of a good reply but its body."""
    lines = ["SPAMD/1.1 0 EX_OK", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
    return "\r\n".join(lines).encode()


def refusal(status: int, reason: str) -> bytes:
    return f"SPAMD/1.0 {status} {reason}\r\n".encode()


class Unpacker:
    """Turns a request's body into its message, and stops as soon as either passes the limit."""

    def __init__(self, request: Request, limit: int) -> None:
        compression = request.headers.get("compress")
        if compression is not None and compression.lower() != "zlib":
            raise Failure("only zlib compression is known", os.EX_PROTOCOL)
        self._inflater = zlib.decompressobj() if compression else None
        self._limit = limit
        self._taken = self._given = 0

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        self._taken = _within(self._limit, self._taken + len(chunk))
        if self._inflater is None:
            yield chunk
            return
        while not self._inflater.eof:
            try:
                piece = self._inflater.decompress(chunk, _PIECE_BYTES)
            except zlib.error:
                raise Failure("the message is not zlib data", os.EX_PROTOCOL) from None
            if not piece:
                return
            self._given = _within(self._limit, self._given + len(piece))
            yield piece
            chunk = self._inflater.unconsumed_tail

    def finish(self) -> None:
        if self._inflater and not self._inflater.eof:
            raise Failure("the compressed message ends early", os.EX_PROTOCOL)


def _within(limit: int, size: int) -> int:
    if size > limit:
        raise Failure(f"the message is larger than {limit} bytes", os.EX_DATAERR)
    return size
