"""How much a word says about its text, by tf-idf or by the hypergeometric distribution (HGS)."""

import math
from collections.abc import Sequence
from typing import Protocol

Weights = dict[bytes, float]


class Corpus(Protocol):
    """The learned mail, as far as keyword weights need it."""

    @property
    def documents(self) -> int: ...

    def frequencies(self, words: Sequence[bytes]) -> list[int]:
        """In how many of the documents each word occurs."""


class RememberedCorpus:
    """Looks up all the words that it expects in one go, which costs little more than looking up one."""

    def __init__(self, corpus: Corpus) -> None:
        self.documents = corpus.documents
        self._corpus = corpus
        self._expected: list[bytes] = []
        self._known: dict[bytes, int] = {}

    def expect(self, words: Sequence[bytes]) -> None:
        self._expected += words

    def frequencies(self, words: Sequence[bytes]) -> list[int]:
        if unknown := [word for word in words if word not in self._known]:
            unknown, self._expected = unknown + self._expected, []
            self._known.update(zip(unknown, self._corpus.frequencies(unknown), strict=True))
        return [*map(self._known.__getitem__, words)]


def tfidf(counts: Sequence[int], documents: int, frequencies: Sequence[int]) -> list[float]:
    """tf * log(N / df), with this document and one without the word added to the corpus.

    So no weight is zero or infinite, and before anything is learned words rank by their counts.
    """
    return [
        count * math.log((documents + 2) / ((frequency if frequency < documents else documents) + 1))
        for count, frequency in zip(counts, frequencies, strict=True)
    ]


def hgs(population: int, successes: int, draws: int, seen: int) -> float:
    """-log P(X >= seen), where X counts the successes among draws without replacement."""
    failures = population - successes
    if seen <= max(draws - failures, 0):
        return 0.0
    log_term = (
        _log_choose(successes, seen) + _log_choose(failures, draws - seen) - _log_choose(population, draws)
    )
    # Each term of the tail follows from the one before; logarithms keep the far ones from underflowing.
    log_tail = log_term
    for k in range(seen, min(successes, draws)):
        log_term += math.log((successes - k) * (draws - k) / ((k + 1) * (failures - draws + k + 1)))
        if log_term < log_tail - 30:
            break
        log_tail = max(log_tail, log_term) + math.log1p(math.exp(-abs(log_tail - log_term)))
    return max(-log_tail, 0.0)


def passage_score(weights: Sequence[float]) -> float:
    """The score of a sentence or a part, from the weights of its keywords."""
    return sum(weights) / math.sqrt(len(weights)) if weights else 0.0


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
