"""The training text: the opening sentences of wanted mail, read as the product reads them."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import read_index
from benchmarks.summaries import Corpus
from mailfilter.message.parse import parse
from mailfilter.summary.english.analysis import EnglishAnalysis
from mailfilter.summary.opening import candidates
from mailfilter.summary.sentences import bare_subject, is_reply
from mailfilter.summary.summarize import WORDS_COUNTED
from mailfilter.summary.weights import Weights, tfidf
from mailfilter.text.words import split_words

HELD_OUT = 5  # every fifth message of a corpus
_BYTES_READ = 600
_LONGEST = 400  # characters of a sentence


class Passage(NamedTuple):
    sentences: list[EnglishAnalysis]
    weights: Weights
    title: set[bytes]  # none for a reply, whose subject was written for another text
    held_out: bool


def read_passages(folder: Path, seen: set[str]) -> list[Passage]:
    """A text that opens like one already `seen` is left out, so that no copy of it leaks into training."""
    rows = read_index(folder)
    messages = [parse(path.read_bytes()) for _, path in rows]
    corpus = Corpus(messages)
    passages = []
    for number, ((label, _), message) in enumerate(zip(rows, messages, strict=True)):
        found = [] if label == "spam" else candidates(message, spam=False, enough=_BYTES_READ)
        analyses = [EnglishAnalysis(s) for s in found if not s.japanese and len(s.text) <= _LONGEST]
        analyses = [analysis for analysis in analyses if analysis.words.texts]
        if not analyses or analyses[0].text in seen:
            continue
        seen.add(analyses[0].text)
        terms = list({term for analysis in analyses for term in analysis.terms})
        counts = Counter(split_words(message.text)[:WORDS_COUNTED])
        weights = tfidf([counts.get(term, 1) for term in terms], corpus.documents, corpus.frequencies(terms))
        title = set() if is_reply(message.subject) else set(split_words(bare_subject(message.subject)))
        passages.append(
            Passage(analyses, dict(zip(terms, weights, strict=True)), title, number % HELD_OUT == 0)
        )
    return passages
