"""Settings of folder routing and of tag suggestions."""

from mailfilter.config.section import Section


class FolderSettings(Section):
    enabled: bool = True
