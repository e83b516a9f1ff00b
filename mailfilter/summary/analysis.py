"""A sentence in either language: its keywords now, and its trees when they are asked for."""

import re
from itertools import islice

from mailfilter.summary.english import phrases as english_phrases
from mailfilter.summary.english.wording import as_headline, without_preamble
from mailfilter.summary.english.words import classify
from mailfilter.summary.japanese import phrases as japanese_phrases
from mailfilter.summary.japanese.bunsetsu import chunk
from mailfilter.summary.japanese.endings import readings
from mailfilter.summary.japanese.morphemes import tag
from mailfilter.summary.japanese.wording import without_padding
from mailfilter.summary.sentences import Sentence
from mailfilter.summary.tree import Phrase

_MOST_READINGS = 3
_WORDS_OF_A_SENTENCE = 9  # for one that has no full stop
_PUNCTUATION = " .!?:;,。！？．、："
_LEANS_BACK = re.compile(
    r"(?:But|However|Otherwise|Then|That|If (?:so|not))\b"
    r"|(?:\S+ ){0,2}(?i:it|they|he|she|his|her|their|this|these|those)\b"
    r"|(?:こ[のれ]|そ[のれうこ]|同|しかし|ただし|だが)(?!たび|度)"
)


class Analysis:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.question = sentence.text.endswith(("?", "？"))
        if sentence.japanese:
            self._morphemes = tag(without_padding(sentence.text).rstrip(_PUNCTUATION))
            self.terms = [term for morpheme in self._morphemes for term in morpheme.terms]
            self.is_sentence = sentence.has_stop or sentence.text.endswith(
                ("ます", "ました", "です", "ださい")
            )
        else:
            self._words = classify(without_preamble(sentence.text).rstrip(_PUNCTUATION))
            self.terms = [term for word in self._words for term in word.terms]
            self.is_sentence = sentence.has_stop or len(self._words) >= _WORDS_OF_A_SENTENCE

    @property
    def leans_back(self) -> bool:
        """Whether it may be misread without the sentence before it."""
        return _LEANS_BACK.match(self.sentence.text) is not None

    def trees(self, bold: bool) -> list[list[Phrase]]:
        """One for each way to read it as a sentence, the fullest first. Only Japanese has bold ones."""
        if not self.sentence.japanese:
            return [english_phrases.parse(self._words, self.question)] if self._words and not bold else []
        chunks = chunk(self._morphemes)
        ways = islice(readings(chunks), _MOST_READINGS) if chunks else ()
        return [japanese_phrases.parse(way, bold) for way in ways]

    def headline(self) -> str:
        """All of it, in a headline's words."""
        if self.sentence.japanese:
            return "".join([morpheme.text for morpheme in self._morphemes])
        return "".join(as_headline(self._words, "".join([word.letter for word in self._words]))).strip()
