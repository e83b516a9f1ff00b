"""A sentence in either language: its keywords now, and its trees when they are asked for."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from mailfilter.summary.english import phrases as english_phrases
from mailfilter.summary.english.wording import as_headline, without_preamble
from mailfilter.summary.english.words import classify
from mailfilter.summary.japanese import phrases as japanese_phrases
from mailfilter.summary.japanese.bunsetsu import Bunsetsu, chunk
from mailfilter.summary.japanese.endings import readings
from mailfilter.summary.japanese.morphemes import tag
from mailfilter.summary.japanese.wording import without_padding
from mailfilter.summary.sentences import Sentence
from mailfilter.summary.tree import Phrase

_MOST_READINGS = 3
_WORDS_OF_A_SENTENCE = 9  # for one that has no full stop
_PUNCTUATION = " .!?:;,。！？．、："
_NO_JAPANESE_TOPIC = re.compile(r"\d[月日時]|^[同各・]|[【】()（）…]|[「『][^」』]*$|^[^「『]*[」』]")
_LEANS_BACK = re.compile(
    r"(?:But|However|Otherwise|Then|That|If (?:so|not))\b"
    r"|(?:\S+ ){0,2}(?i:it|they|he|she|his|her|their|this|these|those)\b"
    r"|(?:こ[のれ]|そ[のれうこ]|同|しかし|ただし|だが)(?!たび|度)"
)


class Analysis(ABC):
    terms: list[bytes]
    is_sentence: bool  # and not a title or a caption

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.question = sentence.text.endswith(("?", "？"))

    @property
    def leans_back(self) -> bool:
        """Whether it may be misread without the sentence before it."""
        return _LEANS_BACK.match(self.sentence.text) is not None

    @abstractmethod
    def wordings(self) -> tuple[str, str]:
        """All of it but its padding: as a headline, and in full."""

    @abstractmethod
    def trees(self, bold: bool) -> list[list[Phrase]]:
        """One for each way to read it as a sentence, the fullest first."""

    @abstractmethod
    def noun_phrases(self) -> Iterator[tuple[str, list[bytes]]]:
        """Names and compounds that could be a topic, each with its keywords."""


def analyse(sentence: Sentence) -> Analysis:
    return _Japanese(sentence) if sentence.japanese else _English(sentence)


class _English(Analysis):
    """Other languages pass through too: their words are of no known class, so nothing is cut."""

    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        self._text = without_preamble(sentence.text).rstrip(_PUNCTUATION)
        self._words = classify(self._text)
        self.question = self.question and not self._text.startswith("Please ")
        self._headline: list[str] = []
        self.terms = [term for word in self._words for term in word.terms]
        self.is_sentence = sentence.has_stop or len(self._words) >= _WORDS_OF_A_SENTENCE

    def wordings(self) -> tuple[str, str]:
        return "".join(self._short_words()).strip(), self._text

    def trees(self, bold: bool) -> list[list[Phrase]]:
        return [english_phrases.parse(self._words, self._short_words(), self.question)] if self._words else []

    def noun_phrases(self) -> Iterator[tuple[str, list[bytes]]]:
        return english_phrases.noun_phrases(self._words)

    def _short_words(self) -> list[str]:
        self._headline = self._headline or as_headline(self._words)
        return self._headline


class _Japanese(Analysis):
    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        self._text = without_padding(sentence.text).strip(_PUNCTUATION)
        self._morphemes = tag(self._text)
        self._trees: dict[bool, list[list[Phrase]]] = {}
        self.terms = [term for morpheme in self._morphemes for term in morpheme.terms]
        self.is_sentence = sentence.has_stop or self._text.endswith(("ます", "ました", "です", "ださい"))

    def wordings(self) -> tuple[str, str]:
        return self._text, self._text

    def trees(self, bold: bool) -> list[list[Phrase]]:
        if bold not in self._trees:
            found = islice(readings(self._chunks), _MOST_READINGS) if self._chunks else ()
            self._trees[bold] = [japanese_phrases.parse(reading, bold) for reading in found]
        return self._trees[bold]

    def noun_phrases(self) -> Iterator[tuple[str, list[bytes]]]:
        for phrase in self._chunks:
            specific = len(phrase.noun) >= (3 if phrase.named or len(phrase.terms) > 1 else 5)
            if specific and not (phrase.predicate or _NO_JAPANESE_TOPIC.search(phrase.noun)):
                yield phrase.noun, phrase.terms

    @cached_property
    def _chunks(self) -> list[Bunsetsu]:
        return chunk(self._morphemes)
