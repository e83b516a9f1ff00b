"""What folder routing and tag suggestions share: named labels, their weights, and the cheap update."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from mailfilter.models import loglinear
from mailfilter.models.arrays import Arrays
from mailfilter.models.inputs import Inputs
from mailfilter.models.loglinear import Floats
from mailfilter.models.sparse_weights import Indices, SparseWeights
from mailfilter.models.training import Recipe, fit_weights, lift

MAX_LABELS = 500  # in a fit; those unused for longest have aged out
_LEAST_NEW_WEIGHT = 0.05


@dataclass
class Classifier:
    recipe: Recipe
    names: list[str]  # of the weights' columns
    counts: NDArray[np.int32]  # lessons with each label
    weights: SparseWeights

    @classmethod
    def empty(cls, recipe: Recipe) -> Self:
        return cls(recipe, [], np.zeros(0, np.int32), SparseWeights.empty())

    @classmethod
    def fit(
        cls, recipe: Recipe, lessons: Sequence[Inputs], labels: Sequence[Collection[str]], penalty: str
    ) -> Self:
        newest_first = dict.fromkeys(name for some in reversed(labels) for name in sorted(some))
        names = sorted(list(newest_first)[:MAX_LABELS])
        model = cls(recipe, names, np.zeros(len(names), np.int32), SparseWeights.empty())
        targets = np.array([model._targets(some) for some in labels], bool).reshape(len(labels), len(names))
        model.counts = targets.sum(axis=0, dtype=np.int32)
        usable = np.flatnonzero(targets.any(axis=1) | (not recipe.exclusive)).tolist()
        if names and any(len(lessons[row].keys) for row in usable):
            model.weights = fit_weights([lessons[row] for row in usable], targets[usable], recipe, penalty)
        return model

    @classmethod
    def from_arrays(cls, recipe: Recipe, arrays: Arrays) -> Self:
        weights = SparseWeights._make(arrays[name] for name in SparseWeights._fields)
        return cls(recipe, msgspec.json.decode(arrays["names"].tobytes()), arrays["counts"], weights)

    def to_arrays(self) -> Arrays:
        names = np.frombuffer(msgspec.json.encode(self.names), np.uint8)
        return {"names": names, "counts": self.counts, **self.weights._asdict()}

    @property
    def lessons(self) -> dict[str, int]:
        return {name: count for name, count in zip(self.names, self.counts.tolist(), strict=True) if count}

    def scores(self, inputs: Inputs) -> Floats:
        return self._scores(*self.weights.find(inputs))

    def learn(self, inputs: Inputs, labels: Collection[str]) -> None:
        self._admit(labels)
        targets = self._targets(labels)
        self.counts = self.counts + targets
        self.weights = self.weights.with_seen(inputs.keys)
        rows, amounts = self.weights.find(inputs)
        move = loglinear.step(
            self._scores(rows, amounts), targets, self.recipe.reach, exclusive=self.recipe.exclusive
        )
        change = self._first_lifts(rows, targets) + self._change(rows, amounts, move)
        self.weights = self.weights.plus(rows, change, _LEAST_NEW_WEIGHT).bounded()

    def unlearn(self, inputs: Inputs, labels: Collection[str]) -> None:
        """The counts are taken back exactly, and the weights nearly."""
        targets = self._targets(labels)
        self.counts = (self.counts - targets).clip(min=0)
        rows, amounts = self.weights.find(inputs)
        scores = self._scores(rows, amounts)
        move = loglinear.step_back(scores, targets, self.recipe.reach, exclusive=self.recipe.exclusive)
        self.weights = self.weights.plus(rows, self._change(rows, amounts, move), np.inf).without_seen(rows)

    def _scores(self, rows: Indices, amounts: Floats) -> Floats:
        return self.weights.scores(rows, amounts, len(self.names)) + self.recipe.offset

    def _admit(self, labels: Collection[str]) -> None:
        """Gives each new label a column."""
        new = sorted(set(labels).difference(self.names))
        self.names = self.names + new
        self.counts = np.pad(self.counts, (0, len(new)))

    def _targets(self, labels: Collection[str]) -> NDArray[np.bool_]:
        return np.array([name in labels for name in self.names], bool)

    def _first_lifts(self, rows: Indices, targets: NDArray[np.bool_]) -> Floats:
        """About what a fit would give the features that these labels have for the first time."""
        lifts = np.zeros((len(rows), len(targets)), np.float32)
        for column in np.flatnonzero(targets).tolist():
            times_likelier = self.counts.sum() / self.counts[column] / self.weights.seen[rows]
            lifts[:, column] = self.recipe.lift_share * lift(times_likelier) * self.weights.lack(rows, column)
        return lifts

    def _change(self, rows: Indices, amounts: Floats, move: Floats) -> Floats:
        """Moves this message's scores by `move`, mostly through rare features: other mail has few of them."""
        direction = amounts / np.sqrt(self.weights.seen[rows], dtype=np.float32)
        return np.outer(direction / (direction * amounts).sum(), move)
