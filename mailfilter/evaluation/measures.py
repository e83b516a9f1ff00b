"""The arithmetic of an evaluation. A share of nothing is NaN, which reports show as unknown."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mailfilter.models.loglinear import Floats

Flags = NDArray[np.bool_]

_CURVE_POINTS = 10


class Quality(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, said: Flags, true: Flags) -> Self:
        right, claims, cases = (int(flags.sum()) for flags in (said & true, said, true))
        return cls(share(right, claims), share(right, cases), share(2 * right, claims + cases))


class Curve(NamedTuple):
    x: list[float]
    y: list[float]


def share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def misranked(scores: Floats, true: Flags) -> float:
    """1-AUC: the share of pairs of a case and a non-case that are in the wrong order; a tie is half."""
    cases, others = np.sort(scores[true]), scores[~true]
    wrong = (cases.searchsorted(others, "left") + cases.searchsorted(others, "right")).sum() / 2
    return share(float(wrong), len(cases) * len(others))


def border(other_scores: Floats, allowed: float) -> float:
    """The lowest score that at most the `allowed` share of these exceed."""
    return float(np.sort(other_scores)[-1 - int(allowed * len(other_scores))])


def precision_curve(scores: Floats, true: Flags) -> tuple[NDArray[np.intp], Floats]:
    """For each distinct score, from the highest: how many reach it, and what share of those is true."""
    order = np.argsort(-scores)
    reached = 1 + np.flatnonzero(np.diff(scores[order], append=-np.inf))
    return reached, true[order].cumsum()[reached - 1] / reached


def precision_by_recall(scores: Floats, true: Flags) -> Curve:
    reached, precision = precision_curve(scores, true)
    return Curve((precision * reached / max(true.sum(), 1)).tolist(), precision.tolist())


def learning_curve(lessons: NDArray[np.intp], happened: Flags) -> Curve:
    """How often something happened in each stretch of the replay, against the lessons by its middle."""
    stretches = np.array_split(np.arange(len(lessons)), min(_CURVE_POINTS, len(lessons)))
    return Curve(
        [float(lessons[stretch].mean()) for stretch in stretches],
        [float(happened[stretch].mean()) for stretch in stretches],
    )
