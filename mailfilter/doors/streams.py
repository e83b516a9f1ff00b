"""What the milter, spamd and control doors do alike with their connections."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path

from mailfilter.doors.spool import CHUNK_BYTES, Spool
from mailfilter.errors import Failure

# The client has gone, is too slow, or sent a line without end. It still has its message.
HUNG_UP = (asyncio.IncompleteReadError, asyncio.LimitOverrunError, ConnectionError, TimeoutError)


async def send(writer: asyncio.StreamWriter, data: bytes) -> None:
    if writer.is_closing():  # uvloop would raise RuntimeError
        raise ConnectionResetError
    writer.write(data)
    await writer.drain()


@contextmanager
def spool_in(folder: Path) -> Iterator[Spool]:
    """A spool whose full disk is a Failure, told apart from the connection's own errors."""
    try:
        with Spool(folder) as spool:
            yield spool
    except HUNG_UP:
        raise
    except OSError as error:
        raise Failure(f"cannot keep the message in {folder}: {error.strerror}") from None


async def read_chunks(reader: asyncio.StreamReader, size: int | None = None) -> AsyncIterator[bytes]:
    """Exactly `size` bytes, or else all until the client closes its side."""
    if size is None:
        while chunk := await reader.read(CHUNK_BYTES):
            yield chunk
        return
    for left in range(size, 0, -CHUNK_BYTES):
        yield await reader.readexactly(min(left, CHUNK_BYTES))
