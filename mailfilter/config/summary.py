"""Settings of the summary header."""

from typing import Annotated, Literal

from msgspec import Meta

from mailfilter.config.section import Section

Weighting = Literal["tfidf", "hgs", "hgs-single"]

LONGEST = 1000  # characters; a longer text is an extract, which `summarize --ratio` makes


class SummarySettings(Section, frozen=True):
    enabled: bool = True
    chars: Annotated[int, Meta(ge=20, le=LONGEST)] = 100
    japanese_chars: Annotated[int, Meta(ge=10, le=LONGEST)] = 45
    keywords: Annotated[int, Meta(ge=0, le=20)] = 5
    weighting: Weighting = "tfidf"
    lead: bool = True
