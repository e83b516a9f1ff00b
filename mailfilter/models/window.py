"""Which lessons a fit is made from, so that its time and memory are bounded however much was learned."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

WINDOW = 20_000


def window(labels: Sequence[Hashable], size: int = WINDOW) -> list[int]:
    """The positions, in order, of at most `size` lessons: the newest of each label, in equal shares.

    `labels` are oldest first. The share that a small label leaves over goes to the larger ones.
    """
    return sorted(-position for _, position in sorted(_ranked(labels))[:size])


def newest_of_each(labels: Sequence[Hashable], size: int) -> list[int]:
    """The positions, in order, of the newest `size` lessons of each label."""
    return sorted(-position for newer, position in _ranked(labels) if newer < size)


def _ranked(labels: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """For each lesson, how many of its label are newer, and minus its position."""
    newer: Counter[Hashable] = Counter()
    for position in reversed(range(len(labels))):
        yield newer[labels[position]], -position
        newer[labels[position]] += 1
