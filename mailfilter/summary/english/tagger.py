"""A small neural network that gives each word of a sentence the log odds of each `Tag`.

A word's vector is the sum of those of its spelling. Each layer adds to it what it makes of the word
and of what stands to either side. There are no biases: the vectors can hold a constant, at no cost.
`training.english` fits the weights.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mailfilter.summary.english.clues import spelling
from mailfilter.summary.sentences import LONGEST

Matrix = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("tagger.npz")
WHOLE_SENTENCE = 0
REACHES = (1, 2, WHOLE_SENTENCE, 1)  # how many words away each layer looks
UNKNOWN = 0  # the row of a spelling that was not learned
_MARGIN = max(REACHES)

# How much each word (column) counts for each later word (row). It is a view of one vector.
_MOST_TOKENS = 2 * LONGEST
_BY_DISTANCE = np.concatenate([np.zeros(_MOST_TOKENS), 0.3 * 0.95 ** np.arange(1, _MOST_TOKENS)]).round(9)
FADING = sliding_window_view(_BY_DISTANCE.astype(np.float32), _MOST_TOKENS)[:, ::-1]


class Tagger:
    def __init__(self, file: Path) -> None:
        with np.load(file) as arrays:
            clues = arrays["clues"].tobytes().decode().split("\n")
            self._vectors: Matrix = arrays["vectors"].astype(np.float32)
            self._layers = list(zip(REACHES, arrays["layers"], strict=True))
            self._output: Matrix = arrays["output"]
            self.of_prominence: Matrix = arrays["prominence"]  # adds to the log odds of Tag.TITLE
        self._row_of = {clue: row for row, clue in enumerate(clues)}
        self._known = {clue.removeprefix("word ") for clue in clues}
        self._vector = lru_cache(maxsize=10_000)(self._vector_of)
        self._margin = bytes(_MARGIN * self._vectors[0].nbytes)

    def log_odds(self, tokens: Sequence[str]) -> Matrix:
        """A row for each tag, and a column for each token."""
        size = len(tokens)
        joined = bytearray().join([self._margin, *map(self._vector, tokens), self._margin])
        padded = np.ndarray((size + 2 * _MARGIN, self._vectors.shape[1]), np.float32, joined)
        words = padded[_MARGIN:-_MARGIN]
        for reach, weights in self._layers:
            if reach == WHOLE_SENTENCE:
                earlier = np.ascontiguousarray(FADING[:size, :size])
                before, after = earlier.dot(words), earlier.T.dot(words)
            else:
                before = padded[_MARGIN - reach : _MARGIN - reach + size]
                after = padded[_MARGIN + reach : _MARGIN + reach + size]
            change = np.concatenate((before, words, after), 1).dot(weights)
            words += np.maximum(change, 0, out=change)
        odds: Matrix = self._output.dot(words.T)
        return odds

    def share_known(self, sentence: str) -> float:
        words = sentence.lower().replace(",", "").split()
        return sum(map(self._known.__contains__, words)) / max(len(words), 1)

    def _vector_of(self, token: str) -> bytes:
        """Bytes are much cheaper to join than arrays."""
        word, ending, shape = [self._vectors[self._row_of.get(clue, UNKNOWN)] for clue in spelling(token)]
        vector: Matrix = word + ending + shape
        return vector.tobytes()


@cache
def tagger() -> Tagger:
    return Tagger(WEIGHTS)
