"""Measures tag suggestions. Each pair of a message and a tag counts once (micro-averaging)."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import msgspec
import numpy as np

from mailfilter.config.folders import FolderSettings
from mailfilter.evaluation import measures
from mailfilter.evaluation.measures import Curve, Quality
from mailfilter.evaluation.replay import replay
from mailfilter.features.groups import Vector
from mailfilter.models.tags import TagModel

_LEAST_DRAWN = 0.01  # pairs less likely than this are legion, and no threshold would admit them


class TagFigures(msgspec.Struct):
    messages: int
    precision: float
    recall: float
    f1: float


class TagReport(TagFigures):
    tags: dict[str, TagFigures]  # most used first
    precision_by_recall: Curve


def evaluate_tags(
    vectors: Sequence[Vector], tags: Sequence[tuple[str, ...]], settings: FolderSettings, block: int
) -> TagReport | None:
    """None unless some mail after the first block has a tag."""
    if not any(tags[block:]):
        return None
    pairs = []
    for position, model in replay(vectors, tags, partial(TagModel.fit, settings=settings), block):
        chances, suggested = model.chances(vectors[position]), model.suggest(vectors[position])
        likely = {name for name, chance in chances.items() if chance >= _LEAST_DRAWN}
        for name in sorted(likely.union(tags[position])):
            pairs.append((name, chances.get(name, 0.0), name in suggested, name in tags[position]))
    names, confidences, said, true = map(np.array, zip(*pairs, strict=True))

    uses = Counter(names[true].tolist())
    uses.update(dict.fromkeys(names[said].tolist(), 0))
    return TagReport(
        len(tags) - block,
        *Quality.of(said, true),
        tags={
            name: TagFigures(count, *Quality.of(said[names == name], true[names == name]))
            for name, count in uses.most_common()
        },
        precision_by_recall=measures.precision_by_recall(confidences, true),
    )
