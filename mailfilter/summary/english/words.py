"""An English sentence as words, each with its keywords and a letter for what it means to a cut.

n negation   l limit or exception   i condition   q "all", "any"        u "but"   c "and", "or"
w opens an inner clause             s may open any clause               x "is", "will"
( aside      * symbols or code      , ; punctuation                     . any other word
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mailfilter.summary.english.vocabulary import LETTER_OF, NOT_KEYWORDS
from mailfilter.summary.links import LINK
from mailfilter.text.words import split_words

# An aside, a quotation, a word or a punctuation mark.
_TOKEN = re.compile(
    r'(?:\([^()]{2,200}(?:\)|$)|["“][^"”]{1,80}["”]|\'\w[^\']{1,40}\')(?![^\s,;:])|\S*[^\s,;:]|[,;:]'
)
_CODE = re.compile(r"[={}|\\<>^~\[\]]|^\W+$")
_WHETHER = {(f" {verb}", " if") for verb in ("see", "ask", "asked", "wonder", "wondering", "check", "sure")}
_INNER_WORD = re.compile(r"[\w'’]+")


class Words(NamedTuple):
    texts: tuple[str, ...]  # each with the space in front of it
    letters: str
    terms: tuple[tuple[bytes, ...], ...]
    keys: tuple[bytes, ...]  # each word's longest term, which stands for it; empty if it has none


def words_of(sentence: str) -> Words:
    if not (tokens := _TOKEN.findall(sentence)):
        return Words((), "", (), ())
    texts, letters, terms, keys = zip(*map(_word, tokens), strict=True)
    if "i" in letters:
        pairs = zip(pairwise(("", *texts)), letters, strict=True)
        letters = tuple(["w" if pair in _WHETHER else letter for pair, letter in pairs])
    return Words(texts, "".join(letters), terms, keys)


@lru_cache(maxsize=20_000)
def _word(token: str) -> tuple[str, str, tuple[bytes, ...], bytes]:
    terms = tuple([term for term in split_words(token.replace(LINK, "")) if term not in NOT_KEYWORDS])
    return token if token in ",;:" else f" {token}", _letter(token), terms, max(terms, key=len, default=b"")


def _letter(token: str) -> str:
    lowered = token.lower().replace("’", "'").strip("*_")
    if letter := LETTER_OF.get(lowered):
        return letter
    if token[0] == "(" and (token[-1] == ")" or " " in token):  # code, negations and conditions stay
        matters = _CODE.search(token) or any(_letter(word) in "nli" for word in _INNER_WORD.findall(token))
        return "." if matters else "("
    if lowered.endswith("n't"):
        return "n"
    return "*" if token[0] not in "\"“'&/@+" and _CODE.search(token) else "."
