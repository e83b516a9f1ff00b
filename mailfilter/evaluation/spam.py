"""Measures the spam verdict, and compares feature sets and learners on the same messages."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from mailfilter.assessment import log_odds_of, probability
from mailfilter.config.spam import SpamSettings
from mailfilter.evaluation import measures
from mailfilter.evaluation.examples import Example
from mailfilter.evaluation.measures import Curve, Flags, Quality
from mailfilter.evaluation.replay import replay_blocks
from mailfilter.features.groups import Group
from mailfilter.models import spam_score
from mailfilter.models.loglinear import Floats
from mailfilter.models.spam import SpamModel
from mailfilter.models.stack import STACKED
from mailfilter.models.window import newest_of_each

HAM_LOSS = 0.001  # that a suggested threshold may cause
ALL_FEATURES = "words, phrases, headers"

_WORDS = (Group.WORD, Group.SCRIPT)
_SMALLER_FEATURE_SETS = {"words": _WORDS, "words, phrases": (*_WORDS, Group.PAIR, Group.PHRASE)}


class Ranking(msgspec.Struct):
    """How well some scores put spam above ham, whatever the threshold."""

    name: str
    one_minus_auc: float
    spam_missed_at_ham_loss: float
    precision_by_recall: Curve


class SpamReport(msgspec.Struct):
    messages: int
    confusion: dict[str, dict[str, int]]  # by true label, then by verdict
    threshold: float
    precision: float
    recall: float
    f1: float
    ranking: Ranking
    suggested_threshold: float
    at_suggested_threshold: dict[str, int]
    learning_curves: dict[str, Curve]
    feature_sets: list[Ranking] = []
    learners: list[Ranking] = []


class _Scores(NamedTuple):
    positions: NDArray[np.intp]
    fused: Floats
    bayes: Floats
    linear: Floats


def evaluate_spam(
    examples: Sequence[Example], settings: SpamSettings, block: int, *, compare: bool
) -> SpamReport | None:
    """None unless both spam and ham came after the model was old enough to give verdicts."""
    if len({example.spam for example in examples}) < 2:
        return None
    scores = _replayed(examples, Group, block)
    is_spam = np.array([example.spam for example in examples])[scores.positions]
    if is_spam.all() or not is_spam.any():
        return None
    rules = np.array([example.rules for example in examples], float)[scores.positions]
    report = _report(scores.positions, scores.fused + rules, is_spam, settings)
    if compare:
        by_features = {
            name: _replayed(examples, groups, block).fused for name, groups in _SMALLER_FEATURE_SETS.items()
        }
        by_learner = {"Bayes": scores.bayes, "log-linear": scores.linear, "fused": scores.fused}
        if settings.rules or settings.allow or settings.block:
            by_learner = {"rules": rules, **by_learner, "fused with rules": scores.fused + rules}
        by_features[ALL_FEATURES] = scores.fused
        report.feature_sets = [_ranking(name, values, is_spam) for name, values in by_features.items()]
        report.learners = [_ranking(name, values, is_spam) for name, values in by_learner.items()]
    return report


def _replayed(examples: Sequence[Example], groups: Iterable[Group], block: int) -> _Scores:
    vectors = [example.vector.only(groups) for example in examples]
    labels = [example.spam for example in examples]
    choose = partial(newest_of_each, size=SpamModel.WINDOW)
    rows = []
    for places, model in replay_blocks(vectors, labels, SpamModel.fit, block, choose):
        for first in places[::STACKED]:
            batch = range(first, min(first + STACKED, places.stop))
            scores = spam_score.score_all([vectors[place] for place in batch], [model])
            rows += [
                (place, each.log_odds, each.bayes, each.linear)
                for place, each in zip(batch, scores, strict=True)
                if not each.missing
            ]
    positions, fused, bayes, linear = np.array(rows).reshape(-1, 4).T
    return _Scores(positions.astype(np.intp), fused, bayes, linear)


def _report(
    positions: NDArray[np.intp], scores: Floats, is_spam: Flags, settings: SpamSettings
) -> SpamReport:
    said_spam = scores >= log_odds_of(settings.threshold)
    said_ham = scores < log_odds_of(settings.unsure_threshold)
    verdicts = {"spam": said_spam, "unsure": ~said_spam & ~said_ham, "ham": said_ham}
    suggested = suggest_threshold(scores[~is_spam], settings)
    would_say_spam = scores >= log_odds_of(suggested)
    return SpamReport(
        messages=len(scores),
        confusion={
            label: {verdict: int((said & true).sum()) for verdict, said in verdicts.items()}
            for label, true in (("spam", is_spam), ("ham", ~is_spam))
        },
        threshold=settings.threshold,
        **Quality.of(said_spam, is_spam)._asdict(),
        ranking=_ranking("spam score", scores, is_spam),
        suggested_threshold=suggested,
        at_suggested_threshold={
            "ham_lost": int((would_say_spam & ~is_spam).sum()),
            "spam_missed": int((~would_say_spam & is_spam).sum()),
        },
        learning_curves={
            "spam missed": measures.learning_curve(positions[is_spam], ~said_spam[is_spam]),
            "ham lost": measures.learning_curve(positions[~is_spam], said_spam[~is_spam]),
        },
    )


def suggest_threshold(ham_scores: Floats, settings: SpamSettings) -> float:
    """The lowest round threshold that loses no more than HAM_LOSS of the ham.

    With too little ham to show so rare a loss, it is never lower than the one in force.
    """
    least = max(0.5, settings.unsure_threshold) if len(ham_scores) * HAM_LOSS >= 1 else settings.threshold
    highest_kept = probability(measures.border(ham_scores, HAM_LOSS))
    round_ones = [
        round(1 - digit * math.pow(10, -place), place) for place in range(1, 10) for digit in (5, 2, 1)
    ]
    high_enough = [value for value in (least, *round_ones) if value >= least and value > highest_kept]
    return min(high_enough, default=max(least, round_ones[-1]))


def _ranking(name: str, scores: Floats, is_spam: Flags) -> Ranking:
    missed = float((scores[is_spam] <= measures.border(scores[~is_spam], HAM_LOSS)).mean())
    curve = measures.precision_by_recall(scores, is_spam)
    return Ranking(name, measures.misranked(scores, is_spam), missed, curve)
