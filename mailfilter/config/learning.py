"""Settings of learning from mailboxes."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from mailfilter.config.section import Section

Days = Annotated[float, Meta(ge=0, le=3650)]


class Role(StrEnum):
    """What the mail in a folder teaches."""

    TARGET = "target"  # ham, and that such mail belongs in this folder
    JUNK = "junk"  # spam
    HAM = "ham"  # ham, but nothing is ever routed there: Sent, Archive
    MIRROR = "mirror"  # like HAM, but mail shows there without anyone moving it: All Mail
    IGNORE = "ignore"  # nothing: Trash, Drafts, other people's folders


class LearningSettings(Section, frozen=True):
    settle_days: Days = 3
    withdraw_days: Days = 30
    folders: dict[str, Role] = {}  # noqa: RUF012 (msgspec copies an empty default)
    imap_password_file: Path | None = None
    imap_ca_file: Path | None = None
