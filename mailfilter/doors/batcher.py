"""Gathers the messages that arrive at about the same time, since they are quicker to analyse together.

A message that is alone does not wait, and none waits for more than a few milliseconds.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_LONGEST_WAIT_SECONDS = 0.004


class Batcher(Generic[Item, Result]):
    def __init__(self, work: Callable[[list[Item]], Sequence[Result]], expected: Callable[[], int]) -> None:
        """`expected` says how many items are worth waiting for just now. `work` gives a result for each."""
        self._work, self._expected = work, expected
        self._waiting: dict[asyncio.Future[Result], Item] = {}
        self._timer: asyncio.Handle | None = None

    def submit(self, item: Item) -> asyncio.Future[Result]:
        loop = asyncio.get_running_loop()
        future: asyncio.Future[Result] = loop.create_future()
        self._waiting[future] = item
        if len(self._waiting) >= self._expected():
            self._run()
        elif self._timer is None:
            self._timer = loop.call_later(_LONGEST_WAIT_SECONDS, self._run)
        return future

    def _run(self) -> None:
        if self._timer:
            self._timer.cancel()
        batch = {future: item for future, item in self._waiting.items() if not future.cancelled()}
        self._waiting, self._timer = {}, None
        try:
            results = self._work(list(batch.values()))
        except Exception as error:
            for future in batch:
                future.set_exception(error)
        else:
            for future, result in zip(batch, results, strict=True):
                future.set_result(result)
