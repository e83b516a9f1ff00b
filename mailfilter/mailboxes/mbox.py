"""Finds the messages of an mbox without holding the file in memory.

Writers disagree on quoting, so a line separates messages only if it looks like a
real "From " line, a header follows it, and no Content-Length reaches past it.
Messages that a client has deleted, but not yet compacted away, are left out.
"""

import codecs
import hashlib
import io
import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO, NamedTuple

from mailfilter.errors import Failure
from mailfilter.mailboxes.sources import COMPRESSED, LARGEST, File, Held, Source, too_large

_BLOCK = 1 << 20
_HEAD = 8192
# Thunderbird writes "From - DATE", and since version 115 sometimes a bare "From ".
_SEPARATOR = re.compile(rb"From (?:-?|[^\r\n]{0,400}?\d:\d\d[^\r\n]{0,80}|\S+) ?\r?\n(?=[!-9;-~]+:|>From )")
_LEAD_IN = re.compile(rb"(?:%s)?[\r\n]*" % codecs.BOM_UTF8)
_BLANK_LINE = re.compile(rb"\n\r?\n")
_QUOTED_FROM = re.compile(rb"\n>(>*From )")
# What clients rewrite in place; the rest of a message never changes.
_BOOKKEEPING = re.compile(
    rb"\n(status|x-status|x-keywords|x-uid|x-imap(?:base)?|content-length|x-mozilla-(?:status2?|keys)):"
    rb"([^\n]*(?:\n[ \t][^\n]*)*)",
    re.IGNORECASE,
)
_MOZILLA_READ, _MOZILLA_EXPUNGED, _MOZILLA_IMAP_DELETED = 0x1, 0x8, 0x200000


class Head(NamedTuple):
    """The start of a message in an mbox."""

    start: int
    separator: bytes
    headers: bytes
    body_start: int
    fields: dict[bytes, bytes]  # the bookkeeping headers, by lower-case name

    @property
    def seen(self) -> bool:
        read_in_thunderbird = self.number(b"x-mozilla-status", 16) & _MOZILLA_READ
        return bool(read_in_thunderbird) or b"R" in self.fields.get(b"status", b"")

    @property
    def deleted(self) -> bool:
        return bool(
            self.number(b"x-mozilla-status", 16) & _MOZILLA_EXPUNGED
            or self.number(b"x-mozilla-status2", 16) & _MOZILLA_IMAP_DELETED
            or b"D" in self.fields.get(b"x-status", b"")
            or b"x-imap" in self.fields  # the "FOLDER INTERNAL DATA" of Dovecot and UW IMAP
        )

    @property
    def keywords(self) -> list[str]:
        listed = self.fields.get(b"x-mozilla-keys", b"") + b" " + self.fields.get(b"x-keywords", b"")
        return listed.decode(errors="replace").replace(",", " ").split()

    def number(self, name: bytes, base: int) -> int:
        try:
            return int(self.fields.get(name, b"0"), base)
        except ValueError:
            return 0


class Span(NamedTuple):
    """Where one message lies in an mbox file."""

    name: str
    path: str
    start: int
    end: int
    head_digest: bytes

    def read(self) -> bytes:
        if self.end - self.start > LARGEST:
            raise too_large()
        with Path(self.path).open("rb") as file:
            head = _head_at(file, self.start)
            if head is None or _digest(head) != self.head_digest:
                raise Failure("the mbox changed while it was being read; try again", os.EX_TEMPFAIL)
            return _message(file, head, self.end)


class Member(NamedTuple):
    source: Source
    key: str  # stays the same when flags change or the mbox is compacted
    head: Head


def is_mbox(start: bytes) -> bool:
    """Whether data that starts like this is an mbox."""
    return b"From " in start[:64] and _SEPARATOR.match(start, _lead_in(start)) is not None


def members_of_file(path: str) -> Iterator[Member]:
    with Path(path).open("rb") as file:
        if file.peek().startswith(COMPRESSED):
            yield from members_of_bytes(path, File(path).read())
            return
        for name, head, end in _split(path, file):
            digest = _digest(head)
            yield Member(Span(name, path, head.start, end, digest), _key(digest, head, end), head)


def members_of_bytes(label: str, raw: bytes) -> Iterator[Member]:
    stream = io.BytesIO(raw)
    for name, head, end in _split(label, stream):
        yield Member(Held(name, _message(stream, head, end)), _key(_digest(head), head, end), head)


def _split(label: str, file: IO[bytes]) -> Iterator[tuple[str, Head, int]]:
    """Each live message's name, head and end. The only message of a file goes by the file's name."""
    size = file.seek(0, os.SEEK_END)
    starts = [head.start for head in _heads(file, size)]
    for number, (start, end) in enumerate(pairwise([*starts, size]), 1):
        head = _head_at(file, start)
        if head and not head.deleted:
            yield (f"{label}:{number}" if len(starts) > 1 else label), head, end


def _heads(file: IO[bytes], size: int) -> Iterator[Head]:
    starts = _from_lines(file)
    boundaries = {*starts, size}
    body_end = 0
    for start in starts:
        if start >= body_end and (head := _head_at(file, start)):
            yield head
            # A sender may have made the length up: believe it only if it ends at a boundary.
            claimed = head.body_start + head.number(b"content-length", 10)
            body_end = claimed if boundaries & {claimed, claimed + 1, claimed + 2} else 0


def _from_lines(file: IO[bytes]) -> list[int]:
    file.seek(0)
    offset = file.seek(_lead_in(file.read(_HEAD)))
    starts, tail = [], b"\n"
    while block := file.read(_BLOCK):
        starts += [offset - len(tail) + line.start() + 1 for line in re.finditer(b"\nFrom ", tail + block)]
        offset, tail = offset + len(block), block[-len(b"From ") :]
    return starts


def _lead_in(start: bytes) -> int:
    match = _LEAD_IN.match(start)
    return match.end() if match else 0


def _head_at(file: IO[bytes], start: int) -> Head | None:
    file.seek(start)
    data = file.read(_HEAD)
    if not (separator := _SEPARATOR.match(data)):
        return None
    if not (blank := _BLANK_LINE.search(data)):
        data += file.read(7 * _HEAD)
        blank = _BLANK_LINE.search(data)
    headers_end, body_start = blank.span() if blank else (len(data), len(data))
    headers = data[separator.end() - 1 : headers_end].partition(b"\nFrom ")[0]
    fields = {name.lower(): value for name, value in reversed(_BOOKKEEPING.findall(headers))}
    return Head(start, separator[0], headers, start + body_start, fields)


def _digest(head: Head) -> bytes:
    return hashlib.blake2b(_BOOKKEEPING.sub(b"", head.headers).rstrip(), digest_size=10).digest()


def _key(digest: bytes, head: Head, end: int) -> str:
    return f"{digest.hex()}:{end - head.body_start}"


def _message(file: IO[bytes], head: Head, end: int) -> bytes:
    start = file.seek(head.start + len(head.separator))
    raw = _QUOTED_FROM.sub(rb"\n\1", file.read(end - start))
    # The blank line before the next separator belongs to the mbox.
    return raw[:-2] if raw.endswith(b"\n\r\n") else raw[:-1] if raw.endswith(b"\n\n") else raw
