"""Replays history: each block of mail meets a model that knows only the blocks before it.

The model is refitted and stepped as often as one in service would be. It lives in memory alone.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

from mailfilter.features.groups import Vector
from mailfilter.learning.kinds import Model
from mailfilter.learning.progress import with_progress
from mailfilter.learning.publisher import REFIT_SHARE
from mailfilter.models.window import window

Learner = TypeVar("Learner", bound=Model)


def usual_block(messages: int) -> int:
    return min(max(messages // 20, 1), 100)


def replay(
    vectors: Sequence[Vector],
    labels: Sequence[Hashable],
    fit: Callable[[list[Vector], list[Any]], Learner],
    block: int,
    choose: Callable[[Sequence[Hashable]], list[int]] = window,
) -> Iterator[tuple[int, Learner]]:
    """Each position after the first block, with the model that is to judge the message there.

    `choose` picks the lessons of a fit.
    """
    fitted = 0
    positions = range(block, len(vectors))
    for position in with_progress(positions, len(positions), "replayed"):
        if position % block == 0 and position - fitted >= REFIT_SHARE * fitted:
            chosen = choose(labels[:position])
            model = fit([vectors[index] for index in chosen], [labels[index] for index in chosen])
            fitted = position
        elif position % block == 0:
            for index in range(position - block, position):
                model.learn(vectors[index], labels[index])
        yield position, model
