"""Naive Bayes from counts.

The textbook sum treats a thousand words of one footer as a thousand witnesses. Here each feature
group casts one vote instead: the mean of its features' log-likelihood ratios, in which rare and
one-sided features count most.
"""

import math
from typing import NamedTuple

import numpy as np

from mailfilter.models.loglinear import Floats
from mailfilter.models.stack import Stack

_PSEUDO_COUNT = 0.02  # shared between the classes in proportion to their size
_SINGLE_SIGHTING = math.log1p(2 / _PSEUDO_COUNT)  # its ratio, when the classes are of one size
_ABSTAINERS = 2.0  # in every group, so that a vote resting on a feature or two is a weak one


class Counts(NamedTuple):
    """In how many lessons of each class some features were seen, and how many lessons there were."""

    ham: Floats
    spam: Floats
    ham_lessons: float
    spam_lessons: float

    def weigh(self) -> tuple[Floats, Floats]:
        """Each feature's log-likelihood ratio for spam, and its salience: about 1 if rare, 0 if unseen."""
        lessons = self.ham_lessons + self.spam_lessons + 1
        floor = _PSEUDO_COUNT / lessons
        spam_rates = self.spam / max(self.spam_lessons, 1) + floor
        ratios = np.log(spam_rates / (self.ham / max(self.ham_lessons, 1) + floor))
        rarity = np.log(lessons / np.maximum(self.ham + self.spam, 1))
        return ratios, rarity * np.abs(ratios) / (math.log(lessons + 1) * _SINGLE_SIGHTING)


def votes(ratios: Floats, salience: Floats, stack: Stack, group_weights: Floats) -> Floats:
    """Each feature's part in the weighted sum of the groups' votes."""
    shares = group_weights / (stack.sums(salience) + _ABSTAINERS)
    parts: Floats = ratios * salience * stack.spread(shares)
    return parts


def textbook_scores(words: Floats, word_counts: Floats, class_counts: Floats) -> Floats:
    """Each class's log(count[y]/count) + sum of log((count[w][y] + 0.5)/(count[y] + 1)).

    `words` is how often a message has each word, `word_counts` (words x classes) how often each
    class has had it, and `class_counts` how many words each class has had in all.
    """
    scores: Floats = words @ np.log((word_counts + 0.5) / (class_counts + 1))
    scores += np.log(class_counts / class_counts.sum())
    return scores
