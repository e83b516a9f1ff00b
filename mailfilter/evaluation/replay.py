"""Replays history: each block of mail meets a model that knows only the blocks before it.

The model is refitted and stepped as often as one in service would be. It lives in memory alone.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import repeat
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
) -> Iterator[tuple[int, Learner]]:
    """Each position after the first block, with the model that is to judge the message there."""
    for positions, model in replay_blocks(vectors, labels, fit, block, window):
        yield from zip(positions, repeat(model))


def replay_blocks(
    vectors: Sequence[Vector],
    labels: Sequence[Hashable],
    fit: Callable[[list[Vector], list[Any]], Learner],
    block: int,
    choose: Callable[[Sequence[Hashable]], list[int]],
) -> Iterator[tuple[range, Learner]]:
    """The positions of each block after the first, with the model that is to judge the messages there.

    `choose` picks the lessons of a fit.
    """
    fitted = 0
    positions = range(block, len(vectors))
    for position in with_progress(positions, len(positions), "replayed"):
        if position % block:
            continue
        if position - fitted >= REFIT_SHARE * fitted:
            chosen = choose(labels[:position])
            model = fit([vectors[index] for index in chosen], [labels[index] for index in chosen])
            fitted = position
        else:
            for index in range(position - block, position):
                model.learn(vectors[index], labels[index])
        yield range(position, min(position + block, len(vectors))), model
