"""A sparse log-linear classifier of messages: what folder routing and tag suggestions share."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mailfilter.features.groups import GROUP_COUNT, Vector
from mailfilter.models import loglinear
from mailfilter.models.loglinear import Floats, Penalty
from mailfilter.models.sparse_weights import SparseWeights

Arrays = Mapping[str, NDArray[Any]]


def _amounts(vector: Vector) -> Floats:
    amounts = 1 + np.log(vector.counts, dtype=np.float32)
    groups = vector.groups
    return amounts / np.sqrt(np.bincount(groups, amounts**2, GROUP_COUNT))[groups] / 2


@dataclass
class Classifier:
    exclusive: bool
    lessons: dict[str, int]  # by label, in the order of the weights' columns
    keys: NDArray[np.uint32]
    weights: SparseWeights

    @classmethod
    def empty(cls, *, exclusive: bool) -> Self:
        return cls(exclusive, {}, np.zeros(0, np.uint32), SparseWeights.from_dense(np.zeros((0, 0))))

    @classmethod
    def fit(cls, vectors: Sequence[Vector], labels: Sequence[Collection[str]], *, exclusive: bool) -> Self:
        from scipy.sparse import csr_array

        names = sorted({name for some in labels for name in some})
        if not names:
            return cls.empty(exclusive=exclusive)
        targets = np.array([[name in some for name in names] for some in labels])
        keys, columns = np.unique(np.concatenate([vector.keys for vector in vectors]), return_inverse=True)
        starts = np.cumsum([0, *(len(vector.keys) for vector in vectors)])
        amounts = np.concatenate([_amounts(vector) for vector in vectors])
        examples = csr_array((amounts, columns, starts), (len(vectors), len(keys)))
        support = examples.T @ targets.astype(np.float32) > 0
        dense = loglinear.fit(examples, targets, Penalty(l2=0.03), exclusive=exclusive, support=support)
        lessons = dict(zip(names, targets.sum(axis=0).tolist(), strict=True))
        return cls(exclusive, lessons, keys, SparseWeights.from_dense(dense))

    def scores(self, vector: Vector) -> Floats:
        if not len(self.keys):
            return np.zeros(len(self.lessons))
        rows = self.keys.searchsorted(vector.keys)
        known = self.keys.take(rows, mode="clip") == vector.keys
        return self.weights.scores(rows[known], _amounts(vector)[known], len(self.lessons))

    def learn(self, vector: Vector, labels: Collection[str], count: int = 1) -> None:
        for label in labels:
            self.lessons[label] = max(self.lessons.get(label, 0) + count, 0)
        if not self.lessons:
            return
        new = np.setdiff1d(vector.keys, self.keys, assume_unique=True)
        places = self.keys.searchsorted(new)
        self.keys, self.weights = np.insert(self.keys, places, new), self.weights.with_empty_rows(places)
        targets = np.array([name in labels for name in self.lessons])
        step = loglinear.step if count > 0 else loglinear.step_back
        move = step(self.scores(vector), targets, 50, exclusive=self.exclusive)
        amounts = _amounts(vector)
        change = np.outer(amounts / (amounts @ amounts), move)
        self.weights = self.weights.plus(self.keys.searchsorted(vector.keys), change, 0.01)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        lessons = np.frombuffer(json.dumps(self.lessons).encode(), np.uint8)
        return {"lessons": lessons, "keys": self.keys, **self.weights._asdict()}

    @classmethod
    def from_arrays(cls, arrays: Arrays, *, exclusive: bool) -> Self:
        weights = SparseWeights(*(arrays[name] for name in SparseWeights._fields))
        return cls(exclusive, json.loads(arrays["lessons"].tobytes()), arrays["keys"], weights)
