"""A time limit that is cheap to start again, as setting a timer for every command is not."""

import asyncio
import math
from collections.abc import Callable


class Patience:
    def __init__(self, loop: asyncio.AbstractEventLoop, seconds: float, run_out: Callable[[], None]) -> None:
        self._loop, self._seconds = loop, seconds
        self._run_out: Callable[[], None] | None = run_out
        self._deadline = math.inf
        self._timer: asyncio.TimerHandle | None = None

    def start(self) -> None:
        """Unless it is running already."""
        if self._deadline == math.inf:
            self._deadline = self._loop.time() + self._seconds
            if self._timer is None:
                self._check()

    def reset(self) -> None:
        self._deadline = math.inf

    def cancel(self) -> None:
        """For good."""
        self._run_out = None
        if self._timer:
            self._timer.cancel()

    def _check(self) -> None:
        self._timer = None
        if self._run_out is None or self._deadline == math.inf:
            return
        if (remaining := self._deadline - self._loop.time()) > 0:
            self._timer = self._loop.call_later(remaining, self._check)
        else:
            self._run_out()
