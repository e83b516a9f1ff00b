"""A sentence in either language: its keywords now, and its trees when they are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from mailfilter.summary.sentences import Sentence
from mailfilter.summary.tree import Phrase

PUNCTUATION = " .!?:;,。！？．、："


class Analysis(ABC):
    terms: list[bytes]
    is_sentence: bool  # and not a title or a caption

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.question = sentence.text.endswith(("?", "？"))

    @property
    @abstractmethod
    def leans_back(self) -> bool:
        """Whether it may be misread without the sentence before it."""

    @abstractmethod
    def wordings(self) -> tuple[str, str]:
        """All of it but its padding: as a headline, and in full."""

    @abstractmethod
    def trees(self, bold: bool) -> list[list[Phrase]]:
        """One for each way to read it as a sentence, the fullest first."""

    @abstractmethod
    def noun_phrases(self) -> Iterator[tuple[str, list[bytes]]]:
        """Names and compounds that could be a topic, each with its keywords."""
