"""An English sentence as words, each with its keywords and the letter of its class in `vocabulary`."""

import re
from functools import lru_cache
from typing import NamedTuple

from mailfilter.summary.english.vocabulary import CLASS_OF, NOT_KEYWORDS
from mailfilter.summary.links import LINK
from mailfilter.text.words import split_words

# An aside, a quotation, a word or a punctuation mark.
_TOKEN = re.compile(
    r'(?:\([^()]{2,200}(?:\)|$)|["“][^"”]{1,80}["”]|\'\w[^\']{1,40}\')(?![^\s,;:])|\S*[^\s,;:]|[,;:]'
)
_CONTRACTION = re.compile(r"(?:i|we|you|he|she|it|they|there|here|that)'(?:m|re|ve|ll|d|s)$")
_CODE = re.compile(r"[={}|\\<>^~\[\]]|^\W+$")
_NOT_NOUNS = bytes(set(range(128)) - set(b"kNVT#"))
_NAMES = ("May", "US", "IT", "AM", "Will")
_CLASS_OF_ENDING = {"ed": "e", "ly": "R"}
_ADJECTIVE_ENDINGS = ("ible", "able", "ous", "ful", "less")

# Context settles the class of these; each pattern matches the one letter that it changes.
_VERBS = re.compile(
    r"V(?:(?<=[lPsz!ty].)|(?<=[lPsz!xy][rRn].)|(?<=[kN][hw].)"  # "will call", "which calls"
    r"|(?<![dApf].)(?=[dDmy]))"  # "call me"
    r"|o(?<=s.)|k(?:(?<=[Ps].)|(?<=.[l!].)|(?<=[lPs][rRn].)|(?<=^l[sy].)"  # "we like", "can you amend"
    r"|(?<=[tcy].)(?=[dDmy])|(?<=[kN][hw].)(?![kNV]*[xlve]))"  # "to amend the", "which amends"
)
_NOUNS = re.compile(r"[vVg](?<=[dA].)|V(?:(?<=[pfq].)|(?=[xlf!]))")  # "a look", "work is"
_ADJECTIVES = re.compile(r"e(?<=[dApf].)|i(?<=d.)|j(?<=d.)(?=[kNVTL])")  # "the signed lease"
_MEANS_WHETHER = re.compile(" (?:see|ask|asked|wonder|wondering|know|check|determine|sure) (?:if|when) ")
_WHEN_IN_THE_PAST = re.compile("W(?=(?:[sy]|d?[kN]+)e)")  # sets no condition
_AFTER_VERB = re.compile("(?<=[vVegj])i")


class Words(NamedTuple):
    texts: tuple[str, ...]  # each with the space in front of it
    letters: str
    terms: tuple[tuple[bytes, ...], ...]


def classify(sentence: str) -> Words:
    tokens = _tokens(sentence)
    if not tokens:
        return Words((), "", ())
    texts, classes, terms = zip(*map(_word, tokens), strict=True)
    letters = "".join(classes)
    if letters[0] == "N":  # capitalized for its place, perhaps
        plain = _word(tokens[0].lower())[1]
        if plain == "v" or (plain != "k" and letters[1:2] != "N"):
            letters = plain + letters[1:]
    if " am " in sentence:
        letters = letters.replace("#x", "#T")
    if "W" in letters:
        letters = _WHEN_IN_THE_PAST.sub("b", letters).replace("W", "i")
    if "i" in letters and _MEANS_WHETHER.search(sentence):
        letters = _AFTER_VERB.sub("w", letters, count=1)
    letters = _VERBS.sub("v", _NOUNS.sub("k", _ADJECTIVES.sub("A", letters)))
    return Words(texts, letters, terms)


def count_nouns(letters: str) -> int:
    return len(letters.encode().translate(None, _NOT_NOUNS))


def _tokens(sentence: str) -> list[str]:
    """An aside or a short quotation is one token."""
    if "(" in sentence or '"' in sentence or "“" in sentence or " '" in sentence:
        return _TOKEN.findall(sentence)
    return sentence.replace(", ", " , ").replace(": ", " : ").replace("; ", " ; ").split()


@lru_cache(maxsize=20_000)
def _word(token: str) -> tuple[str, str, tuple[bytes, ...]]:
    plain = token.isascii() and token.isalnum()
    found = [token.lower().encode()] if plain else split_words(token.replace(LINK, ""))
    terms = tuple([term for term in found if term not in NOT_KEYWORDS])
    return token if token in ",;:" else f" {token}", _letter(token), terms


def _letter(token: str) -> str:
    lowered = token.lower().replace("’", "'").strip("*_")
    if (letter := CLASS_OF.get(lowered)) and token not in _NAMES:
        return "N" if letter in "kvVeAjL" and token.istitle() else letter
    if not token.isalpha() and (letter := _letter_by_marks(token, lowered)):
        return letter
    if token[0].isupper() or not token[0].isalpha():
        return "N"
    if lowered.endswith(_ADJECTIVE_ENDINGS) and len(lowered) > len("table"):
        return "A"
    return "g" if lowered.endswith("ing") else _CLASS_OF_ENDING.get(lowered[-2:], "k")


def _letter_by_marks(token: str, lowered: str) -> str:
    if token[0] == "(" and (token[-1] == ")" or " " in token):  # code, negations and conditions stay
        matters = _CODE.search(token) or any(_letter(word) in "n!i" for word in re.findall(r"[\w'’]+", token))
        return "k" if matters else "("
    if lowered.endswith("n't"):
        return "!"
    if _CONTRACTION.match(lowered):
        return "z"
    if token[0] not in "\"“'" and _CODE.search(token):
        return "*"
    return "#" if token[0].isdigit() or token[0] in "$€£#" else ""
