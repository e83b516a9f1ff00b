"""How text becomes the numbers that the search index holds, and what counts as a match.

Case and width are ignored. An alphabetic word matches from its start; anything else, Japanese above
all, matches anywhere. No dictionary is involved, so no word can be missed by being split otherwise.

A key packs its characters from the top bit down, so all the terms that start alike form one range.
Different terms can share a key: the index gives candidates, and `pattern` has the last word.
"""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

KEY_BITS = 32

_LETTER_RANGES = (("0", "9"), ("a", "z"), ("\u00c0", "\u052f"), ("\u1e00", "\u1fff"))
_LETTER = "[" + "".join(f"{first}-{last}" for first, last in _LETTER_RANGES) + "]"
_SCATTER = 40503  # odd, so it spreads neighbouring characters over the range and merges none


class _Cut(NamedTuple):
    """Runs of one class of characters are cut into terms of `width`, one every `step`."""

    width: int
    step: int


_SPACE, _ALPHABETIC, _OTHER = range(3)
_CUTS = {_ALPHABETIC: _Cut(width=6, step=6), _OTHER: _Cut(width=2, step=1)}


class Terms(NamedTuple):
    starts: NDArray[np.intp]  # positions in the text
    keys: NDArray[np.intp]
    spare_bits: NDArray[np.intp]  # the low bits of each key that a longer term would fill


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def pattern(folded_word: str) -> re.Pattern[str]:
    word_start = f"(?<!{_LETTER})" if re.match(_LETTER, folded_word) else ""
    return re.compile(word_start + re.escape(folded_word))


def terms_of(folded: str) -> Terms:
    codes = np.frombuffer(folded.encode("utf-32-le"), "<u4")
    classes = _CLASSES.take(codes, mode="clip")
    parts = [_cut(codes, classes == kind, cut) for kind, cut in _CUTS.items()]
    return Terms(*map(np.concatenate, zip(*parts, strict=True)))


def _cut(codes: NDArray[np.uint32], member: NDArray[np.bool_], cut: _Cut) -> Terms:
    run_starts, run_ends = np.flatnonzero(np.diff(member, prepend=False, append=False)).reshape(-1, 2).T
    counts = -((run_starts - run_ends) // cut.step)
    place_in_run = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    starts = np.repeat(run_starts, counts) + place_in_run * cut.step
    lengths = np.minimum(np.repeat(run_ends, counts) - starts, cut.width)

    bits = KEY_BITS // cut.width
    keys = np.zeros_like(starts)
    for place in range(cut.width):
        digit = codes.take(starts + place, mode="clip") * _SCATTER & (1 << bits) - 1
        keys |= digit << KEY_BITS - bits * (place + 1)
    spare_bits = KEY_BITS - bits * lengths
    return Terms(starts, keys >> spare_bits << spare_bits, spare_bits)


def _classes() -> NDArray[np.uint8]:
    classes = np.full(0x10000, _OTHER, np.uint8)
    classes[: ord(" ") + 1] = _SPACE
    for first, last in _LETTER_RANGES:
        classes[ord(first) : ord(last) + 1] = _ALPHABETIC
    return classes


_CLASSES = _classes()
