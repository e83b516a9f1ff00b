"""Settings of the delivery history."""

from mailfilter.config.section import Section


class HistorySettings(Section):
    enabled: bool = True
