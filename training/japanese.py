"""Fit the two logistic models of `summary.japanese.importance`, and print their weights.

A corpus is a folder whose `index` has `label<TAB>path` lines. A message's subject is its headline.

Example:
  python -m training.japanese LIVEDOOR
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from benchmarks.corpus import read_index
from benchmarks.summaries import Corpus, terms
from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.message.parse import parse
from mailfilter.summary.japanese import importance
from mailfilter.summary.japanese.analysis import JapaneseAnalysis
from mailfilter.summary.japanese.attachment import attach
from mailfilter.summary.japanese.bunsetsu import Bunsetsu
from mailfilter.summary.japanese.labels import common_compounds
from mailfilter.summary.opening import candidates
from mailfilter.summary.ranking import rank
from mailfilter.summary.summarize import JAPANESE_WORDS_COUNTED
from mailfilter.text.words import split_words

_NEWS_LIKE = 0.15  # the share of its headline that a first sentence must hold; a teaser teaches nothing
_PENALTY = 2.0
_NEWTON_STEPS = 10


class Trial(NamedTuple):
    features: tuple[float, ...]
    hits: float  # of its pairs of characters, in the headline
    size: float


def trials(message: Message, corpus: Corpus) -> tuple[list[Trial], list[Trial]]:
    """For each bunsetsu of the first sentence, and for each compound that the body dwells on."""
    headline, untitled = terms(message.subject), replace(message, subject="", headings=())
    first = next(iter(candidates(untitled, spam=False, enough=0)), None)
    if not (first and first.japanese) or len(terms(first.text) & headline) <= _NEWS_LIKE * len(headline):
        return [], []
    analysis, words = JapaneseAnalysis(first), split_words(message.text)[:JAPANESE_WORDS_COUNTED]
    [(_, weights, _)] = rank([analysis], untitled, words, corpus, SummarySettings())
    body, chunks = importance.Body.of(message.text, words), analysis.chunks
    features = importance.features_in_sentence(chunks, attach(chunks), weights, body)
    in_sentence = list(map(Trial, features, _hits(chunks, headline), map(importance.size, chunks)))
    in_body = [
        Trial(
            importance.features_in_body(noun, morphemes, body), len(terms(noun) & headline), len(terms(noun))
        )
        for noun, morphemes in common_compounds(
            analysis.text[: SummarySettings().japanese_chars], analysis.text, body
        )
    ]
    return in_sentence, in_body


def _hits(chunks: list[Bunsetsu], headline: set[str]) -> Iterator[float]:
    """With the pair that joins each to the next. A pair that several have is shared among them."""
    texts = [chunk.text.lower() for chunk in chunks]
    for chunk, text, following in zip(chunks, texts, [*texts[1:], ""], strict=True):
        pairs = terms(text if chunk.comma else text + following[:1]) & headline
        yield sum(1 / max(sum(pair in other for other in texts), 1) for pair in pairs)


def fitted(found: list[Trial]) -> np.ndarray:
    """Binomial regression by Newton's method, with an L2 penalty."""
    features, hits, sizes = map(np.array, zip(*[trial for trial in found if trial.size > 0], strict=True))
    hits, weights = np.minimum(hits, sizes), np.zeros(features.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = expit(features @ weights)
        curvature = (features.T * sizes * chances * (1 - chances)) @ features + _PENALTY * np.eye(
            len(weights)
        )
        weights += np.linalg.solve(curvature, features.T @ (hits - sizes * chances) - _PENALTY * weights)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    messages = [parse(path.read_bytes()) for _, path in read_index(parser.parse_args().corpus)]
    corpus = Corpus(messages)
    by_model = zip(*[trials(message, corpus) for message in messages], strict=True)
    for model, by_message in zip((importance.InSentence, importance.InBody), by_model, strict=True):
        weights = fitted([trial for found in by_message for trial in found])
        print(model(*weights.round(2).tolist()))


if __name__ == "__main__":
    main()
