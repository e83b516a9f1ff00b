"""Settings of the spam verdict, and the administrator's own rules."""

import re
from typing import Annotated

from msgspec import Meta

from mailfilter.config.section import Section

Probability = Annotated[float, Meta(gt=0, lt=1)]
Text = Annotated[str, Meta(min_length=1)]

# Tags of this shape are removed when mail is read, so that no filter's verdict becomes a feature.
_VERDICT = "(?:spam|junk|迷惑(?:メール)?)"
_BRACKETED = (
    rf"[\[{{(【]\W{{0,3}}(?:(?:possible|probably|suspected) )?{_VERDICT}[^\]}})】a-z]{{0,12}}[\]}})】]"
)
SUBJECT_TAG = re.compile(rf"(?:{_BRACKETED}|\*{{1,9}} ?{_VERDICT} ?\*{{1,9}})\s*", re.IGNORECASE)


class Rule(Section, frozen=True):
    """Adds `score` to the log-odds when the header, or else the subject or text, holds `contains`."""

    name: Text
    contains: Text
    score: Annotated[float, Meta(ge=-100, le=100)]
    header: Text | None = None


class SpamSettings(Section, frozen=True):
    threshold: Probability = 0.99
    unsure_threshold: Probability = 0.2
    subject_tag: str | None = None
    reject_threshold: Probability | None = None
    trusted_authserv_id: Text | None = None
    phrases: tuple[Text, ...] = ()
    allow: tuple[Text, ...] = ()
    block: tuple[Text, ...] = ()
    rules: tuple[Rule, ...] = ()

    def __post_init__(self) -> None:
        if self.unsure_threshold > self.threshold:
            raise ValueError("unsure_threshold is above threshold; lower it")
        if self.reject_threshold is not None and self.reject_threshold < self.threshold:
            raise ValueError("reject_threshold is below threshold; raise it")
        tag = self.subject_tag
        if tag is not None and not (tag.isprintable() and SUBJECT_TAG.fullmatch(tag)):
            raise ValueError(
                "subject_tag could not be told from a subject; write it like [SPAM] or ***JUNK***"
            )
