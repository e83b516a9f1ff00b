"""An English sentence, reworded and split into words."""

import re
from itertools import chain

from mailfilter.summary.english.wording import without_padding
from mailfilter.summary.english.words import words_of
from mailfilter.summary.sentences import Sentence

_LEANS_BACK = re.compile(
    r" ?(?:(?:Same|But|However|Otherwise|Then|That|Instead|Or|Either|If (?:so|not))\b"
    r"|(?:\S+ ){0,2}(?i:it|they|he|she|his|her|their|this|these|those|them|him|such)\b)"
)
_UNFINISHED = re.compile(
    r" (?:an?|the|my|our|your|of|to|in|at|for|with|from|by|and|or|but|as|that|is|are|was|were|will|be|have)$"
    r"|^(?:If|When|In case) [^,]*$"
)


class EnglishAnalysis:
    """Other languages pass through too: the tagger does not know their words, so nothing is cut."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.text = without_padding(sentence.text)
        self.words = words_of(self.text)
        self.terms = list(chain.from_iterable(self.words.terms))
        self.mark = _mark(sentence, self.text)
        self.tokens = (*self.words.texts, f"<{self.mark}>")

    @property
    def is_finished(self) -> bool:
        """Not "The form is at", before a link."""
        return self.mark in (".", "?") or _UNFINISHED.search(self.text) is None

    @property
    def has_grammar(self) -> bool:
        """A name or a row of data has none of its small words."""
        texts, _, _, keys = self.words
        return any(not key and text[1:].isalpha() for text, key in zip(texts, keys, strict=True))


def _mark(sentence: Sentence, text: str) -> str:
    """How the sentence ends: ".", "?", ":", or "" if it trails off."""
    if sentence.text.endswith(("?", "？")) and not sentence.text.endswith(".?"):  # "?" for a lost space
        return "." if text.startswith("Please ") else "?"
    if (sentence.has_stop and not sentence.text.endswith("..")) or text.startswith("Attached: "):
        return "."
    return ":" * sentence.text.endswith(":")


def leans_back(text: str) -> bool:
    """Whether it may be misread without what stands before it."""
    return _LEANS_BACK.match(text) is not None
