"""A message on its way through: in memory while it is small, and then in a nameless file.

So memory does not grow with the size of mail, and nothing is left behind by a crash.
"""

import asyncio
import os
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Self

CHUNK_BYTES = 128 * 1024

_large_mails_turn = asyncio.Lock()


async def give_way() -> None:
    """Await it between the chunks of large mail. However many there are, they then share one turn in
    each round of the event loop, and small mail keeps moving."""
    async with _large_mails_turn:
        await asyncio.sleep(0)


class Spool:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._memory = b""
        self._file: IO[bytes] | None = None
        self._size = 0
        self._file_lock = threading.Lock()  # a Maildir's thread may be reading when the client hangs up

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            with self._file_lock:
                self._file.close()

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, span: slice) -> bytes:
        if not self._file:
            return self._memory[span]
        start, stop, _ = span.indices(self._size)
        with self._file_lock:
            return os.pread(self._file.fileno(), stop - start, start)

    def chunks(self, start: int = 0) -> Iterator[bytes]:
        for offset in range(start, self._size, CHUNK_BYTES):
            yield self[offset : offset + CHUNK_BYTES]

    def write(self, data: bytes) -> None:
        self._size += len(data)
        if self._size <= CHUNK_BYTES:
            self._memory += data
            return
        if not self._file:
            self._file = tempfile.TemporaryFile(dir=self._folder, buffering=0)  # noqa: SIM115 (see __exit__)
            data, self._memory = self._memory + data, b""
        while data:  # a disk that is filling up takes a part first, and raises the next time
            data = data[self._file.write(data) :]
