"""How many of a phrase's characters a person would put in a headline, by two small logistic models.

Their weights were fitted by maximum likelihood to whether each pair of characters is in its article's
headline, on 750 articles of Japanese Wikinews. No feature names a word.
"""

from collections import Counter
from itertools import chain
from math import exp, log
from operator import mul
from typing import NamedTuple

from mailfilter.summary.japanese.bunsetsu import Bunsetsu, Role
from mailfilter.summary.japanese.morphemes import Morpheme
from mailfilter.summary.japanese.wording import REFERS_BACK


class Body(NamedTuple):
    """The start of the message, in which to see what it dwells on."""

    text: str
    counts: Counter[bytes]  # of its words


class _InSentence(NamedTuple):
    """The weights of a bunsetsu's features. Counts and lengths are logarithms."""

    bias: float
    sentence_length: float
    body_length: float
    place: float
    noun_length: float
    no_noun: float
    keyword_weight: float  # the greatest, against the sentence's mean
    word_count: float  # in the body; the mean over its keywords
    noun_count: float
    said_twice: float  # the share of its keywords that the sentence repeats
    date: float
    person: float
    title: float
    topic: float
    verb: float
    argument: float  # a subject or object
    in_argument: float  # its head is one
    in_main_clause: float


class _InBody(NamedTuple):
    """The features of a compound noun from anywhere in the body, and also their weights."""

    bias: float
    place: float
    body_length: float
    word_count: float
    noun_count: float
    one_word: float


_IN_SENTENCE = _InSentence(
    bias=0.54,
    sentence_length=-0.71,
    body_length=-0.49,
    place=-0.25,
    noun_length=-0.24,
    no_noun=-1.06,
    keyword_weight=0.51,
    word_count=0.69,
    noun_count=0.36,
    said_twice=-0.89,
    date=-1.63,
    person=0.25,
    title=-0.35,
    topic=-0.30,
    verb=-0.38,
    argument=0.24,
    in_argument=0.37,
    in_main_clause=0.19,
)
_IN_BODY = _InBody(
    bias=-0.19,
    place=-0.55,
    body_length=-0.68,
    word_count=1.42,
    noun_count=0.18,
    one_word=1.16,
)

_ENDING = 0.2  # what a character of a particle or an inflection counts for
_LATIN = 0.45  # and a Latin letter
_DANGLING = -1.0  # the worth of "その" or "同社": what they refer to may be gone
_ARGUMENTS = (Role.SUBJECT, Role.OBJECT, Role.ABOUT)


def worths(chunks: list[Bunsetsu], heads: list[int], weights: dict[bytes, float], body: Body) -> list[float]:
    return [
        _DANGLING if REFERS_BACK.match(chunk.text) else _size(chunk) * _chance(_IN_SENTENCE, features)
        for chunk, features in zip(chunks, _features(chunks, heads, weights, body), strict=True)
    ]


def worth_as_topic(noun: str, morphemes: list[Morpheme], body: Body) -> float:
    return (len(noun) - 1) * _chance(_IN_BODY, _topic_features(noun, morphemes, body))


def _chance(weights: tuple[float, ...], features: tuple[float, ...]) -> float:
    return 1 / (1 + exp(-sum(map(mul, weights, features))))


def _size(chunk: Bunsetsu) -> float:
    """About how many pairs of characters it has that could be in a headline."""
    content = len(chunk.noun) or min(len(chunk.text), 3)
    latin = (3 * len(chunk.noun) - len(chunk.noun.encode())) / 2  # the others take three bytes
    return content - 0.7 - (1 - _LATIN) * latin + _ENDING * (len(chunk.text) - content)


def _features(
    chunks: list[Bunsetsu], heads: list[int], weights: dict[bytes, float], body: Body
) -> list[tuple[float, ...]]:
    """In the order of _InSentence's fields."""
    mean_weight = sum(weights.values()) / max(len(weights), 1) + 1e-9
    length, body_length = log(len(chunks)), _length(body)
    keywords = [[morpheme.term for morpheme in chunk.morphemes if morpheme.term] for chunk in chunks]
    said = list(chain.from_iterable(keywords))
    twice = {term for term in said if said.count(term) > 1}
    rows: list[tuple[float, ...]] = []
    for index, (chunk, terms) in enumerate(zip(chunks, keywords, strict=True)):
        noun, classes, role, head = chunk.noun, chunk.classes, chunk.role, chunks[heads[index]].role
        weight = count = repeated = 0.0
        if terms:
            weight = log(max(map(weights.__getitem__, terms)) / mean_weight + 0.01)
            count = _word_count(terms, body)
            repeated = len(twice.intersection(terms)) / len(terms)
        rows.append(  # a plain tuple is much cheaper to make
            (
                1,
                length,
                body_length,
                index / len(chunks),
                log(len(noun) + 1),
                not noun,
                weight,
                count,
                log(body.text.count(noun) or 1) if len(noun) > 1 else 0,
                repeated,
                role is Role.TIME or "d" in classes,
                "P" in classes,
                "[" in classes,
                role is Role.TOPIC,
                chunk.verb,
                role in _ARGUMENTS,
                head in _ARGUMENTS,
                head is Role.MAIN or head is Role.QUOTE,
            )
        )
    return rows


def _topic_features(noun: str, morphemes: list[Morpheme], body: Body) -> _InBody:
    terms = [morpheme.term for morpheme in morphemes if morpheme.term]
    return _InBody(
        bias=1,
        place=log(20 + body.text.find(noun)),
        body_length=_length(body),
        word_count=_word_count(terms, body) if terms else 0,
        noun_count=log(body.text.count(noun)),
        one_word=len(morphemes) == 1 and morphemes[0].letter.islower(),
    )


def _length(body: Body) -> float:
    """About 0 for a text of middling length."""
    return log(len(body.text) + 50) - 6


def _word_count(terms: list[bytes], body: Body) -> float:
    return sum([log(body.counts.get(term, 1)) for term in terms]) / len(terms)
