"""Settings of the web pages. Their listening address is `serve.web`."""

import re

from mailfilter.config.section import Section

_ORIGIN = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?/?", re.IGNORECASE)


class WebSettings(Section, frozen=True):
    url: str | None = None  # how browsers reach the pages, where that is not the listening address

    def __post_init__(self) -> None:
        if self.url is not None and not _ORIGIN.fullmatch(self.url):
            raise ValueError("url must have a scheme, a host and no path, like https://filter.example.org")
