"""Finds the messages of an mbox without holding the file in memory.

Writers disagree on quoting, so a line separates messages only if it looks like a
real "From " line and no Content-Length reaches past it.
Messages that a client has deleted, but not yet compacted away, are left out.
"""

import codecs
import io
import os
import re
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from mailfilter.errors import Failure
from mailfilter.mailboxes.folders import Entry, tags_among
from mailfilter.mailboxes.mbox_head import Head, delivery_time, head_at, is_separator
from mailfilter.mailboxes.sources import COMPRESSED, LARGEST, File, Held, Source, too_large

_BLOCK = 1 << 20
_TICK, _COARSE_TICK = 0.02, 2
_LEAD_IN = re.compile(rb"(?:%s)?[\r\n]*" % codecs.BOM_UTF8)
_QUOTED_FROM = re.compile(rb"\n>(>*From )")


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
            head = head_at(file, self.start)
            if head is None or head.digest != self.head_digest:
                raise Failure("the mbox changed while it was being read; try again", os.EX_TEMPFAIL)
            return _message(file, head, self.end)


class Mbox(NamedTuple):
    path: Path

    def stamp(self) -> str:
        status = self.path.stat()
        # A second change in the same tick of the file system's clock would leave no trace.
        if abs(time.time() - status.st_ctime) < (_TICK if status.st_ctime_ns % 10**9 else _COARSE_TICK):
            return ""
        return f"{status.st_ino}:{status.st_size}:{status.st_ctime_ns}"

    def entries(self) -> Iterator[Entry]:
        path = str(self.path)
        with self.path.open("rb") as file:
            if (start := file.peek()).startswith(COMPRESSED) or _ends_lines_with_cr(start):
                yield from entries_in(path, File(path).read())
                return
            for name, head, end in _split(path, file):
                yield _entry(Span(name, path, head.start, end, head.digest), head, end)


def is_mbox(start: bytes) -> bool:
    """Whether data that starts like this is an mbox."""
    if b"From " not in start[:64]:
        return False
    start = start[_lead_in(start) : 1024]
    return is_separator(start.replace(b"\r", b"\n") if _ends_lines_with_cr(start) else start)


def entries_in(label: str, raw: bytes) -> Iterator[Entry]:
    stream = io.BytesIO(raw.replace(b"\r", b"\n") if _ends_lines_with_cr(raw) else raw)
    for name, head, end in _split(label, stream):
        yield _entry(Held(name, _message(stream, head, end)), head, end)


def _ends_lines_with_cr(start: bytes) -> bool:
    """As the mail programs of classic Mac OS did."""
    return b"\r" in start[:1024] and b"\n" not in start[:1024]


def _entry(source: Source, head: Head, end: int) -> Entry:
    key = f"{head.digest.hex()}:{end - head.body_start}"  # outlasts compaction
    return Entry(key, head.seen, tags_among(head.keywords), partial(delivery_time, head.separator), source)


def _split(label: str, file: IO[bytes]) -> Iterator[tuple[str, Head, int]]:
    """Each live message's name, head and end. The only message of a file goes by the file's name."""
    size = file.seek(0, os.SEEK_END)
    heads = list(_heads(file, size))
    ends = [*(head.start for head in heads), size][1:]
    for number, (head, end) in enumerate(zip(heads, ends, strict=True), 1):
        if not head.deleted:
            yield (f"{label}:{number}" if len(heads) > 1 else label), head, end


def _heads(file: IO[bytes], size: int) -> Iterator[Head]:
    starts = _from_lines(file)
    boundaries = {*starts, size}
    body_end = 0
    for start in starts:
        if start >= body_end and (head := head_at(file, start)):
            yield head
            # A sender may have made the length up: believe it only if it ends at a boundary.
            claimed = head.body_start + head.content_length
            body_end = claimed if boundaries & {claimed, claimed + 1, claimed + 2} else 0


def _from_lines(file: IO[bytes]) -> list[int]:
    file.seek(0)
    offset = file.seek(_lead_in(file.read(64)))
    starts, tail = [], b"\n"
    while block := file.read(_BLOCK):
        starts += [offset - len(tail) + line.start() + 1 for line in re.finditer(b"\nFrom ", tail + block)]
        offset, tail = offset + len(block), block[-len(b"From ") :]
    return starts


def _lead_in(start: bytes) -> int:
    match = _LEAD_IN.match(start)
    return match.end() if match else 0


def _message(file: IO[bytes], head: Head, end: int) -> bytes:
    start = file.seek(head.start + len(head.separator))
    raw = _QUOTED_FROM.sub(rb"\n\1", file.read(end - start))
    # The blank line before the next separator belongs to the mbox.
    return raw[:-2] if raw.endswith(b"\n\r\n") else raw[:-1] if raw.endswith(b"\n\n") else raw
