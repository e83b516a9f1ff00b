"""A `map` that uses every core."""

import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import BinaryIO, NoReturn, TypeVar

from mailfilter.errors import Failure

Item = TypeVar("Item")
Result = TypeVar("Result")
Work = Callable[[list[Item]], Iterable[Result]]

_CHUNK = 32  # a chunk's results should fit in a pipe, so that a child can work ahead
_WORTH_FORKING = 100


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Results come lazily and in order. The work is forked, so only results need to be picklable."""
    return map_chunks(lambda chunk: map(function, chunk), items)


def map_chunks(function: Work[Item, Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same, for a function that takes a few items at a time."""
    listed = list(items)
    chunks = [listed[start : start + _CHUNK] for start in range(0, len(listed), _CHUNK)]
    workers = min(cores(), 1 + len(listed) // _WORTH_FORKING)
    with ExitStack() as children:
        pipes = [_fork(function, chunks[turn::workers], children) for turn in range(1, workers)]
        for number, chunk in enumerate(chunks):
            turn = number % workers
            yield from _receive(pipes[turn - 1]) if turn else function(chunk)


def _fork(function: Work[Item, Result], chunks: Sequence[list[Item]], children: ExitStack) -> BinaryIO:
    reading, writing = os.pipe()
    pid = os.fork()
    if pid == 0:
        os.close(reading)
        _work(function, chunks, os.fdopen(writing, "wb"))
    os.close(writing)
    children.callback(os.waitpid, pid, 0)
    children.callback(os.kill, pid, signal.SIGKILL)
    return children.enter_context(os.fdopen(reading, "rb"))


def _work(function: Work[Item, Result], chunks: Sequence[list[Item]], pipe: BinaryIO) -> NoReturn:
    try:
        for chunk in chunks:
            try:
                pipe.write(pickle.dumps(list(function(chunk))))
            except Exception as error:
                pipe.write(pickle.dumps(error))
            pipe.flush()
    finally:
        os._exit(0)  # the parent's buffers and database connections are not the child's to close


def _receive(pipe: BinaryIO) -> list[Result]:
    try:
        results: list[Result] | Exception = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        raise Failure("a worker process died, perhaps for lack of memory; run the command again") from None
    if isinstance(results, Exception):
        raise results
    return results
