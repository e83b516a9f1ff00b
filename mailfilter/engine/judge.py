"""From the spam score and the rules to a verdict, and the evidence for it."""

import numpy as np
from msgspec import Struct

from mailfilter.assessment import Evidence, Verdict, log_odds_of
from mailfilter.config.spam import SpamSettings
from mailfilter.engine.rules import DECISIVE, Rules
from mailfilter.features.hashing import Features
from mailfilter.message.message import Message
from mailfilter.models.spam_score import Score


class Judgement(Struct, frozen=True):
    verdict: Verdict
    reason: str
    log_odds: float
    score: Score
    rules: list[Evidence]

    def strongest(self, features: Features, count: int) -> tuple[Evidence, ...]:
        """Every rule that matched, then the `count` features that weighed most."""
        contributions = self.score.contributions
        strengths, named = np.abs(contributions), []
        for _ in range(count):  # for so few, quicker than a partial sort
            index = int(strengths.argmax())
            if strengths[index]:
                named.append(Evidence(features.name(index), contributions.item(index)))
            strengths[index] = 0
        if self.score.script_discount < -0.5:
            named.append(Evidence("little-ham-in-this-script", self.score.script_discount))
            named.sort(key=lambda evidence: -abs(evidence.log_odds))
        return (*self.rules, *named)


class Judge:
    def __init__(self, settings: SpamSettings) -> None:
        self._rules = Rules(settings)
        self._spam_from = log_odds_of(settings.threshold)
        self._unsure_from = log_odds_of(settings.unsure_threshold)

    def __call__(self, message: Message, score: Score) -> Judgement:
        rules = self._rules.apply(message)
        log_odds = score.log_odds + sum(rule.log_odds for rule in rules)
        if score.missing and not any(abs(rule.log_odds) == DECISIVE for rule in rules):
            return Judgement("unsure", f"untrained: needs {score.missing}", log_odds, score, rules)
        return Judgement(self._band(log_odds), "", log_odds, score, rules)

    def _band(self, log_odds: float) -> Verdict:
        return "spam" if log_odds >= self._spam_from else "unsure" if log_odds >= self._unsure_from else "ham"
