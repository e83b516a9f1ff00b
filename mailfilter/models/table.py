"""A table with a row for every feature, of bounded size: features are hashed onto a fixed number of slots.

It is either dense (every slot has a row, so look-up is one step) or sparse (only the slots in use,
sorted). Both forms give the same answers. Arrays may be read-only maps; they are copied on first write.
"""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

SLOTS = 1 << 22
ROW = np.dtype([("ham", "<u2"), ("spam", "<u2"), ("weight", "<f4")])

_WORTH_DENSE = SLOTS // 64

Slots = NDArray[np.uint32]
Rows = NDArray[np.void]


def slots_of(keys: NDArray[np.uint32]) -> Slots:
    return keys & np.uint32(SLOTS - 1)


class Table:
    def __init__(self, cells: NDArray[np.uint64], slots: Slots | None = None) -> None:
        # A row is moved as one 64-bit cell, which NumPy does many times faster than a record.
        self._cells = cells
        self._slots = slots

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros(0, np.uint64), np.zeros(0, np.uint32))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["cells"], arrays.get("slots"))

    def to_arrays(self, compact: bool) -> dict[str, NDArray[Any]]:
        used = len(self._slots) if self._slots is not None else np.count_nonzero(self._cells)
        if not compact and used >= _WORTH_DENSE:
            return {"cells": self._dense()}
        if self._slots is not None:
            return {"cells": self._cells, "slots": self._slots}
        slots = np.flatnonzero(self._cells != 0)
        return {"cells": self._cells[slots], "slots": slots.astype(np.uint32)}

    def read(self, slots: Slots) -> Rows:
        if self._slots is None:
            return self._cells.take(slots).view(ROW)
        if not len(self._slots):
            return np.zeros(len(slots), ROW)
        places = self._slots.searchsorted(slots)
        found = self._slots.take(places, mode="clip") == slots
        return np.where(found, self._cells.take(places, mode="clip"), 0).view(ROW)

    def write(self, slots: Slots, rows: Rows) -> None:
        """Of rows for the same slot, the last is kept."""
        self._cells, self._slots = np.require(self._dense(), requirements="W"), None
        self._cells[slots] = rows.view(np.uint64)

    def _dense(self) -> NDArray[np.uint64]:
        if self._slots is None:
            return self._cells
        cells = np.zeros(SLOTS, np.uint64)
        cells[self._slots] = self._cells
        return cells
