"""The spam score: Bayes and the log-linear weights, fused and calibrated, as a sum over features."""

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mailfilter.features.groups import Group, Vector
from mailfilter.models import bayes, calibration
from mailfilter.models.bayes import Counts
from mailfilter.models.loglinear import Floats
from mailfilter.models.spam import GROUP_WEIGHTS, SpamModel, linear_inputs, missing_lessons

_BAYES_SHARE = 0.2
_BORDER_SHARE = 0.27  # more than Bayes's own, as the log-linear score tilts along with it
_BAYES_ALONE = 0.35
_SCRIPT_DISCOUNT = 1.5
_MAX_OWN_WEIGHT = 5.0
_LATE_STRETCH_HANDICAP = 2.0  # long ham has many stretches, and one will look bad by chance
_STRETCH_ABSTAINERS = 15.0
_SECTION_ENDS = np.array([Group.SUBJECT, Group.SENDER, Group.SCRIPT])  # a vector is sorted by group


class Score(NamedTuple):
    log_odds: float  # the contributions, plus the baseline and the script discount
    bayes: float  # the log-odds by the counts alone
    linear: float  # the log-odds by the weights alone
    contributions: Floats  # one for each key of the vector
    baseline: float
    script_discount: float
    missing: str  # what must be learned before the score may be trusted


class _Reading(NamedTuple):
    total: float
    fused: Floats
    votes: Floats
    handicap: float


def score(vector: Vector, layers: Sequence[SpamModel]) -> Score:
    """`layers` is the site's model, and after it the user's own if there is one."""
    counts, weights, border_correction = _pool(vector, *layers)
    groups = vector.groups.astype(np.intp)
    body_end, text_end, script_start = groups.searchsorted(_SECTION_ENDS).tolist()
    ratios, salience = counts.weigh()

    def read(salience: Floats, handicap: float) -> _Reading:
        votes = bayes.votes(ratios, salience, groups, GROUP_WEIGHTS)
        fused = votes * _BAYES_SHARE + linear_inputs(counts, salience, groups) * weights
        return _Reading(float(fused.sum()) - handicap, fused, votes, handicap)

    # Innocent words must not dilute a pitch, so the body's spammiest stretch is also read alone.
    reading = read(salience, 0.0)
    stretches = vector.stretches[:body_end]
    stretch = _spammiest_stretch(ratios[:body_end], salience[:body_end], stretches)
    if stretch is not None:
        salience[:body_end] *= stretches == stretch
        alone = read(salience, _LATE_STRETCH_HANDICAP if stretch else 0.0)
        reading = max(reading, alone, key=attrgetter("total"))
    total, fused, votes, handicap = reading

    border = calibration.expected_border(counts.ham_lessons, counts.spam_lessons) + border_correction
    confidence = calibration.confidence(counts.ham_lessons)
    discount = -min(_script_tilt(counts, script_start), max(float(fused[:text_end].sum()), 0.0))
    vote_total = float(votes.sum())
    return Score(
        log_odds=(total - border * _BORDER_SHARE + discount) * confidence,
        bayes=((vote_total - border) * _BAYES_ALONE + discount) * confidence,
        linear=total + handicap - vote_total * _BAYES_SHARE,
        contributions=fused * confidence,
        baseline=-(border * _BORDER_SHARE + handicap) * confidence,
        script_discount=discount * confidence,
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
    pooled = Counts(
        counts.ham + loudness * own_rows["ham"],
        counts.spam + loudness * own_rows["spam"],
        site.ham + loudness * own.ham,
        site.spam + loudness * own.spam,
    )

    # Weights are only as good as the smaller class that they were fitted on.
    own_basis, site_basis = min(own.ham, own.spam), min(site.ham, site.spam)
    trust = own_basis / max(own_basis + site_basis, 1)
    weights = (1 - trust) * rows["weight"] + trust * own_rows["weight"]
    return pooled, weights, (1 - trust) * site.border_correction + trust * own.border_correction


def _spammiest_stretch(ratios: Floats, salience: Floats, stretches: NDArray[np.uint8]) -> int | None:
    """None if the body has only one."""
    known = np.bincount(stretches, salience)
    if len(known) < 2:
        return None
    return int((np.bincount(stretches, ratios * salience) / (known + _STRETCH_ABSTAINERS)).argmax())


def _script_tilt(counts: Counts, first: int) -> float:
    """Where mostly spam was learned in a script, all its words look like spam. By about this much."""
    ham, spam = counts.ham[first:].tolist(), counts.spam[first:].tolist()
    if not (ham and counts.ham_lessons and counts.spam_lessons):
        return 0.0
    one_lesson = 1 / (counts.ham_lessons + counts.spam_lessons)
    tilt = (min(spam) / counts.spam_lessons + one_lesson) / (min(ham) / counts.ham_lessons + one_lesson)
    return _SCRIPT_DISCOUNT * math.log(max(tilt, 1))
