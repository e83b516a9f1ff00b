"""How many of a phrase's characters a person would put in a headline, by two small logistic models.

`training.japanese` fits their weights. No feature names a word.
"""

import re
from collections import Counter
from itertools import chain
from math import exp, log
from operator import mul
from typing import NamedTuple, Self

from mailfilter.summary.japanese.bunsetsu import Bunsetsu, Role
from mailfilter.summary.japanese.morphemes import Morpheme
from mailfilter.summary.japanese.wording import REFERS_BACK

_BODY_CHARS = 1200


class Body(NamedTuple):
    """The start of the message, in which to see what it dwells on."""

    text: str
    counts: Counter[bytes]  # of its words

    @classmethod
    def of(cls, text: str, words: list[bytes]) -> Self:
        return cls(text[:_BODY_CHARS], Counter(words))


class InSentence(NamedTuple):
    """The weights of a bunsetsu's features. Counts and lengths are logarithms."""

    bias: float
    sentence_length: float
    body_length: float
    noun_length: float
    no_noun: float
    keyword_weight: float  # the greatest, against the sentence's mean
    word_count: float  # in the body; the mean over its keywords
    pair_count: float  # in the body; the mean over its pairs of characters
    katakana: float  # the share of its noun
    said_twice: float  # the share of its keywords that the sentence repeats
    date: float
    person: float
    argument: float  # a subject or object
    in_argument: float  # its head is one
    in_main_clause: float


class InBody(NamedTuple):
    """The features of a compound noun from anywhere in the body, and also their weights."""

    bias: float
    place: float
    body_length: float
    word_count: float
    noun_count: float
    one_word: float


_IN_SENTENCE = InSentence(
    bias=0.18,
    sentence_length=-0.64,
    body_length=-0.36,
    noun_length=-0.46,
    no_noun=-1.36,
    keyword_weight=0.36,
    word_count=0.29,
    pair_count=0.78,
    katakana=0.5,
    said_twice=-0.88,
    date=-0.47,
    person=0.14,
    argument=0.19,
    in_argument=0.35,
    in_main_clause=0.42,
)
_IN_BODY = InBody(
    bias=0.64,
    place=-0.58,
    body_length=-0.29,
    word_count=1.13,
    noun_count=0.07,
    one_word=0.75,
)

_ENDING = 0.2  # what a character of a particle or an inflection counts for
_LATIN = 0.45  # and a Latin letter
_DANGLING = -1.0  # the worth of "その" or "同社": what they refer to may be gone
_KATAKANA = re.compile("[ァ-ー]")
_ARGUMENTS = (Role.SUBJECT, Role.OBJECT, Role.ABOUT)


def worths(chunks: list[Bunsetsu], heads: list[int], weights: dict[bytes, float], body: Body) -> list[float]:
    return [
        _DANGLING if REFERS_BACK.match(chunk.text) else size(chunk) * _chance(_IN_SENTENCE, features)
        for chunk, features in zip(chunks, features_in_sentence(chunks, heads, weights, body), strict=True)
    ]


def worth_as_topic(noun: str, morphemes: list[Morpheme], body: Body) -> float:
    return (len(noun) - 1) * _chance(_IN_BODY, features_in_body(noun, morphemes, body))


def _chance(weights: tuple[float, ...], features: tuple[float, ...]) -> float:
    return 1 / (1 + exp(-sum(map(mul, weights, features))))


def size(chunk: Bunsetsu) -> float:
    """About how many pairs of characters it has that could be in a headline."""
    content = len(chunk.noun) or min(len(chunk.text), 3)
    latin = (3 * len(chunk.noun) - len(chunk.noun.encode())) / 2  # the others take three bytes
    return content - 0.7 - (1 - _LATIN) * latin + _ENDING * (len(chunk.text) - content)


def features_in_sentence(
    chunks: list[Bunsetsu], heads: list[int], weights: dict[bytes, float], body: Body
) -> list[tuple[float, ...]]:
    """In the order of InSentence's fields."""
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
                log(len(noun) + 1),
                not noun,
                weight,
                count,
                _pair_count(noun, body),
                len(_KATAKANA.findall(noun)) / (len(noun) or 1),
                repeated,
                role is Role.TIME or "d" in classes,
                "P" in classes,
                role in _ARGUMENTS,
                head in _ARGUMENTS,
                head is Role.MAIN or head is Role.QUOTE,
            )
        )
    return rows


def features_in_body(noun: str, morphemes: list[Morpheme], body: Body) -> InBody:
    terms = [morpheme.term for morpheme in morphemes if morpheme.term]
    return InBody(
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


def _pair_count(noun: str, body: Body) -> float:
    counts = [log(body.text.count(noun[start : start + 2]) or 1) for start in range(len(noun) - 1)]
    return sum(counts) / (len(counts) or 1)


def _word_count(terms: list[bytes], body: Body) -> float:
    return sum([log(body.counts.get(term, 1)) for term in terms]) / len(terms)
