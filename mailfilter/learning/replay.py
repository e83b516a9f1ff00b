"""A model is its checkpoint and then every later step, in order, however those steps were batched."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mailfilter.learning.kinds import Kind, Model
from mailfilter.learning.vectors import Vectors
from mailfilter.models.arrays import Arrays
from mailfilter.models.spam import SpamModel
from mailfilter.store.journal import Label, Step

_FITTED = "fitted on"
_STEPS_AT_ONCE = 4000


@dataclass
class Replay:
    model: Model
    fitted: NDArray[np.int64]  # the sequence numbers of the labels in the checkpoint's window, sorted
    start: int  # the checkpoint's last step

    @classmethod
    def empty(cls, kind: Kind) -> Self:
        return cls(kind.empty(), np.empty(0, np.int64), 0)

    @classmethod
    def from_arrays(cls, kind: Kind, arrays: Arrays, start: int) -> Self:
        model = kind.from_arrays({name: array for name, array in arrays.items() if name != _FITTED})
        return cls(model, arrays[_FITTED], start)

    def to_arrays(self, *, dense: bool = False) -> dict[str, NDArray[Any]]:
        """The dense form is larger, and quicker to score with."""
        model = self.model
        arrays = model.to_arrays(compact=not dense) if isinstance(model, SpamModel) else model.to_arrays()
        return {**arrays, _FITTED: self.fitted}

    def advance(self, steps: list[Step], vectors: Vectors) -> None:
        """A lesson that has aged out has nothing to take back."""
        steps = [step for step in steps if self._knows(step.label)]
        for first in range(0, len(steps), _STEPS_AT_ONCE):
            batch = steps[first : first + _STEPS_AT_ONCE]
            for step, vector in zip(batch, vectors.of([step.label.lesson for step in batch]), strict=True):
                apply = self.model.unlearn if step.withdraws else self.model.learn
                apply(vector, step.label.value)

    def _knows(self, label: Label) -> bool:
        return label.sequence > self.start or label.sequence in self.fitted
