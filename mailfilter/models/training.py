"""The full fit of a folder or tag model, in bounded time and memory.

A weight exists only for a feature and a label that some lesson had together. It is the sum of two
opinions: the log-linear learner's, which is sharp where lessons are many, and the feature's *lift*
by the counts alone, as in Naive Bayes, which knows a small folder from its first message.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mailfilter.models import loglinear
from mailfilter.models.inputs import Inputs
from mailfilter.models.loglinear import Floats, Penalty
from mailfilter.models.sparse_weights import MAX_CELLS, MAX_ROWS, SparseWeights, largest

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MAX_DENSE_CELLS = 12_000_000  # features x labels, of which a fit holds a few copies
_LIFT_DAMPING = 0.2
_PSEUDO_LESSONS = 5


class Recipe(NamedTuple):
    exclusive: bool
    offset: float  # every label's score for a message without one known feature
    linear_share: float
    lift_share: float
    penalties: dict[str, Penalty]  # by the name that the config uses
    iterations: int
    reach: float  # of the cheap step


def lift(times_likelier: Floats) -> Floats:
    """The weight for a feature that is so many times likelier under a label than in all mail."""
    weights: Floats = np.log1p(_LIFT_DAMPING * times_likelier)
    return weights


def fit_weights(
    lessons: Sequence[Inputs], targets: NDArray[np.bool_], recipe: Recipe, penalty: str
) -> SparseWeights:
    keys, examples = _examples(lessons, min(3 * MAX_ROWS, _MAX_DENSE_CELLS // targets.shape[1]))
    seen = np.bincount(examples.indices, minlength=len(keys))
    labels = targets.astype(np.float32)
    mass = examples.T @ labels
    lifts = lift(_times_likelier(mass, examples.sum(axis=0)))

    worth = mass * lifts
    rows = largest(worth.max(axis=1), MAX_ROWS)
    support = largest(worth[rows], MAX_CELLS)
    examples, lifts = examples[:, rows], lifts[rows]

    scales = _scales(examples, labels)
    examples.data *= scales[examples.indices]
    linear = loglinear.fit(
        examples,
        targets,
        recipe.penalties[penalty],
        exclusive=recipe.exclusive,
        support=support,
        offset=recipe.offset,
        iterations=recipe.iterations,
    )
    weights = recipe.linear_share * scales[:, None] * linear + recipe.lift_share * lifts * support
    return SparseWeights.from_dense(keys[rows], seen[rows], weights)


def _examples(lessons: Sequence[Inputs], most_features: int) -> tuple[NDArray[np.uint32], "csr_array[Any]"]:
    """The features with the greatest total amounts, and the lessons as a matrix over them."""
    from scipy.sparse import csr_array

    keys, columns = np.unique(np.concatenate([lesson.keys for lesson in lessons]), return_inverse=True)
    amounts = np.concatenate([lesson.amounts for lesson in lessons])
    starts = np.cumsum([0, *(len(lesson.keys) for lesson in lessons)], dtype=np.int32)
    kept = largest(np.bincount(columns, amounts).astype(np.float32), most_features)
    examples = csr_array((amounts, columns.astype(np.int32), starts), (len(lessons), len(keys)))
    return keys[kept], examples[:, kept]


def _times_likelier(mass: Floats, overall: Floats) -> Floats:
    likelier: Floats = mass / mass.sum(axis=0).clip(min=1e-6) * (overall.sum() / overall)[:, None]
    return likelier


def _scales(examples: "csr_array[Any]", labels: Floats) -> Floats:
    """Features that tell labels apart are enlarged, and so penalized less; the mean square is kept.

    The measure is how far a feature moves the labels' rates from the usual ones (Kullback-Leibler).
    """
    present = examples.sign()
    usual = labels.mean(axis=0)
    rates = (present.T @ labels + _PSEUDO_LESSONS * usual) / (present.sum(axis=0) + _PSEUDO_LESSONS)[:, None]
    divergence = (rates * np.log(rates / usual) - rates + usual).sum(axis=1).clip(min=1e-4)
    energy = examples.power(2).sum(axis=0)
    scales: Floats = np.sqrt(divergence * energy.sum() / (divergence * energy).sum())
    return scales
