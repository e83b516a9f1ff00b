"""Settings of learning from mailboxes."""

from mailfilter.config.section import Section


class LearningSettings(Section):
    settle_days: float = 3
