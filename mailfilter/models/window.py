"""Which lessons a fit is made from, so that its time and memory are bounded however much was learned."""

from collections import Counter
from collections.abc import Hashable, Sequence

WINDOW = 20_000


def window(labels: Sequence[Hashable], size: int = WINDOW) -> list[int]:
    """The positions, in order, of at most `size` lessons: the newest of each label, in equal shares.

    `labels` are oldest first. The share that a small label leaves over goes to the larger ones.
    """
    newer: Counter[Hashable] = Counter()
    ranked = []
    for position in reversed(range(len(labels))):
        ranked.append((newer[labels[position]], -position))
        newer[labels[position]] += 1
    return sorted(-position for _, position in sorted(ranked)[:size])
