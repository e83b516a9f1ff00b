"""Weights for the pairs of feature and label that matter, in compressed rows: one row a feature.

A row takes 10 bytes and a cell 4. The arrays may be read-only maps, so every change makes new ones.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mailfilter.models.inputs import Inputs
from mailfilter.models.loglinear import Floats

Indices = NDArray[np.intp]

MAX_ROWS = 60_000
MAX_CELLS = 200_000
_SLACK = 1.1  # so that pruning is rare
_MOST_SEEN = np.iinfo(np.uint16).max


class SparseWeights(NamedTuple):
    keys: NDArray[np.uint32]  # sorted
    seen: NDArray[np.uint16]  # in how many lessons
    starts: NDArray[np.int32]  # row r owns the cells from starts[r] up to starts[r + 1]
    columns: NDArray[np.uint16]
    values: NDArray[np.float16]

    @classmethod
    def empty(cls) -> Self:
        return cls.from_dense(np.zeros(0, np.uint32), np.zeros(0, np.intp), np.zeros((0, 0)))

    @classmethod
    def from_dense(cls, keys: NDArray[np.uint32], seen: Indices, dense: Floats) -> Self:
        rows, columns = dense.nonzero()
        return cls(
            keys,
            seen.clip(max=_MOST_SEEN).astype(np.uint16),
            rows.searchsorted(np.arange(len(keys) + 1)).astype(np.int32),
            columns.astype(np.uint16),
            dense[rows, columns].astype(np.float16),
        )

    def find(self, inputs: Inputs) -> tuple[Indices, Floats]:
        """The rows of the features that have one, and their amounts."""
        rows, known = self._search(inputs.keys)
        return rows[known], inputs.amounts[known]

    def scores(self, rows: Indices, amounts: Floats, width: int) -> Floats:
        cells, sizes = self._cells(rows)
        products = self.values.take(cells) * amounts.repeat(sizes)
        return np.bincount(self.columns.take(cells), products, width).astype(np.float64, copy=False)

    def lack(self, rows: Indices, column: int) -> NDArray[np.bool_]:
        """Which of the rows have no cell in that column."""
        cells, sizes = self._cells(rows)
        lacking = np.ones(len(rows), bool)
        lacking[np.arange(len(rows)).repeat(sizes)[self.columns[cells] == column]] = False
        return lacking

    def with_seen(self, keys: NDArray[np.uint32]) -> Self:
        """Counts a lesson's features, giving each new one an empty row."""
        rows, known = self._search(keys)
        seen = self.seen.copy()
        seen[rows[known]] = seen[rows[known]].clip(max=_MOST_SEEN - 1) + 1
        before = rows[~known]
        return self._replace(
            keys=np.insert(self.keys, before, keys[~known]),
            seen=np.insert(seen, before, 1),
            starts=np.insert(self.starts, before, self.starts[before]),
        )

    def without_seen(self, rows: Indices) -> Self:
        """Takes a lesson's count back. Features that only it had go, with their weights."""
        seen = self.seen.copy()
        seen[rows] -= 1
        return self._replace(seen=seen)._only(seen > 0, np.ones(len(self.values), bool))

    def plus(self, rows: Indices, change: Floats, least: float) -> Self:
        """Adds `change` (rows x every column). A change under `least` is not worth a new cell."""
        cells, sizes = self._cells(rows)
        held = np.arange(len(rows)).repeat(sizes), self.columns[cells]
        values = self.values.copy()
        values[cells] += change[held]

        is_new = np.abs(change) >= least
        is_new[held] = False
        new_rows, new_columns = is_new.nonzero()
        before = self.starts[rows[new_rows]]
        growth = np.bincount(rows[new_rows] + 1, minlength=len(self.starts)).cumsum(dtype=np.int32)
        return self._replace(
            starts=self.starts + growth,
            columns=np.insert(self.columns, before, new_columns),
            values=np.insert(values, before, change[is_new]),
        )

    def bounded(self) -> Self:
        """Once it has outgrown its bounds, keeps the weights that are largest and most often used."""
        if len(self.keys) <= MAX_ROWS * _SLACK and len(self.values) <= MAX_CELLS * _SLACK:
            return self
        row_of_cell = self._row_of_cell()
        worth = np.abs(self.values) * np.sqrt(self.seen, dtype=np.float32)[row_of_cell]
        rows = largest(np.bincount(row_of_cell, worth, len(self.keys)).astype(float), MAX_ROWS)
        return self._only(rows, largest(worth * rows[row_of_cell], MAX_CELLS))

    def _only(self, rows: NDArray[np.bool_], cells: NDArray[np.bool_]) -> Self:
        row_of_cell = self._row_of_cell()
        cells = cells & rows[row_of_cell]
        sizes = np.bincount(row_of_cell[cells], minlength=len(rows))[rows]
        starts = np.append(0, sizes).cumsum(dtype=np.int32)
        return type(self)(self.keys[rows], self.seen[rows], starts, self.columns[cells], self.values[cells])

    def _search(self, keys: NDArray[np.uint32]) -> tuple[Indices, NDArray[np.bool_]]:
        rows = self.keys.searchsorted(keys)
        return rows, self.keys.take(rows, mode="clip") == keys if len(self.keys) else rows < 0

    def _cells(self, rows: Indices) -> tuple[Indices, Indices]:
        """The cells of these rows, and how many each has."""
        ends = self.starts.take(rows + 1)
        sizes = (ends - self.starts.take(rows)).astype(np.intp)
        cells = (ends - sizes.cumsum()).repeat(sizes)
        cells += np.arange(len(cells))
        return cells, sizes

    def _row_of_cell(self) -> Indices:
        return np.arange(len(self.keys)).repeat(np.diff(self.starts))


def largest(worth: Floats, count: int) -> NDArray[np.bool_]:
    """Marks the `count` largest of the positive values; of equal ones, the first."""
    flat = worth.reshape(-1)
    positive = np.flatnonzero(flat > 0)
    marks = np.zeros(len(flat), bool)
    marks[positive[np.argsort(-flat[positive], kind="stable")[:count]]] = True
    return marks.reshape(worth.shape)
