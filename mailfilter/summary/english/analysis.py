"""An English sentence, as the summary needs it."""

import re
from collections.abc import Iterator

from mailfilter.summary.analysis import PUNCTUATION, Analysis
from mailfilter.summary.english import phrases as english_phrases
from mailfilter.summary.english.wording import as_headline, without_preamble
from mailfilter.summary.english.words import classify
from mailfilter.summary.sentences import Sentence
from mailfilter.summary.tree import Phrase

_WORDS_OF_A_SENTENCE = 9  # for one that has no full stop
_LEANS_BACK = re.compile(
    r"(?:But|However|Otherwise|Then|That|If (?:so|not))\b"
    r"|(?:\S+ ){0,2}(?i:it|they|he|she|his|her|their|this|these|those)\b"
)


class EnglishAnalysis(Analysis):
    """Other languages pass through too: their words are of no known class, so nothing is cut."""

    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        self._text = without_preamble(sentence.text).rstrip(PUNCTUATION)
        self._words = classify(self._text)
        self.question = self.question and not self._text.startswith("Please ")
        self._headline: list[str] = []
        self.terms = [term for word in self._words for term in word.terms]
        self.is_sentence = sentence.has_stop or len(self._words) >= _WORDS_OF_A_SENTENCE

    @property
    def leans_back(self) -> bool:
        return _LEANS_BACK.match(self.sentence.text) is not None

    def wordings(self) -> tuple[str, str]:
        return "".join(self._short_words()).strip(), self._text

    def trees(self, bold: bool) -> list[list[Phrase]]:
        return [english_phrases.parse(self._words, self._short_words(), self.question)] if self._words else []

    def noun_phrases(self) -> Iterator[tuple[str, list[bytes]]]:
        return english_phrases.noun_phrases(self._words)

    def _short_words(self) -> list[str]:
        self._headline = self._headline or as_headline(self._words)
        return self._headline
