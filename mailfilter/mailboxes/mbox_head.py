"""The start of a message in an mbox: its "From " line, and the flags that clients keep in its headers."""

import hashlib
import re
import time
from typing import IO, NamedTuple

_USUAL_BYTES, _MOST_BYTES = 8 << 10, 64 << 10
_SEPARATOR = re.compile(
    rb"""From\ (?:
        .{0,400}?\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),?\ (?=.{0,40}\d{4}).{5,20}\d:\d\d.{0,80}\n
        # With no usual date, as from some Thunderbirds and scripts, it takes a header to be sure.
        | (?:-.{0,80} | MAILER-DAEMON | [^\s@]{1,200}@\S{1,200})?\ ?\r?\n(?=[!-9;-~]+:)
    )""",
    re.VERBOSE,
)
_DATE = re.compile(rb"([A-Z][a-z]{2}) +(\d\d?) (\d\d?:\d\d)(?::\d\d)? (?:\S+ )?(\d{4})")
_BLANK_LINE = re.compile(rb"\n\r?\n")
# What clients rewrite in place; the rest of a message never changes.
_BOOKKEEPING = re.compile(
    rb"\n(status|x-status|x-keywords|x-uid|x-imap(?:base)?|content-length|x-mozilla-(?:status2?|keys)):"
    rb"([^\n]*(?:\n[ \t][^\n]*)*)",
    re.IGNORECASE,
)
_MOZILLA_READ, _MOZILLA_EXPUNGED, _MOZILLA_IMAP_DELETED = 0x1, 0x8, 0x200000


class Head(NamedTuple):
    start: int
    separator: bytes
    body_start: int
    digest: bytes  # of the headers, without the flags
    content_length: int
    seen: bool
    deleted: bool
    keywords: list[str]


def is_separator(data: bytes) -> bool:
    return _SEPARATOR.match(data) is not None


def head_at(file: IO[bytes], start: int) -> Head | None:
    file.seek(start)
    data = file.read(_USUAL_BYTES)
    if not (separator := _SEPARATOR.match(data)):
        return None
    if not (blank := _BLANK_LINE.search(data)):
        data += file.read(_MOST_BYTES - _USUAL_BYTES)
        blank = _BLANK_LINE.search(data)
    headers_end, body_start = blank.span() if blank else (len(data), len(data))
    headers = data[separator.end() - 1 : headers_end].partition(b"\nFrom ")[0]

    pieces = _BOOKKEEPING.split(headers)  # other headers, name, value, other headers, ...
    named = zip(pieces[1::3], pieces[2::3], strict=True)
    fields = {name.lower(): value for name, value in reversed(list(named))}
    mozilla = _number(fields.get(b"x-mozilla-status"), 16) | _number(fields.get(b"x-mozilla-status2"), 16)
    keywords = fields.get(b"x-mozilla-keys", b"") + b" " + fields.get(b"x-keywords", b"")
    return Head(
        start=start,
        separator=separator[0],
        body_start=start + body_start,
        digest=hashlib.sha256(b"".join(pieces[::3]).rstrip()).digest()[:10],
        content_length=_number(fields.get(b"content-length"), 10),
        seen=bool(mozilla & _MOZILLA_READ) or b"R" in fields.get(b"status", b""),
        deleted=bool(mozilla & (_MOZILLA_EXPUNGED | _MOZILLA_IMAP_DELETED))
        or b"D" in fields.get(b"x-status", b"")
        # Dovecot and UW IMAP start an mbox with a pseudo-message, "FOLDER INTERNAL DATA".
        or (start == 0 and b"x-imap" in fields),
        keywords=keywords.decode(errors="replace").replace(",", " ").split(),
    )


def delivery_time(separator: bytes) -> float | None:
    """The date on a "From " line, taken as local time."""
    if not (date := _DATE.search(separator)):
        return None
    try:
        return time.mktime(time.strptime(b" ".join(date.groups()).decode(), "%b %d %H:%M %Y"))
    except (ValueError, OverflowError):
        return None


def _number(value: bytes | None, base: int) -> int:
    try:
        return max(int(value or b"0", base), 0)
    except ValueError:
        return 0
