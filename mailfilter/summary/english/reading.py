"""An English sentence as the tagger reads it. The tagger is dear, so it runs only when it is asked."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import compress
from math import tanh

import numpy as np

from mailfilter.summary.english.analysis import EnglishAnalysis
from mailfilter.summary.english.tagger import Matrix, tagger
from mailfilter.summary.english.tags import Tag

# How likely a tag must be. A stop pays for its doubt instead.
_LEAST_CHANCE = {Tag.STOP: 0.3, Tag.LOOSE: 0.6, Tag.START: 0.7, Tag.TAIL: 0.25, Tag.SMALL: 0.6}
_LEAST_CHANCES = np.array([[_LEAST_CHANCE.get(tag, 0.5)] for tag in Tag], np.float32)
_LEAST_ODDS = np.log(_LEAST_CHANCES / (1 - _LEAST_CHANCES))
_BENEFIT_OF_DOUBT = 0.7  # people seldom leave out the verb
_DOUBT_BEHIND_A_COMMA = 0.7  # the most that a start may have there
_LEAST_KNOWN = 0.4  # of a sentence's words, or it is taken for another language and has no tags


class Reading:
    def __init__(self, analysis: EnglishAnalysis) -> None:
        self.analysis = analysis

    @cached_property
    def odds(self) -> Matrix:
        return tagger().log_odds(self.analysis.tokens)

    @cached_property
    def tags(self) -> list[bytes]:
        """For each tag, a flag for each word."""
        size = len(self.analysis.tokens)
        flags = (self.odds > _LEAST_ODDS).tobytes() if self._is_english else bytes(len(Tag) * size)
        return [flags[row : row + size - 1] for row in range(0, len(flags), size)]

    @cached_property
    def is_sentence(self) -> bool:
        """Not a title, a name, a row of data or the end of a sentence that a link interrupted."""
        text, mark = self.analysis.text, self.analysis.mark
        if mark != "?" and ((text.istitle() and " " in text) or text.startswith("which ")):
            return False
        if mark in (".", "?"):
            return True
        is_prose = self.analysis.is_finished and self.analysis.has_grammar and self._is_english
        return is_prose and self.doubt(Tag.CLAUSE, -1) < _BENEFIT_OF_DOUBT

    def places(self, tag: Tag) -> Iterator[int]:
        return compress(range(len(self.tags[tag])), self.tags[tag])

    def doubtful_starts(self) -> Iterator[int]:
        """Behind a comma, less of a chance will do."""
        if not self._is_english:
            return
        for comma in re.finditer(",(?=.)", self.analysis.words.letters):
            place = comma.end()
            if not self.tags[Tag.START][place] and self.doubt(Tag.START, place) < _DOUBT_BEHIND_A_COMMA:
                yield place

    def doubt(self, tag: Tag, place: int) -> float:
        """The chance that the tag is wrong."""
        return (1 - tanh(self.odds.item(tag, place) / 2)) / 2

    @cached_property
    def _is_english(self) -> bool:
        return tagger().share_known(self.analysis.text) > _LEAST_KNOWN
