"""Settings of folder routing and of tag suggestions."""

from typing import Annotated, Literal

from msgspec import Meta

from mailfilter.config.section import Section


class FolderSettings(Section, frozen=True):
    enabled: bool = True
    precision: Annotated[float, Meta(ge=0.5, lt=1)] = 0.93
    penalty: Literal["l1", "l2"] = "l2"
