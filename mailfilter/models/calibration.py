"""Where ham ends and spam begins on the Bayes scale. That depends on the site, so it is measured."""

import math
from collections.abc import Sequence

import numpy as np

_SHIFT_PER_LOG_IMBALANCE = 7.0
_TAIL_PERCENT = 5
_HAM_TO_RAISE, _HAM_TO_LOWER = 100, 200  # with this much, half of a correction is believed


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
    correction = measured - expected_border(ham_lessons, spam_lessons)
    # A little ham may all be of one easy kind, so lowering the border takes more of it than raising.
    basis = ham_lessons / _HAM_TO_RAISE if correction > 0 else (ham_lessons / _HAM_TO_LOWER) ** 2
    return correction * basis / (basis + 1)


def confidence(ham_lessons: float) -> float:
    """A factor on the log-odds. A model that has seen little ham cannot be sure that a message is none."""
    root = math.sqrt(max(ham_lessons, 1))
    return root / (root + 4)
