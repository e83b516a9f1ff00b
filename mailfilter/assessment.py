"""What the engine concludes about a message."""

import math
from typing import Literal, NamedTuple, Self

import msgspec

from mailfilter.folder_names import INBOX
from mailfilter.message.message import Message

Verdict = Literal["spam", "unsure", "ham"]


class Evidence(NamedTuple):
    name: str  # holds mail text
    log_odds: float


class Choice(NamedTuple):
    name: str
    probability: float


class Assessment(msgspec.Struct, frozen=True):
    verdict: Verdict
    log_odds: float = 0.0
    bayes_log_odds: float = 0.0
    reason: str = ""  # why the verdict is not simply the score's: a young model, a failed analysis
    evidence: tuple[Evidence, ...] = ()  # strongest first
    folder: str = INBOX  # where the message goes; levels are separated by "/"
    folders: tuple[Choice, ...] = ()  # the likeliest of the user's folders, whatever the verdict
    tags: tuple[str, ...] = ()  # suggested IMAP keywords
    summary: str = ""
    keywords: tuple[str, ...] = ()
    message: Message | None = None  # None when the analysis failed

    @classmethod
    def failed(cls, reason: str) -> Self:
        return cls("unsure", reason=reason)

    @property
    def probability(self) -> float:
        return probability(self.log_odds)

    @property
    def bayes_probability(self) -> float:
        return probability(self.bayes_log_odds)


def probability(log_odds: float) -> float:
    """The logistic function, in a form that cannot overflow."""
    return (1 + math.tanh(log_odds / 2)) / 2


def log_odds_of(probability: float) -> float:
    return math.log(probability / (1 - probability))
