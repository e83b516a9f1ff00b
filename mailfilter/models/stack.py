"""Several vectors end to end, so that one array operation serves them all.

NumPy takes longer to start an operation than to run it on one message's keys. No vector's results
depend on the others, down to the last bit.
"""

from collections.abc import Sequence

import numpy as np

from mailfilter.features.groups import GROUP_COUNT, GROUP_SHIFT, Vector
from mailfilter.models.loglinear import Floats

STACKED = 16  # the arrays of more vectors would not fit in the CPU's cache


class Stack:
    def __init__(self, vectors: Sequence[Vector]) -> None:
        self.keys = np.concatenate([vector.keys for vector in vectors])
        # A vector is sorted by group, so each of its groups is one run of keys.
        numbers = np.arange(len(vectors) * GROUP_COUNT + 1, dtype=np.uint32)
        first_runs = numbers[:-1:GROUP_COUNT].repeat([len(vector.keys) for vector in vectors])
        self._bounds = (first_runs + (self.keys >> GROUP_SHIFT)).searchsorted(numbers)
        self._sizes = self._bounds[1:] - self._bounds[:-1]
        self._filled = self._sizes.nonzero()[0]
        self._filled_starts = self._bounds.take(self._filled)

    def bounds(self) -> list[list[int]]:
        """For each vector, where each of its groups starts, and then where it ends."""
        bounds = self._bounds.tolist()
        return [bounds[first : first + GROUP_COUNT + 1] for first in range(0, len(self._sizes), GROUP_COUNT)]

    def sums(self, values: Floats) -> Floats:
        """From a value for each key, a table of sums by vector and group."""
        sums = np.zeros(len(self._sizes), np.float32)
        sums[self._filled] = np.add.reduceat(values, self._filled_starts)
        return sums.reshape(-1, GROUP_COUNT)

    def spread(self, table: Floats) -> Floats:
        """From a table by vector and group, the value for each key."""
        return table.repeat(self._sizes)
