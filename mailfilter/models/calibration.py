"""Where ham ends and spam begins on the Bayes scale. That depends on the site, so it is measured."""

import math
from collections.abc import Sequence

import numpy as np

_SHIFT_PER_LOG_IMBALANCE = 7.0
_TAIL_PERCENT = 5
_HAM_FOR_HALF_TRUST = 100


def expected_border(ham_lessons: float, spam_lessons: float) -> float:
    """The larger class has seen more words by chance, which tilts every score its way."""
    return _SHIFT_PER_LOG_IMBALANCE * math.log(max(spam_lessons, 1) / max(ham_lessons, 1))


def border_correction(
    ham_scores: Sequence[float], spam_scores: Sequence[float], ham_lessons: int, spam_lessons: int
) -> float:
    """What to add to the expected border, given lessons' scores without their own counts.

    The border lies midway between the classes' near tails, but never inside the ham's.
    """
    ham_tail = float(np.percentile(ham_scores, 100 - _TAIL_PERCENT))
    spam_tail = float(np.percentile(spam_scores, _TAIL_PERCENT))
    measured = max(ham_tail, (ham_tail + spam_tail) / 2)
    trust = ham_lessons / (ham_lessons + _HAM_FOR_HALF_TRUST)
    return trust * (measured - expected_border(ham_lessons, spam_lessons))


def confidence(ham_lessons: float) -> float:
    """A factor on the log-odds. A model that has seen little ham cannot be sure that a message is none."""
    root = math.sqrt(max(ham_lessons, 1))
    return root / (root + 4)
