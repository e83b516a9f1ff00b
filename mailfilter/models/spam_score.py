"""The spam score: Bayes and the log-linear weights, fused and calibrated, as a sum over features."""

import math
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mailfilter.features.groups import Group, Vector
from mailfilter.models import bayes, calibration
from mailfilter.models.bayes import Counts
from mailfilter.models.loglinear import Floats
from mailfilter.models.spam import GROUP_WEIGHTS, SpamModel, linear_inputs, missing_lessons
from mailfilter.models.stack import Stack

_BAYES_SHARE = 0.2
_BORDER_SHARE = 0.27  # more than Bayes's own, as the log-linear score tilts along with it
_BAYES_ALONE = 0.35
_SCRIPT_DISCOUNT = 1.5
_MAX_OWN_WEIGHT = 5.0
_LATE_STRETCH_HANDICAP = 2.0  # long ham has many stretches, and one will look bad by chance
_STRETCH_ABSTAINERS = 15.0


class Score(NamedTuple):
    log_odds: float  # the contributions, plus the baseline and the script discount
    bayes: float  # the log-odds by the counts alone
    linear: float  # the log-odds by the weights alone
    contributions: Floats  # one for each key of the vector
    baseline: float
    script_discount: float
    missing: str  # what must be learned before the score may be trusted


class _Reading(NamedTuple):
    """One way to read one vector."""

    fused: Floats  # for each key of the stack
    group_sums: list[float]
    votes: float
    handicap: float

    def total(self) -> float:
        return sum(self.group_sums) - self.handicap


def score_all(vectors: Sequence[Vector], layers: Sequence[SpamModel]) -> list[Score]:
    """`layers` is the site's model, and after it the user's own if there is one."""
    stack = Stack(vectors)
    counts, weights, border_correction = _pool(stack.keys, *layers)
    bounds = stack.bounds()
    readings = _spammiest_readings(vectors, stack, bounds, counts, weights)

    border = calibration.expected_border(counts.ham_lessons, counts.spam_lessons) + border_correction
    confidence = calibration.confidence(counts.ham_lessons)
    missing = missing_lessons(sum(layer.ham for layer in layers), sum(layer.spam for layer in layers))
    scores = []
    for (fused, group_sums, votes, handicap), starts in zip(readings, bounds, strict=True):
        tilt = _script_tilt(counts, slice(starts[Group.SCRIPT], starts[-1]))
        discount = -min(tilt, max(sum(group_sums[: Group.SENDER]), 0.0))
        total, baseline = sum(group_sums), -(border * _BORDER_SHARE + handicap)
        scores.append(
            Score(
                log_odds=(total + baseline + discount) * confidence,
                bayes=((votes - border) * _BAYES_ALONE + discount) * confidence,
                linear=total - votes * _BAYES_SHARE,
                contributions=fused[starts[0] : starts[-1]] * confidence,
                baseline=baseline * confidence,
                script_discount=discount * confidence,
                missing=missing,
            )
        )
    return scores


def score(vector: Vector, layers: Sequence[SpamModel]) -> Score:
    return score_all([vector], layers)[0]


def _spammiest_readings(
    vectors: Sequence[Vector], stack: Stack, bounds: list[list[int]], counts: Counts, weights: Floats
) -> list[_Reading]:
    """Innocent words must not dilute a pitch, so each body's spammiest stretch is also read alone."""
    ratios, salience = counts.weigh()

    def read(handicaps: list[float]) -> Iterator[_Reading]:
        votes = bayes.votes(ratios, salience, stack, GROUP_WEIGHTS)
        fused = votes * _BAYES_SHARE + linear_inputs(counts, salience, stack) * weights
        vote_totals = map(sum, stack.sums(votes).tolist())
        return map(_Reading, repeat(fused), stack.sums(fused).tolist(), vote_totals, handicaps)

    whole = read([0.0] * len(vectors))
    pulls, handicaps = ratios * salience, []
    for vector, starts in zip(vectors, bounds, strict=True):
        body = slice(starts[0], starts[Group.SUBJECT])
        stretches = vector.stretches[: body.stop - body.start]
        stretch = _spammiest_stretch(pulls[body], salience[body], stretches)
        salience[body] *= stretches == stretch
        handicaps.append(_LATE_STRETCH_HANDICAP if stretch else 0.0)
    return [max(pair, key=_Reading.total) for pair in zip(whole, read(handicaps), strict=True)]


def _pool(
    keys: NDArray[np.uint32], site: SpamModel, own: SpamModel | None = None
) -> tuple[Counts, Floats, float]:
    rows = site.read(keys)
    counts = site.counts(rows)
    if own is None or not own.ham + own.spam:
        return counts, rows["weight"], site.border_correction

    # A user's few lessons must be heard over the site's many.
    own_rows = own.read(keys)
    own_counts = own.counts(own_rows)
    loudness = min(1 + (site.ham + site.spam) / (own.ham + own.spam), _MAX_OWN_WEIGHT)
    pooled = Counts(
        counts.ham + loudness * own_counts.ham,
        counts.spam + loudness * own_counts.spam,
        site.ham + loudness * own.ham,
        site.spam + loudness * own.spam,
    )

    # Weights are only as good as the smaller class that they were fitted on.
    own_basis, site_basis = min(own.ham, own.spam), min(site.ham, site.spam)
    trust = own_basis / max(own_basis + site_basis, 1)
    weights = (1 - trust) * rows["weight"] + trust * own_rows["weight"]
    return pooled, weights, (1 - trust) * site.border_correction + trust * own.border_correction


def _spammiest_stretch(pulls: Floats, salience: Floats, stretches: NDArray[np.uint8]) -> int:
    known = np.bincount(stretches, salience)
    if len(known) < 2:
        return 0
    return int((np.bincount(stretches, pulls) / (known + _STRETCH_ABSTAINERS)).argmax())


def _script_tilt(counts: Counts, script: slice) -> float:
    """Where mostly spam was learned in a script, all its words look like spam. By about this much."""
    ham, spam = counts.ham[script].tolist(), counts.spam[script].tolist()
    if not (ham and counts.ham_lessons and counts.spam_lessons):
        return 0.0
    one_lesson = 1 / (counts.ham_lessons + counts.spam_lessons)
    tilt = (min(spam) / counts.spam_lessons + one_lesson) / (min(ham) / counts.ham_lessons + one_lesson)
    return _SCRIPT_DISCOUNT * math.log(max(tilt, 1))
