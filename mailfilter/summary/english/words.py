"""An English sentence as words, each with its keywords and the letter of its class in `vocabulary`."""

import re
from functools import lru_cache
from typing import NamedTuple

from mailfilter.summary.english.vocabulary import CLASS_OF, NOT_KEYWORDS
from mailfilter.summary.links import LINK
from mailfilter.text.words import split_words

_TOKEN = re.compile(r'\([^()]{2,200}\)(?![^\s,;:])|["“][^"”]{1,80}["”](?![^\s,;:])|\S*[^\s,;:]|[,;:]')
# After these, "if" means "whether".
_ASKING = (" see", " ask", " asked", " wonder", " wondering", " know", " check", " determine")
_SMALL_WORD = re.compile("[xztpf]")
_CONTRACTION = re.compile(r"(?:i|we|you|he|she|it|they|there|here|that)'(?:m|re|ve|ll|d|s)$")


class Word(NamedTuple):
    text: str  # with the space in front of it
    letter: str
    terms: tuple[bytes, ...]


def classify(sentence: str) -> list[Word]:
    words = list(map(_word, _tokens(sentence)))
    if words and words[0].letter == "N":  # capitalized for its place, perhaps
        letter = _word(words[0].text.strip().lower()).letter
        if letter in "eg" and len(words[0].text) > 5:
            words[0] = words[0]._replace(letter=letter)
    if " if " in sentence:
        for index, word in enumerate(words[1:], 1):
            if word.text == " if" and words[index - 1].text in _ASKING and "let" not in sentence.lower():
                words[index] = word._replace(letter="w")
    return words


def is_english(words: list[Word], letters: str) -> bool:
    return _SMALL_WORD.search(letters) is not None or any(word.text == " the" for word in words)


def _tokens(sentence: str) -> list[str]:
    """An aside or a short quotation is one token."""
    spaced = sentence.replace(", ", " , ").replace(": ", " : ").replace("; ", " ; ")
    if "(" not in spaced and '"' not in spaced and "“" not in spaced:
        return spaced.split()
    return _TOKEN.findall(sentence)


@lru_cache(maxsize=20_000)
def _word(token: str) -> Word:
    plain = token.isascii() and token.isalnum()
    found = [token.lower().encode()] if plain else split_words(token.replace(LINK, ""))
    terms = tuple([term for term in found if term not in NOT_KEYWORDS])
    return Word(token if token in ",;:" else f" {token}", _letter(token), terms)


def _letter(token: str) -> str:
    lowered = token.lower().replace("’", "'").strip("*_")
    if lowered in CLASS_OF and token not in ("May", "US", "IT", "AM"):
        return CLASS_OF[lowered]
    if token in ("Attached", "Announcing", "Confirming", "Thanks"):  # how `wording` opens a headline
        return "e"
    if token[0] == "(" and token[-1] == ")":
        return "k" if any(_letter(word) in "ni" for word in re.findall(r"[\w'’]+", token)) else "("
    if lowered.endswith("n't"):
        return "n"
    if _CONTRACTION.match(lowered):
        return "z"
    if token[0].isdigit() or token[0] in "$€£#":
        return "#"
    if not token[0].islower():
        return "N"
    return "e" if lowered.endswith("ed") else "g" if lowered.endswith("ing") else "k"
