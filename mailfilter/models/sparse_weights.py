"""Weights for the pairs of feature and label that matter, stored by feature (compressed rows).

The arrays may be read-only maps: every change makes new ones.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mailfilter.models.loglinear import Floats

Rows = NDArray[np.intp]


class SparseWeights(NamedTuple):
    starts: NDArray[np.int32]  # row r owns the cells from starts[r] up to starts[r + 1]
    columns: NDArray[np.uint16]
    values: NDArray[np.float32]

    @classmethod
    def from_dense(cls, dense: Floats) -> Self:
        rows, columns = np.nonzero(dense)
        starts = np.searchsorted(rows, np.arange(len(dense) + 1)).astype(np.int32)
        return cls(starts, columns.astype(np.uint16), dense[rows, columns].astype(np.float32))

    def scores(self, rows: Rows, amounts: Floats, width: int) -> Floats:
        """The sum of these rows, each multiplied by its amount."""
        cells, sizes = self._cells(rows)
        products = self.values.take(cells) * amounts.repeat(sizes)
        return np.bincount(self.columns.take(cells), products, width).astype(np.float64, copy=False)

    def with_empty_rows(self, before: Rows) -> Self:
        return self._replace(starts=np.insert(self.starts, before, self.starts[before]))

    def plus(self, rows: Rows, change: Floats, least: float) -> Self:
        """Adds `change` (rows x every column). A change under `least` is not worth a new cell."""
        cells, sizes = self._cells(rows)
        held = np.arange(len(rows)).repeat(sizes), self.columns[cells]
        values = self.values.copy()
        values[cells] += change[held]

        is_new = np.abs(change) >= least
        is_new[held] = False
        new_rows, new_columns = np.nonzero(is_new)
        places = self.starts[rows[new_rows]]
        growth = np.bincount(rows[new_rows] + 1, minlength=len(self.starts)).cumsum(dtype=np.int32)
        return type(self)(
            self.starts + growth,
            np.insert(self.columns, places, new_columns),
            np.insert(values, places, change[is_new]),
        )

    def _cells(self, rows: Rows) -> tuple[Rows, Rows]:
        firsts = self.starts.take(rows)
        sizes = (self.starts.take(rows + 1) - firsts).astype(np.intp)
        cells = (firsts - sizes.cumsum() + sizes).repeat(sizes)
        cells += np.arange(len(cells))
        return cells, sizes
