"""A source is one message that can be read later, in any process.

Compression is undone as it is read, and nothing larger than LARGEST is held in memory.
"""

import io
import os
from collections.abc import Callable
from typing import IO, NamedTuple, Protocol, cast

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
        with io.FileIO(self.name) as file:
            if os.fstat(file.fileno()).st_size > LARGEST:
                raise too_large()
            return decompress(file.readall())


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


def read_bounded(stream: IO[bytes]) -> bytes:
    held = io.BytesIO()
    while block := stream.read(1 << 20):
        held.write(block)
        if held.tell() > LARGEST:
            raise too_large()
    return held.getvalue()


def _gzip(stream: IO[bytes]) -> object:
    import gzip

    return gzip.open(stream)


def _bzip2(stream: IO[bytes]) -> object:
    import bz2

    return bz2.open(stream)


def _xz(stream: IO[bytes]) -> object:
    import lzma

    return lzma.open(stream)


def _zstd(stream: IO[bytes]) -> object:
    import zstandard

    return zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)


# Dovecot compresses a file without renaming it, so only the first bytes tell.
_OPENERS: dict[bytes, Callable[[IO[bytes]], object]] = {
    b"\x1f\x8b\x08": _gzip,
    b"\xfd7zXZ\x00": _xz,
    b"\x28\xb5\x2f\xfd": _zstd,
    **{b"BZh%d1AY&SY" % level: _bzip2 for level in range(1, 10)},
}
COMPRESSED = tuple(_OPENERS)


def decompress(raw: bytes) -> bytes:
    if not raw.startswith(COMPRESSED):
        return raw
    opener = next(opener for magic, opener in _OPENERS.items() if raw.startswith(magic))
    try:
        return read_bounded(cast("IO[bytes]", opener(io.BytesIO(raw))))
    except Failure:
        raise
    except Exception as error:  # the four libraries have no narrower class in common
        raise Failure(f"damaged compressed file ({error})", os.EX_DATAERR) from error
