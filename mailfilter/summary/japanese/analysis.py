"""A Japanese sentence without its padding: its words now, and its bunsetsu when they are asked for."""

from functools import cached_property

from mailfilter.summary.japanese.bunsetsu import Bunsetsu, chunk
from mailfilter.summary.japanese.endings import without_frame
from mailfilter.summary.japanese.morphemes import tag
from mailfilter.summary.japanese.wording import plainly
from mailfilter.summary.sentences import Sentence


class JapaneseAnalysis:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.text = plainly(sentence.text)
        self._morphemes = tag(self.text)
        self.terms = [morpheme.term for morpheme in self._morphemes if morpheme.term]

    @cached_property
    def chunks(self) -> list[Bunsetsu]:
        return without_frame(chunk(self._morphemes))
