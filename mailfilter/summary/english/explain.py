"""The parts of the English sentences in a line, for `explain`."""

from collections.abc import Iterator
from itertools import chain, pairwise

from mailfilter.summary.english.clauses import clauses
from mailfilter.summary.english.compress import Excerpt
from mailfilter.summary.english.cuts import cuts
from mailfilter.summary.weights import Weights, passage_score


def tree(excerpt: Excerpt, weights: Weights) -> Iterator[str]:
    """Each main clause, with its opening phrase and the chain of its later phrases under it."""
    texts, letters, terms = words = excerpt.analysis.words
    for clause in clauses(words):
        starts = clause.starts(letters)
        places = sorted({*starts, *cuts(words, clause, clause.stop), clause.stop})
        for start, end in pairwise(places):
            depth = abs(places.index(start) - places.index(starts[-1]))
            mark = "+" if excerpt.start <= start < excerpt.end else " "
            score = passage_score([weights[term] for term in chain(*terms[start:end])])
            yield f"{mark} {score:7.2f}  {'  ' * depth}{''.join(texts[start:end]).strip()}"
