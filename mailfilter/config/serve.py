"""Settings of the running service: its listeners, next hop and limits."""

from mailfilter.config.section import Section


class ServeSettings(Section):
    listen: str = "127.0.0.1:10025"
    next_hop: str | None = None
    web: str | None = None
    milter: str | None = None
    spamd: str | None = None
