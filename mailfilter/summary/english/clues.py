"""What the tagger is told of each word: how it is spelled, and how it stands out in its message."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from mailfilter.summary.english.words import Words
from mailfilter.summary.weights import Weights

_SHAPES = (
    (re.compile(r"[A-Z]"), "A"),
    (re.compile(r"[^\W\dA-Z_]"), "a"),
    (re.compile(r"\d"), "0"),
    (re.compile(r"(.)\1+"), r"\1\1"),
)
_SMOOTHING = np.array([[0.05], [0], [0]], np.float32)
_FIRST_PLACE = 6  # so that the first few words do not tower over the next


def spelling(token: str) -> tuple[str, str, str]:
    """The word, its ending and its shape. A rare word is known by the last two."""
    shape = token.strip()
    lowered = shape.lower().replace("’", "'")
    for pattern, letter in _SHAPES:
        shape = pattern.sub(letter, shape)
    if " " in shape:  # an aside or a quotation
        shape = f"{shape[:2]} {shape[-1]}"
    return f"word {lowered}", f"ending {lowered[-3:]}", f"shape {shape[:6]}"


def prominence(sentences: Sequence[tuple[Words, Weights]]) -> NDArray[np.float32]:
    """A column for each word and mark: the logarithms of its keyword weight, its count and its place."""
    keys: list[bytes] = []
    weights: list[float] = []
    for words, of_term in sentences:
        keys += (*words.keys, b"")
        weights += (*map(of_term.get, words.keys, repeat(0.0)), 0.0)
    counts = Counter(keys)
    places = range(_FIRST_PLACE, _FIRST_PLACE + len(keys))
    rows = np.array([weights, [*map(counts.__getitem__, keys)], places], np.float32)
    rows[0] *= (len(keys) - counts[b""]) / (sum(weights) or 1)  # weightings differ in scale
    rows += _SMOOTHING
    return np.log(rows, out=rows)
