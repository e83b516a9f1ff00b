"""The heaviest keywords of a message, spelled as its sender spelled them."""

import re

from mailfilter.summary.ranking import Ranked, all_weights

_LONGEST = 30
_LONGEST_COMPOUND = 10
_SAYS_LITTLE = re.compile(r"\d|[a-zぁ-ん]{2}$")
_COMPOUND = re.compile("[々一-鿿]+|[ァ-ー]+")


def keywords(ranked: list[Ranked], count: int) -> tuple[str, ...]:
    weights = all_weights(ranked)
    text = " ".join([entry.analysis.sentence.text for entry in ranked])
    lowered = text.lower()
    if len(lowered) != len(text):  # "İ" grows in lower case, and places would no longer agree
        text = lowered

    found: dict[str, None] = {}
    for term in sorted(weights, key=weights.__getitem__, reverse=True):
        if len(found) == count:
            break
        word = _spelling(term.decode(), text, lowered)
        if 1 < len(word) <= _LONGEST and not _SAYS_LITTLE.match(word):
            found[word] = None
    return tuple(found)


def _spelling(word: str, text: str, lowered: str) -> str:
    """MeCab's short words grow back into their compound: 予算 into 予算会議."""
    start = lowered.find(word)
    if start < 0:
        return ""
    if not word.isascii():
        for compound in _COMPOUND.finditer(
            text, max(start - _LONGEST_COMPOUND, 0), start + 2 * _LONGEST_COMPOUND
        ):
            if compound.start() <= start < compound.end() and word in compound[0]:
                return compound[0] if len(compound[0]) <= _LONGEST_COMPOUND else word
    inside_another = start and lowered[start - 1].isalnum() and lowered[start - 1].isascii()
    return word if inside_another else text[start : start + len(word)]
