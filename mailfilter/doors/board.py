"""What the workers and their supervisor tell each other, in memory shared across the fork.

Every cell has one writer at a time, so nothing is locked: a worker writes its own seat, and the
supervisor writes the suspects, and the seat of a worker that has ended.
"""

import mmap
import time

from mailfilter.engine.engine import BATCH

_MAX_SUSPECTS = 4096
_KEY_BYTES = 4


class Board:
    def __init__(self, seats: int) -> None:
        self.seats = seats
        self._connections = _shared_integers(seats)
        self._keys = _shared_integers(seats * BATCH)
        self._key_counts = _shared_integers(seats)
        self._deadlines = _shared_integers(seats)  # monotonic nanoseconds; 0 between analyses
        self._suspects = mmap.mmap(-1, _MAX_SUSPECTS * _KEY_BYTES)  # a ring
        self._suspect_count = _shared_integers(1)

    def connections(self) -> int:
        return sum(self._connections)

    def count_connection(self, seat: int, change: int) -> None:
        self._connections[seat] += change

    def begin_analysis(self, seat: int, keys: list[int], seconds: float) -> None:
        for cell, key in enumerate(keys, seat * BATCH):
            self._keys[cell] = key
        self._key_counts[seat] = len(keys)
        self._deadlines[seat] = time.monotonic_ns() + int(seconds * 1e9)

    def end_analysis(self, seat: int) -> None:
        self._deadlines[seat] = 0

    def seconds_overdue(self, seat: int) -> float:
        deadline = self._deadlines[seat]
        return max(0, time.monotonic_ns() - deadline) / 1e9 if deadline else 0

    def suspects(self, key: int) -> bool:
        """Has a worker died on a message with this key? Rarely, yes by mistake."""
        return self._suspects.find(key.to_bytes(_KEY_BYTES), 0, self._suspect_count[0] * _KEY_BYTES) >= 0

    def vacate(self, seat: int) -> bool:
        """Clear an ended worker's seat. True if it died in an analysis, whose mail is now suspect."""
        in_analysis = self._deadlines[seat] != 0
        for key in self._keys[seat * BATCH :][: self._key_counts[seat]] if in_analysis else ():
            start = self._suspect_count[0] % _MAX_SUSPECTS * _KEY_BYTES
            self._suspects[start : start + _KEY_BYTES] = key.to_bytes(_KEY_BYTES)
            self._suspect_count[0] += 1
        self._connections[seat] = self._deadlines[seat] = 0
        return in_analysis


def _shared_integers(count: int) -> "memoryview[int]":
    return memoryview(mmap.mmap(-1, count * 8)).cast("q")
