"""A source is one message that can be read later, in any process.

Compression is undone as it is read, and nothing larger than LARGEST is held in memory.
"""

import io
import os
import stat
from typing import IO, NamedTuple, Protocol

from mailfilter.errors import Failure

LARGEST = 256 << 20


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def read(self) -> bytes:
        """The message's bytes. Raises OSError or Failure when they cannot be had."""


class File(NamedTuple):
    name: str

    def read(self) -> bytes:
        # A pipe that someone left in a Maildir must not block a scan.
        with io.FileIO(self.name, opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
            status = os.fstat(file.fileno())
            if status.st_size > LARGEST:
                raise too_large()
            return decompress(file.readall() if stat.S_ISREG(status.st_mode) else read_bounded(file))


class Held(NamedTuple):
    name: str
    raw: bytes

    def read(self) -> bytes:
        return self.raw


class Unreadable(NamedTuple):
    """Keeps a failure in its place in the order, for whoever reads the messages to report."""

    name: str
    error: OSError | Failure

    def read(self) -> bytes:
        raise self.error


def read_message(source: Source) -> bytes:
    """For learning, where an empty file is a mistake rather than an example."""
    raw = source.read()
    if not raw or raw.isspace():
        raise Failure("it is empty", os.EX_DATAERR)
    return raw


def too_large() -> Failure:
    return Failure(
        f"larger than {LARGEST >> 20} MB; split it, or give it as a plain mbox file", os.EX_DATAERR
    )


def read_bounded(stream: IO[bytes] | io.BufferedIOBase) -> bytes:
    held = io.BytesIO()
    while block := stream.read(1 << 20):
        held.write(block)
        if held.tell() > LARGEST:
            raise too_large()
    return held.getvalue()


def _gzip(raw: bytes) -> bytes:
    import gzip

    return read_bounded(gzip.open(io.BytesIO(raw)))


def _bzip2(raw: bytes) -> bytes:
    import bz2

    return read_bounded(bz2.open(io.BytesIO(raw)))


def _xz(raw: bytes) -> bytes:
    import lzma

    return read_bounded(lzma.open(io.BytesIO(raw)))


def _zstd(raw: bytes) -> bytes:
    import zstandard

    plain = read_bounded(zstandard.ZstdDecompressor().stream_reader(raw, read_across_frames=True))
    # That reader can be bounded, but takes a file that is cut short for a whole one.
    check = zstandard.ZstdDecompressor().decompressobj()
    check.decompress(raw)
    if not check.eof:
        raise EOFError("it is cut short")
    return plain


# Dovecot compresses a file without renaming it, so only the first bytes tell.
_DECOMPRESSORS = {
    b"\x1f\x8b\x08": _gzip,
    b"\xfd7zXZ\x00": _xz,
    b"\x28\xb5\x2f\xfd": _zstd,
    **{b"BZh%d1AY&SY" % level: _bzip2 for level in range(1, 10)},
}
COMPRESSED = tuple(_DECOMPRESSORS)


def decompress(raw: bytes) -> bytes:
    if not raw.startswith(COMPRESSED):
        return raw
    try:
        return _DECOMPRESSORS[next(filter(raw.startswith, COMPRESSED))](raw)
    except Failure:
        raise
    except Exception as error:  # the four libraries have no narrower class in common
        raise Failure(f"damaged compressed file ({error})", os.EX_DATAERR) from error
