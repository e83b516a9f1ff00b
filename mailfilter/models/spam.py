"""The spam model: Naive Bayes counts and log-linear weights over the same features, fused."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mailfilter.features.groups import GROUP_COUNT, Vector
from mailfilter.models import bayes
from mailfilter.models.table import Table, slots_of

MIN_LESSONS = 10


class Score(NamedTuple):
    log_odds: float
    bayes: float
    linear: float
    contributions: NDArray[np.floating]


class SpamModel:
    WINDOW = 20_000

    def __init__(self, table: Table, ham: int, spam: int) -> None:
        self._table, self.ham, self.spam = table, ham, spam

    @classmethod
    def empty(cls) -> Self:
        return cls(Table.empty(), 0, 0)

    @classmethod
    def fit(cls, vectors: Sequence[Vector], is_spam: Sequence[bool]) -> Self:
        model = cls.empty()
        for vector, label in zip(vectors, is_spam, strict=True):
            model.learn(vector, label)
        return model

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        ham, spam = arrays["lessons"].tolist()
        return cls(Table.from_arrays(arrays), ham, spam)

    def to_arrays(self, compact: bool = True) -> dict[str, NDArray[Any]]:
        return {"lessons": np.array([self.ham, self.spam]), **self._table.to_arrays(compact)}

    def learn(self, vector: Vector, is_spam: bool) -> None:
        self._count(vector, is_spam, 1)

    def unlearn(self, vector: Vector, is_spam: bool) -> None:
        self._count(vector, is_spam, -1)

    def _count(self, vector: Vector, is_spam: bool, change: int) -> None:
        slots = slots_of(vector.keys)
        rows = self._table.read(slots)
        rows["spam" if is_spam else "ham"] += np.int64(change).astype(np.uint16)
        self._table.write(slots, rows)
        self.spam += change * is_spam
        self.ham += change * (not is_spam)

    def missing(self) -> str:
        wanted = [
            f"{MIN_LESSONS - n} more {c}"
            for c, n in (("ham", self.ham), ("spam", self.spam))
            if n < MIN_LESSONS
        ]
        return " and ".join(wanted)

    def frequencies(self, keys: NDArray[np.uint32]) -> NDArray[np.integer]:
        rows = self._table.read(slots_of(keys))
        return np.add(rows["ham"], rows["spam"], dtype=np.int32)

    def score(self, vector: Vector, own: Self | None = None) -> Score:
        rows = self._table.read(slots_of(vector.keys))
        ratios = bayes.log_ratios(rows["ham"].astype(float), rows["spam"].astype(float), self.ham, self.spam)
        groups = vector.groups
        parts = ratios / np.maximum(np.bincount(groups, ratios != 0, GROUP_COUNT), 1)[groups]
        total = float(parts.sum())
        return Score(total, total, 0.0, parts)
