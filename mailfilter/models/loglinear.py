"""The one log-linear learner: a full fit by L-BFGS, and a cheap step for one more example.

Labels are either *exclusive* (multinomial: an example has exactly one) or independent (a yes or no
for each; a binary model is the case of one label). There is no intercept: a caller that wants one
adds a constant feature. SciPy is imported by `fit` alone, so stepping and scoring start quickly.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.floating[Any]]
Objective = Callable[[Floats], tuple[float, Floats]]

# L-BFGS keeps two vectors of the weights' size for each remembered iteration.
_REMEMBERED_ITERATIONS = 6
_TOLERANCE = 1e-4


class Penalty(NamedTuple):
    """Added to the summed loss: l1 * sum(|w|) + l2 * sum(w^2) / 2."""

    l1: float = 0.0
    l2: float = 0.0


def probabilities(scores: Floats, *, exclusive: bool) -> Floats:
    """Each label's probability; labels are along the last axis."""
    if not exclusive:
        chances: Floats = (1 + np.tanh(scores / 2)) / 2
        return chances
    odds: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def fit(
    examples: "csr_array[Any]",
    targets: NDArray[np.bool_],
    penalty: Penalty,
    *,
    exclusive: bool,
    importance: Floats | None = None,
    support: NDArray[np.bool_] | None = None,
    offset: float = 0.0,
    iterations: int = 100,
) -> NDArray[np.float32]:
    """The weights (features x labels) for `examples` (rows x features) and `targets` (rows x labels).

    `importance` multiplies each row's loss. Weights outside `support` stay zero and cost the
    optimizer nothing. `offset` is added to every score.
    """
    weights = np.zeros((examples.shape[1], targets.shape[1]), np.float32)
    flat = weights.reshape(-1)
    free = slice(None) if support is None else np.flatnonzero(support)
    rows = examples.astype(np.float32, copy=False)
    row_weights = np.ones(len(targets), np.float32) if importance is None else importance.astype(np.float32)

    def objective(values: Floats) -> tuple[float, Floats]:
        flat[free] = values
        losses, errors = _losses_and_errors(rows @ weights + offset, targets, exclusive)
        gradient = (rows.T @ (errors * row_weights[:, None])).reshape(-1)[free]
        loss = (losses * row_weights).sum(dtype=np.float64) + penalty.l2 * np.square(values).sum() / 2
        return float(loss), gradient + penalty.l2 * values

    first = flat[free].astype(np.float64)
    if first.size and penalty.l1:
        flat[free] = _minimize_with_l1(objective, first, penalty.l1, iterations)
    elif first.size:
        flat[free] = _minimize(objective, first, iterations)
    return weights


def step(scores: Floats, targets: NDArray[np.bool_], reach: float, *, exclusive: bool) -> Floats:
    """How far one more example should move its own scores. Add `x * step / |x|^2` to the weights.

    `reach` is the learning rate times |x|^2. The step is implicit: it follows the gradient at the
    place where it lands, so it never overshoots, and `step_back` can find it again from there.
    """
    scores = scores.astype(np.float64)
    return (_exclusive_step if exclusive else _independent_step)(scores, targets, reach)


def step_back(scores: Floats, targets: NDArray[np.bool_], reach: float, *, exclusive: bool) -> Floats:
    """Undoes `step`: exactly if it was the last one, and nearly if others have followed.

    An example that later ones have contradicted would be taken back by far more than it ever gave,
    so the move is limited.
    """
    move = reach * (probabilities(scores, exclusive=exclusive) - targets)
    limit = 3 * np.log1p(reach)
    return move * float(limit / max(np.abs(move).max(), limit))


def _exclusive_step(scores: Floats, targets: NDArray[np.bool_], reach: float) -> Floats:
    """Finds, by Newton's method, the normalizer at which the new probabilities add up to one."""

    def land(normalizer: float) -> Floats:
        # The new log-probabilities z solve z + reach * exp(z) = scores + reach * targets - normalizer.
        return _lambert_w_of_exp(scores + reach * targets - normalizer + np.log(reach)) / reach

    normalizer = float(scores.max())
    for _ in range(50):
        landed = land(normalizer)
        total = landed.sum()
        if abs(total - 1) < 1e-5:
            break
        normalizer += (total - 1) / (landed / (1 + reach * landed)).sum()
    return reach * (targets - landed)


def _independent_step(scores: Floats, targets: NDArray[np.bool_], reach: float) -> Floats:
    """Solves size = reach * (probability of the wrong answer after a move of that size).

    In the size's logarithm the equation is convex, so Newton's method from an upper bound is safe.
    """
    signs = np.where(targets, 1.0, -1.0)
    margins, log_reach = (signs * scores).clip(max=50), np.log(reach)
    sizes = np.minimum(np.logaddexp(0, log_reach - margins), reach)
    for _ in range(50):
        loss = np.logaddexp(0, margins + sizes)
        excess = np.log(sizes) + loss - log_reach
        if (excess < 1e-5).all():
            break
        sizes *= np.exp(-excess / (1 - sizes * np.expm1(-loss)))
    moves: Floats = signs * sizes
    return moves


def _lambert_w_of_exp(exponent: Floats) -> Floats:
    """The w for which w + log(w) = exponent, by Newton's method."""
    exponent = np.maximum(exponent, -50)
    w: Floats = np.logaddexp(0, exponent)
    for _ in range(3):
        w = w * (1 + exponent - np.log(w)) / (1 + w)
    return w


def _losses_and_errors(scores: Floats, targets: NDArray[np.bool_], exclusive: bool) -> tuple[Floats, Floats]:
    """Each row's negative log-likelihood, and its gradient with respect to the scores."""
    if exclusive:
        scores = scores - scores.max(axis=1, keepdims=True)
        losses = np.log(np.exp(scores).sum(axis=1)) - (scores * targets).sum(axis=1)
    else:
        losses = np.logaddexp(0, np.where(targets, -scores, scores)).sum(axis=1)
    return losses, probabilities(scores, exclusive=exclusive) - targets


def _minimize_with_l1(objective: Objective, first: Floats, l1: float, iterations: int) -> Floats:
    """|w| has no gradient at zero, so w is split into two non-negative parts, whose sum is smooth."""
    size = len(first)

    def split_objective(parts: Floats) -> tuple[float, Floats]:
        loss, gradient = objective(parts[:size] - parts[size:])
        return loss + l1 * float(parts.sum()), np.concatenate([l1 + gradient, l1 - gradient])

    parts = np.concatenate([first, -first]).clip(min=0)
    parts = _minimize(split_objective, parts, iterations, non_negative=True)
    return parts[:size] - parts[size:]


def _minimize(objective: Objective, first: Floats, iterations: int, *, non_negative: bool = False) -> Floats:
    from scipy.optimize import Bounds, minimize

    result = minimize(
        objective,
        first,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(0, np.inf) if non_negative else None,
        options={"maxiter": iterations, "maxcor": _REMEMBERED_ITERATIONS, "ftol": _TOLERANCE},
    )
    return result.x
