"""Settings of the summary header."""

from mailfilter.config.section import Section


class SummarySettings(Section):
    enabled: bool = True
