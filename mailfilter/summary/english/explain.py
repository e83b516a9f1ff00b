"""The parts of the English sentences in a line, for `explain`."""

from collections.abc import Iterator
from itertools import chain, pairwise

from mailfilter.summary.english.excerpts import Excerpt
from mailfilter.summary.english.guards import may_break_off, may_start, may_stop
from mailfilter.summary.english.tags import Tag
from mailfilter.summary.weights import Weights, passage_score


def tree(excerpt: Excerpt, weights: Weights) -> Iterator[str]:
    """Each part that can open a line, with the chain of its later phrases under it."""
    reading = excerpt.cutter.reading
    texts, _, terms, _ = reading.analysis.words
    starts = {0, *(place for place in reading.places(Tag.START) if may_start(reading, place))}
    stops = {
        place
        for place in reading.places(Tag.STOP)
        if may_break_off(reading, place) and may_stop(reading, place)
    }
    depth = 0
    for start, stop in pairwise(sorted({*starts, *stops, excerpt.stop, len(texts)})):
        depth = 0 if start in starts else 1 if reading.tags[Tag.LOOSE][start] else depth + 1
        mark = "+" if excerpt.start <= start < excerpt.stop else " "
        score = passage_score([weights[term] for term in chain(*terms[start:stop])])
        yield f"{mark} {score:7.2f}  {'  ' * depth}{''.join(texts[start:stop]).strip()}"
