"""An English sentence as the tagger reads it. The tagger is dear, so a sentence that fits is spared it."""

from collections.abc import Iterator
from itertools import compress
from math import tanh

import numpy as np

from mailfilter.summary.english.analysis import EnglishAnalysis
from mailfilter.summary.english.tagger import tagger
from mailfilter.summary.english.tags import Tag

# How likely a tag must be. A stop pays for its doubt instead.
_LEAST_CHANCE = {Tag.STOP: 0.3, Tag.LOOSE: 0.6, Tag.START: 0.7, Tag.TAIL: 0.4, Tag.SMALL: 0.7}
_LEAST_CHANCES = np.array([[_LEAST_CHANCE.get(tag, 0.5)] for tag in Tag], np.float32)
_LEAST_ODDS = np.log(_LEAST_CHANCES / (1 - _LEAST_CHANCES))
_BENEFIT_OF_DOUBT = 0.7  # people seldom break off, or leave out the verb
_LEAST_KNOWN = 0.4  # of a sentence's words, or it is taken for another language and has no tags


class Reading:
    def __init__(self, analysis: EnglishAnalysis) -> None:
        self.analysis = analysis
        size = len(analysis.tokens)
        self.odds = tagger().log_odds(analysis.tokens)
        is_english = tagger().share_known(analysis.text) > _LEAST_KNOWN
        flags = (self.odds > _LEAST_ODDS).tobytes() if is_english else bytes(self.odds.size)
        self.tags = [
            flags[row : row + size - 1] for row in range(0, len(flags), size)
        ]  # a flag for each word
        self.is_clause = is_english and self.doubt(Tag.CLAUSE, -1) < _BENEFIT_OF_DOUBT
        self.is_finished = self.doubt(Tag.STOP, -1) < _BENEFIT_OF_DOUBT or analysis.sentence.has_stop

    def places(self, tag: Tag) -> Iterator[int]:
        return compress(range(len(self.tags[tag])), self.tags[tag])

    def doubt(self, tag: Tag, place: int) -> float:
        """The chance that the tag is wrong."""
        return (1 - tanh(self.odds.item(tag, place) / 2)) / 2
