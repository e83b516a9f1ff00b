"""Naive Bayes from counts."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]


def textbook_scores(words: Floats, word_counts: Floats, class_counts: Floats) -> Floats:
    """Each class's log(count[y]/count) + sum of log((count[w][y] + 0.5)/(count[y] + 1)).

    `words` is how often a message has each word, `word_counts` (words x classes) how often each
    class has had it, and `class_counts` how many words each class has had in all.
    """
    scores: Floats = words @ np.log((word_counts + 0.5) / (class_counts + 1))
    return scores + np.log(class_counts / class_counts.sum())


def log_ratios(ham: Floats, spam: Floats, ham_lessons: float, spam_lessons: float) -> Floats:
    """How much each feature favours spam, given in how many lessons of each class it was seen."""
    seen = ham + spam
    spam_rate = spam / max(spam_lessons, 1)
    share = spam_rate / np.maximum(spam_rate + ham / max(ham_lessons, 1), 1e-9)
    favour = seen * share
    return np.log((favour + 0.25) / (seen - favour + 0.25))
