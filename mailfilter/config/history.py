"""Settings of the delivery history."""

from typing import Annotated

from msgspec import Meta

from mailfilter.config.section import Section


class HistorySettings(Section, frozen=True):
    enabled: bool = True
    days: Annotated[float, Meta(gt=0, le=36500)] = 30
    max_entries: Annotated[int, Meta(gt=0)] = 1_000_000
    extract_days: Annotated[float, Meta(ge=0, le=36500)] = 7
    max_extracts: Annotated[int, Meta(gt=0)] = 200_000
