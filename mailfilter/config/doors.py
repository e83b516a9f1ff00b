"""Settings of the milter, spamd and control doors."""

from mailfilter.config.section import Section


class DoorSettings(Section):
    spamd_tell: bool = False
