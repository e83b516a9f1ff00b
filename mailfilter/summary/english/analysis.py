"""An English sentence, as the summary needs it."""

import re
from itertools import chain

from mailfilter.summary.english.wording import without_padding
from mailfilter.summary.english.words import classify
from mailfilter.summary.sentences import Sentence

_VERB = re.compile("[xlzP!sv]|^[eg]|[kN][eV][dkN]|[sy]e|^[dD]A?k+[kVe](?:[ARo]|p.)")
# Any word that a name or a row of figures would not have.
_PLAIN_WORD = re.compile("[^N#Tt,;c*(k]|kk|^N?k")
_UNFINISHED = re.compile("i[^,]*$|.*[dpftacuxhbi,;]$")  # "The link is", before a link
_CODE = re.compile(r"\*|.*\*.?.?\*.?.?\*")
_LEANS_BACK = re.compile(
    r" ?(?:(?:Same|But|However|Otherwise|Then|That|Instead|Or|Either|If (?:so|not))\b"
    r"|(?:\S+ ){0,2}(?i:it|they|he|she|his|her|their|this|these|those|them|him|such)\b)"
)


class EnglishAnalysis:
    """Other languages pass through too: their words are of no known class, so nothing is cut."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.text = without_padding(sentence.text)
        self.words = classify(self.text)
        self.terms = list(chain.from_iterable(self.words.terms))
        letters = self.words.letters
        self.question = sentence.text.endswith(("?", "？")) and not self.text.startswith("Please ")
        self.is_prose = bool(letters) and not ("*" in letters and _CODE.match(letters))
        trails_off = not sentence.has_stop or sentence.text.endswith("..")
        # Not a title, a name or a row of data.
        self.is_sentence = bool((_VERB if trails_off else _PLAIN_WORD).search(letters))
        is_fragment = self.text.startswith("which ") and not self.question
        self.is_finished = not (is_fragment or (trails_off and _UNFINISHED.match(letters)))


def leans_back(text: str) -> bool:
    """Whether it may be misread without what stands before it."""
    return _LEANS_BACK.match(text) is not None
