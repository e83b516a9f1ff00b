"""Keyword weights and sentence scores for one text."""

import re
from collections import Counter
from itertools import repeat
from typing import NamedTuple

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.english.analysis import EnglishAnalysis
from mailfilter.summary.japanese.analysis import JapaneseAnalysis
from mailfilter.summary.sentences import Sentence
from mailfilter.summary.weights import Corpus, Weights, hgs, passage_score, tfidf
from mailfilter.text.words import normalize

TITLE_FACTOR = 2.0
LEAD_FACTOR = 2.0
_TITLE_CHARS = 300
_ASCII_WORD = re.compile(rb"[a-z0-9]+")

Analysis = JapaneseAnalysis | EnglishAnalysis


class Ranked(NamedTuple):
    analysis: Analysis
    weights: Weights  # of its keywords at least
    score: float


def analyse(sentences: list[Sentence]) -> list[Analysis]:
    return [JapaneseAnalysis(s) if s.japanese else EnglishAnalysis(s) for s in sentences]


def rank(
    analyses: list[Analysis], message: Message, words: list[bytes], corpus: Corpus, settings: SummarySettings
) -> list[Ranked]:
    """The sentences, in their order, with their scores. `words` are those of the whole text."""
    counts = Counter(words)
    title = normalize(" ".join([message.subject, *message.headings])[:_TITLE_CHARS]).lower().encode()
    by_paragraph = settings.weighting == "hgs-single" or (
        settings.weighting == "hgs" and not corpus.documents
    )

    passages: dict[int, list[Analysis]] = {}
    for analysis in analyses:
        passages.setdefault(analysis.sentence.paragraph if by_paragraph else 0, []).append(analysis)

    ranked = []
    for passage in passages.values():
        terms = [term for analysis in passage for term in analysis.terms]
        if by_paragraph:
            weights = _against_document(terms, counts, len(words))
        else:
            weights = _against_corpus(terms, counts, len(words), corpus, settings)
        for term in _found_in(title, weights):
            weights[term] *= TITLE_FACTOR
        for analysis in passage:
            lead = _lead_factor(analysis.sentence, analyses[0].sentence) if settings.lead else 1
            ranked.append(
                Ranked(analysis, weights, lead * passage_score([*map(weights.__getitem__, analysis.terms)]))
            )
    return ranked


def all_weights(ranked: list[Ranked]) -> Weights:
    """A paragraph's sentences share their weights, and so may all."""
    weights: Weights = {}
    for shared in {id(entry.weights): entry.weights for entry in ranked}.values():
        weights |= shared
    return weights


def _found_in(title: bytes, terms: Weights) -> set[bytes]:
    """Searching a Japanese title is much cheaper than splitting it into words."""
    found = terms.keys() & _ASCII_WORD.findall(title)
    return (
        found if title.isascii() else found | {term for term in terms if not term.isascii() and term in title}
    )


def _lead_factor(sentence: Sentence, first: Sentence) -> float:
    """Doubled in the first paragraph, and doubled at the start of any paragraph."""
    opens = sentence.opens_paragraph or sentence is first
    return LEAD_FACTOR ** ((sentence.paragraph == first.paragraph) + opens)


def _against_corpus(
    terms: list[bytes], counts: Counter[bytes], length: int, corpus: Corpus, settings: SummarySettings
) -> Weights:
    distinct = list(dict.fromkeys(terms))
    documents = corpus.documents
    frequencies = corpus.frequencies(distinct) if documents and distinct else [0] * len(distinct)
    occurrences = [*map(counts.get, distinct, repeat(1))]
    if settings.weighting == "tfidf":
        return dict(zip(distinct, tfidf(occurrences, documents, frequencies), strict=True))
    # The corpus keeps only document frequencies: its documents are taken to be as long as this one.
    length = max(length, 1)
    return {
        term: hgs((documents + 1) * length, min(frequency, documents) + count, length, count)
        for term, count, frequency in zip(distinct, occurrences, frequencies, strict=True)
    }


def _against_document(terms: list[bytes], counts: Counter[bytes], length: int) -> Weights:
    """HGS with the paragraph as the draw. The counts are raised where they do not cover it."""
    inside = Counter(terms)
    outside = {term: max(counts[term] - seen, 0) for term, seen in inside.items()}
    population = max(length, len(terms) + sum(outside.values()))
    return {term: hgs(population, seen + outside[term], len(terms), seen) for term, seen in inside.items()}
