"""A Japanese sentence, as the summary needs it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from mailfilter.summary.analysis import PUNCTUATION, Analysis
from mailfilter.summary.japanese import phrases as japanese_phrases
from mailfilter.summary.japanese.bunsetsu import Bunsetsu, chunk
from mailfilter.summary.japanese.endings import readings
from mailfilter.summary.japanese.morphemes import tag
from mailfilter.summary.japanese.wording import without_padding
from mailfilter.summary.sentences import Sentence
from mailfilter.summary.tree import Phrase

_MOST_READINGS = 3
_NO_JAPANESE_TOPIC = re.compile(r"\d[月日時]|^[同各・]|[【】()（）…]|[「『][^」』]*$|^[^「『]*[」』]")
_LEANS_BACK = re.compile("(?:こ[のれ]|そ[のれうこ]|同|しかし|ただし|だが)(?!たび|度)")


class JapaneseAnalysis(Analysis):
    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        self._text = without_padding(sentence.text).strip(PUNCTUATION)
        self._morphemes = tag(self._text)
        self._trees: dict[bool, list[list[Phrase]]] = {}
        self.terms = [term for morpheme in self._morphemes for term in morpheme.terms]
        self.is_sentence = sentence.has_stop or self._text.endswith(("ます", "ました", "です", "ださい"))

    @property
    def leans_back(self) -> bool:
        return _LEANS_BACK.match(self.sentence.text) is not None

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
