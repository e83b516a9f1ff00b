"""Topics for the brackets behind a line, in mail that has no subject to name one.

They claim only that the message mentions them.
"""

import re
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from mailfilter.summary.english.clues import prominence
from mailfilter.summary.english.excerpts import FEWEST_WORDS, Cutter
from mailfilter.summary.english.plan import Plan, followed
from mailfilter.summary.english.reading import Reading
from mailfilter.summary.english.tagger import tagger
from mailfilter.summary.english.tags import Tag
from mailfilter.summary.weights import Weights

_CANDIDATES = 6
_MOST = 2  # more would be a heap of keywords
_COST = 0.1  # a line reads better without one
_LEAST_FOR_ONE_WORD = 0.2
_GREATEST_SHARE = 0.6  # of the line

# What is no plain word, waits for its noun, or needs an owner.
_UNFIT = re.compile(
    r"[^\w '’&/.$%-]|(?:['’]s?| of| and| &| -)$| (?:its|their|his|her|this|these) |^[a-z]+['’]s |\d\. "
)
_PART_OF_A_NAME = re.compile(r"(?: \(\w+\))? [A-Z][a-z]")  # behind a word with a capital
# A date or a time says nothing alone, and may be only half of one.
_WHEN = re.compile(
    r"(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\w{0,6}\.?(?: \d\w*)?$|\w+day\b"
    r"|[^A-Za-z]*(?i:[ap]\.?m\.?)?$"
)


class _Topic(NamedTuple):
    text: str
    keys: set[bytes]

    def is_new(self, shown: set[bytes]) -> bool:
        return 2 * len(self.keys - shown) >= len(self.keys)


def with_topics(plan: Plan, sentences: list[Cutter], weights: list[Weights], limit: int) -> Plan:
    """The line gives up its small words, and then its last ones, for a topic that is worth more."""
    readings = [sentence.reading for sentence in sentences]
    worths = _worths(readings, weights)
    sources = [reading for reading in readings if reading.is_sentence or reading is readings[0]]  # a heading
    found = [(_worth(topic.keys, worths), topic) for source in sources for topic in _noun_phrases(source)]
    topics = [topic for _, topic in sorted(found, key=itemgetter(0), reverse=True)[:_CANDIDATES]]

    plans, reserves = [plan], [0]
    for topic in [topic for topic in topics if topic.is_new(plan.keys)][:_MOST]:
        reserves.append(reserves[-1] + len(f" [{topic.text}]"))
    for reserve in reserves:
        first = reserve < _GREATEST_SHARE * limit and plan.excerpts[0].cutter.best(limit - reserve)
        if first and len(first.text.split()) >= FEWEST_WORDS:
            shorter = followed(first, sentences, limit - reserve)
            plans.append(Plan(shorter.excerpts, shorter.room + reserve))
    return max([_filled(each, topics, worths) for each in plans], key=itemgetter(0))[1]


def _worths(readings: list[Reading], weights: list[Weights]) -> Weights:
    """Each keyword's chance of being in a subject that a person writes, judged where it is first said."""
    words = [reading.analysis.words for reading in readings]
    odds = np.concatenate([reading.odds[Tag.TITLE] for reading in readings])
    odds += tagger().of_prominence.dot(prominence(list(zip(words, weights, strict=True))))
    chances = (np.tanh(odds / 2) / 2 + 0.5).tolist()  # the logistic function, in a form that cannot overflow
    keys = [key for each in words for key in (*each.keys, b"")]
    return dict(zip(reversed(keys), reversed(chances), strict=True)) | {b"": 0.0}


def _worth(keys: set[bytes], worths: Weights) -> float:
    return sum(sorted(map(worths.__getitem__, keys)))  # in a fixed order, so that every process agrees


def _noun_phrases(reading: Reading) -> Iterator[_Topic]:
    """One common noun is too vague."""
    texts, _, _, all_keys = reading.analysis.words
    goes_on = reading.tags[Tag.IN_TOPIC] + b"\0"
    for start in reading.places(Tag.TOPIC):
        stop = goes_on.find(0, start + 1)
        text, keys = "".join(texts[start:stop]).replace(" the ", " ")[1:], {*all_keys[start:stop]} - {b""}
        is_whole = not _PART_OF_A_NAME.match("".join(texts[stop : stop + 2])) or not texts[stop - 1].istitle()
        if is_whole and len(keys) > text.islower() and not (_UNFIT.search(text) or _WHEN.match(text)):
            yield _Topic(text, keys)


def _filled(plan: Plan, topics: list[_Topic], worths: Weights) -> tuple[float, Plan]:
    """Its merit, and the plan with the topics that fit into its spare room."""
    keys, room = plan.keys, plan.room
    chosen: list[str] = []
    for topic in topics:
        length = len(topic.text) + len(", " if chosen else " []")
        fits = length <= room and len(chosen) < _MOST
        least = _COST if len(topic.keys) > 1 else _LEAST_FOR_ONE_WORD
        if fits and topic.is_new(keys) and _worth(topic.keys - keys, worths) > least:
            chosen.append(topic.text)
            keys |= topic.keys
            room -= length
    merit = _worth(keys, worths) + sum([excerpt.merit for excerpt in plan.excerpts])
    return merit - _COST * len(chosen), Plan(plan.excerpts, room, chosen)
