"""The spam score: Bayes and the log-linear weights, fused and calibrated, as a sum over features."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mailfilter.features.groups import Group, Vector
from mailfilter.models import bayes, calibration
from mailfilter.models.bayes import Counts, Floats
from mailfilter.models.spam import GROUP_WEIGHTS, SpamModel, linear_inputs, missing_lessons

_BAYES_SHARE = 0.2
_BORDER_SHARE = 0.27  # more than Bayes's own, as the log-linear score tilts along with it
_BAYES_ALONE = 0.35
_SCRIPT_DISCOUNT = 1.5
_MAX_OWN_WEIGHT = 5.0


class Score(NamedTuple):
    log_odds: float  # the contributions, plus the baseline and the script discount
    bayes: float  # the log-odds by the counts alone
    linear: float  # the log-odds by the weights alone
    contributions: Floats  # one for each key of the vector
    baseline: float
    script_discount: float
    missing: str  # what must be learned before the score may be trusted


def score(vector: Vector, layers: Sequence[SpamModel]) -> Score:
    """`layers` is the site's model, and after it the user's own if there is one."""
    counts, weights, border_correction = _pool(vector, *layers)
    groups = vector.groups.astype(np.intp)
    ratios, salience = counts.weigh()
    votes = bayes.votes(ratios, salience, groups, GROUP_WEIGHTS)
    linear = linear_inputs(counts, salience, groups) * weights

    border = calibration.expected_border(counts.ham_lessons, counts.spam_lessons) + border_correction
    confidence = calibration.confidence(counts.ham_lessons)
    contributions = (votes * _BAYES_SHARE + linear) * confidence
    baseline = -border * _BORDER_SHARE * confidence
    discount = _script_discount(counts, int(groups.searchsorted(Group.SCRIPT))) * confidence
    return Score(
        log_odds=float(contributions.sum()) + baseline + discount,
        bayes=(float(votes.sum()) - border) * _BAYES_ALONE * confidence + discount,
        linear=float(linear.sum()),
        contributions=contributions,
        baseline=baseline,
        script_discount=discount,
        missing=missing_lessons(sum(layer.ham for layer in layers), sum(layer.spam for layer in layers)),
    )


def _pool(vector: Vector, site: SpamModel, own: SpamModel | None = None) -> tuple[Counts, Floats, float]:
    rows = site.read(vector.keys)
    counts = site.counts(rows)
    if own is None or not own.ham + own.spam:
        return counts, rows["weight"], site.border_correction

    # A user's few lessons must be heard over the site's many.
    own_rows = own.read(vector.keys)
    loudness = min(1 + (site.ham + site.spam) / (own.ham + own.spam), _MAX_OWN_WEIGHT)
    pooled = Counts._make(a + loudness * b for a, b in zip(counts, own.counts(own_rows), strict=True))

    # Weights are only as good as the smaller class that they were fitted on.
    own_basis, site_basis = min(own.ham, own.spam), min(site.ham, site.spam)
    trust = own_basis / max(own_basis + site_basis, 1)
    weights = (1 - trust) * rows["weight"] + trust * own_rows["weight"]
    return pooled, weights, (1 - trust) * site.border_correction + trust * own.border_correction


def _script_discount(counts: Counts, first: int) -> float:
    """Where mostly spam was learned in a script, all its words look like spam. That is taken back."""
    ham, spam = counts.ham[first:].tolist(), counts.spam[first:].tolist()
    if not (ham and counts.ham_lessons and counts.spam_lessons):
        return 0.0
    one_lesson = 1 / (counts.ham_lessons + counts.spam_lessons)
    tilt = (min(spam) / counts.spam_lessons + one_lesson) / (min(ham) / counts.ham_lessons + one_lesson)
    return -_SCRIPT_DISCOUNT * math.log(tilt) if tilt > 1 else 0.0
