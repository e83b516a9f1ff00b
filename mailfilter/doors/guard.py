"""Runs an analysis so that no message can stop the service or be held back for ever.

Ordinary mail is analysed in the worker itself, a batch at a time, under an alarm, with its keys on the
board. If native code crashes or hangs there, the worker is replaced and the keys become suspects. When
the clients try again, each is analysed in a process of its own, where a crash only makes it `unsure`.
Large mail goes the same way, so that it takes neither the worker's time nor its memory.
"""

import asyncio
import os
import pickle
import signal
import stat
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn, Protocol

from mailfilter.assessment import Assessment
from mailfilter.doors.batcher import Batcher
from mailfilter.doors.board import Board
from mailfilter.engine.engine import BATCH, Engine, Mail
from mailfilter.message.stamp import header_length, stamp

LARGE_BYTES = 1024 * 1024
_KEYED_BYTES = 4096
_OVERRUN = "analysis took too long"


class Raw(Protocol):
    """A message's bytes, which need not be in memory."""

    def __len__(self) -> int: ...
    def __getitem__(self, span: slice, /) -> bytes: ...


class _Overrun(BaseException):
    """Not an Exception, so that no handler inside the analysis can swallow it."""


class Guard:
    """Belongs to a process's main thread, whose SIGALRM it takes."""

    def __init__(
        self, engine: Engine, board: Board, seat: int, seconds: float, expected: Callable[[], int]
    ) -> None:
        """`expected` says how many messages are on their way."""
        self._engine, self._board, self._seat, self._seconds = engine, board, seat, seconds
        self._batcher = Batcher(self._run_here, lambda: min(expected(), BATCH))
        self._large_turn, self._suspect_turn = asyncio.Lock(), asyncio.Lock()
        signal.signal(signal.SIGALRM, _raise_overrun)

    async def run(self, raw: Raw, owner: str, sender: str | None) -> Assessment:
        if len(raw) <= LARGE_BYTES:
            key = _key_of(data := raw[:])
            if not self._board.suspects(key) and (
                assessment := await self._batcher.submit((key, _arriving(data, owner, sender)))
            ):
                return assessment
        async with self._large_turn if len(raw) > LARGE_BYTES else self._suspect_turn:
            return await run_apart(self._engine, raw, owner, sender, self._seconds)

    def _run_here(self, batch: list[tuple[int, Mail]]) -> Sequence[Assessment | None]:
        """None for each of several messages that overran together, since only one may be at fault."""
        self._board.begin_analysis(self._seat, [key for key, _ in batch], self._seconds)
        try:
            try:
                signal.setitimer(signal.ITIMER_REAL, self._seconds)
                return self._engine.assess_all([mail for _, mail in batch])
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except _Overrun:
            return [Assessment.failed(_OVERRUN)] if len(batch) == 1 else [None] * len(batch)
        finally:
            self._board.end_analysis(self._seat)


async def run_apart(engine: Engine, raw: Raw, owner: str, sender: str | None, seconds: float) -> Assessment:
    def work() -> bytes:
        return pickle.dumps(engine.assess(*_arriving(raw[:], owner, sender)))

    try:
        answer, status = await _in_child(work, seconds)
    except OSError as error:
        return Assessment.failed(f"analysis could not start: {error.strerror}")
    if status == 0:
        assessment: Assessment = pickle.loads(answer)
        return assessment
    return Assessment.failed(_OVERRUN if status == -signal.SIGALRM else "analysis crashed")


def _arriving(data: bytes, owner: str, sender: str | None) -> Mail:
    """Without a sender the engine takes mail for delivered, and would believe forged headers of ours."""
    return Mail(stamp(data, ()) if sender is None else data, owner, sender)


def _key_of(data: bytes) -> int:
    """From the body alone, as a retry may bring other headers. Sharing a key costs only a fork."""
    body = header_length(data)
    return zlib.crc32(data[body : body + _KEYED_BYTES])


def _raise_overrun(*_: object) -> NoReturn:
    raise _Overrun


async def _in_child(work: Callable[[], bytes], seconds: float) -> tuple[bytes, int]:
    """What `work` returns in a forked child, and the child's exit code."""
    read_end, write_end = os.pipe()
    try:
        if (child := os.fork()) == 0:
            _be_child(work, seconds, write_end)
    except OSError:
        os.close(read_end)
        raise
    finally:
        os.close(write_end)
    # Shielded, so that the child is reaped even if the client hangs up meanwhile.
    return await asyncio.shield(asyncio.to_thread(_collect, child, read_end))


def _be_child(work: Callable[[], bytes], seconds: float, write_end: int) -> NoReturn:
    try:
        signal.set_wakeup_fd(-1)  # it leads to the worker's event loop
        signal.signal(signal.SIGALRM, signal.SIG_DFL)  # which ends even native code
        signal.setitimer(signal.ITIMER_REAL, seconds)
        _close_sockets()
        with os.fdopen(write_end, "wb") as output:
            output.write(work())
        os._exit(0)
    finally:
        os._exit(1)


def _close_sockets() -> None:
    """A child's copies would keep the worker's connections and ports open after it has closed them."""
    for descriptor in map(int, os.listdir("/dev/fd")):  # noqa: PTH208
        with suppress(OSError):
            if descriptor > 2 and stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                os.close(descriptor)


def _collect(child: int, read_end: int) -> tuple[bytes, int]:
    with os.fdopen(read_end, "rb") as answer:
        return answer.read(), os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
