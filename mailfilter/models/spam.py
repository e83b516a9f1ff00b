"""What was learned about spam: for each feature its Naive Bayes counts and its log-linear weight.

Counts are added and taken back exactly. Weights are fitted now and then, and stepped in between.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mailfilter.features.groups import GROUP_COUNT, Group, Vector
from mailfilter.models import bayes, calibration, loglinear
from mailfilter.models.bayes import Counts
from mailfilter.models.loglinear import Floats
from mailfilter.models.stack import STACKED, Stack
from mailfilter.models.table import SLOTS, Rows, Table, slots_of

# Word pairs say most about a text. Markup mostly says "this is a newsletter", many times over.
_UNUSUAL_WEIGHTS: dict[int, float] = {
    Group.PAIR: 2.0,
    Group.MARKUP: 0.3,
    Group.TRAIT: 0.5,
    Group.RECIPIENT: 0.7,
    Group.THREAD: 0.7,
    Group.SCRIPT: 0.0,
}
GROUP_WEIGHTS = np.array([_UNUSUAL_WEIGHTS.get(group, 1.0) for group in range(GROUP_COUNT)], np.float32)

_PENALTY = loglinear.Penalty(l2=0.1)
_ITERATIONS = 25
_LEARNING_RATE = 1.0
_CALIBRATION_SAMPLE = 500  # of each class

MIN_LESSONS = 10  # of each class, before there are verdicts


class SpamModel:
    WINDOW = 20_000  # the newest lessons of each class that a fit takes; older evidence has aged out

    def __init__(self, table: Table, ham: int, spam: int, border_correction: float = 0.0) -> None:
        self._table = table
        self.ham, self.spam = ham, spam
        self.border_correction = border_correction

    @classmethod
    def empty(cls) -> Self:
        return cls(Table.empty(), 0, 0)

    @classmethod
    def fit(cls, vectors: Sequence[Vector], is_spam: Sequence[bool]) -> Self:
        model = cls.empty()
        for vector, label in zip(vectors, is_spam, strict=True):
            model._count(vector, label, 1)
        if model.ham and model.spam:
            model._fit_weights(vectors, np.array(is_spam, bool))
            model._calibrate(vectors, is_spam)
        return model

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        ham, spam = arrays["lessons"].tolist()
        return cls(Table.from_arrays(arrays), ham, spam, arrays["border_correction"].item())

    def to_arrays(self, compact: bool = True) -> dict[str, NDArray[Any]]:
        return {
            "lessons": np.array([self.ham, self.spam]),
            "border_correction": np.array([self.border_correction]),
            **self._table.to_arrays(compact),
        }

    def learn(self, vector: Vector, is_spam: bool) -> None:
        self._count(vector, is_spam, 1)
        self._step(vector, is_spam, forward=True)

    def unlearn(self, vector: Vector, is_spam: bool) -> None:
        self._step(vector, is_spam, forward=False)
        self._count(vector, is_spam, -1)

    def missing(self) -> str:
        return missing_lessons(self.ham, self.spam)

    def read(self, keys: NDArray[np.uint32]) -> Rows:
        return self._table.read(slots_of(keys))

    def counts(self, rows: Rows) -> Counts:
        return Counts(rows["ham"].astype(np.float32), rows["spam"].astype(np.float32), self.ham, self.spam)

    def _count(self, vector: Vector, is_spam: bool, change: int) -> None:
        rows = self.read(vector.keys)
        counts = rows["spam" if is_spam else "ham"]
        (np.add if change > 0 else np.subtract)(counts, 1, out=counts)
        self._table.write(slots_of(vector.keys), rows)
        self.spam += change * is_spam
        self.ham += change * (not is_spam)

    def _inputs(self, stack: Stack, rows: Rows) -> Floats:
        counts = self.counts(rows)
        return linear_inputs(counts, counts.weigh()[1], stack)

    def _step(self, vector: Vector, is_spam: bool, forward: bool) -> None:
        rows = self.read(vector.keys)
        inputs = self._inputs(Stack([vector]), rows)
        squared_length = float(np.square(inputs).sum())
        if squared_length and self.ham and self.spam:
            step = loglinear.step if forward else loglinear.step_back
            score = np.array([(inputs * rows["weight"]).sum()])
            move = step(score, np.array([is_spam]), _LEARNING_RATE * squared_length, exclusive=False)
            rows["weight"] += inputs * (move[0] / squared_length)
            self._table.write(slots_of(vector.keys), rows)

    def _fit_weights(self, vectors: Sequence[Vector], is_spam: NDArray[np.bool_]) -> None:
        from scipy.sparse import csr_array

        slots, values, row_sizes = [], [], [0]
        for stack in _stacks(vectors):
            inputs = self._inputs(stack, self.read(stack.keys))
            present = inputs.nonzero()[0]
            slots.append(slots_of(stack.keys.take(present)))
            values.append(inputs.take(present))
            row_sizes += stack.sums(np.sign(inputs)).sum(axis=1).astype(int).tolist()
        row_starts = np.cumsum(row_sizes, dtype=np.int32)
        all_slots = np.concatenate(slots)
        in_use = np.zeros(SLOTS, bool)
        in_use[all_slots] = True
        used_slots = in_use.nonzero()[0].astype(np.uint32)
        columns = (in_use.cumsum(dtype=np.int32) - 1)[all_slots]
        examples = csr_array((np.concatenate(values), columns, row_starts), (len(vectors), len(used_slots)))

        # Both classes weigh the same: how many of each somebody kept says nothing about a message.
        importance = len(vectors) / 2 / np.where(is_spam, self.spam, self.ham)
        weights = loglinear.fit(
            examples,
            is_spam[:, None],
            _PENALTY,
            exclusive=False,
            importance=importance,
            iterations=_ITERATIONS,
        )
        rows = self._table.read(used_slots)
        rows["weight"] = weights[:, 0]
        self._table.write(used_slots, rows)

    def _calibrate(self, vectors: Sequence[Vector], is_spam: Sequence[bool]) -> None:
        def held_out_scores(label: bool) -> list[float]:
            members = [
                vector for vector, its_label in zip(vectors, is_spam, strict=True) if its_label == label
            ]
            sample = members[:: 1 + len(members) // _CALIBRATION_SAMPLE]
            return [score for stack in _stacks(sample) for score in self._held_out_scores(stack, label)]

        self.border_correction = calibration.border_correction(
            held_out_scores(False), held_out_scores(True), self.ham, self.spam
        )

    def _held_out_scores(self, stack: Stack, is_spam: bool) -> Iterable[float]:
        counts = self.counts(self.read(stack.keys))
        counts = counts._replace(spam=counts.spam - 1) if is_spam else counts._replace(ham=counts.ham - 1)
        return map(float, stack.sums(bayes.votes(*counts.weigh(), stack, GROUP_WEIGHTS)).sum(axis=1))


def _stacks(vectors: Sequence[Vector]) -> Iterator[Stack]:
    return (Stack(vectors[first : first + STACKED]) for first in range(0, len(vectors), STACKED))


def missing_lessons(ham: int, spam: int) -> str:
    """What must still be learned before there are verdicts; "" if nothing."""
    if min(ham, spam) >= MIN_LESSONS:
        return ""
    lacking = {"ham": MIN_LESSONS - ham, "spam": MIN_LESSONS - spam}
    return " and ".join(f"{count} more {label}" for label, count in lacking.items() if count > 0)


def linear_inputs(counts: Counts, salience: Floats, stack: Stack) -> Floats:
    """Saliences, scaled to about unit length in each group. Features seen once are left to Bayes."""
    inputs = salience * (counts.ham + counts.spam > 1)
    scales = np.sqrt(GROUP_WEIGHTS / (stack.sums(inputs * inputs) + 2))
    scaled: Floats = inputs * stack.spread(scales)
    return scaled
