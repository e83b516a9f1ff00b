"""The whole config. Every key has a default, so no file is needed."""

import os
from pathlib import Path

from msgspec import field

from mailfilter.config.doors import DoorSettings
from mailfilter.config.folders import FolderSettings
from mailfilter.config.history import HistorySettings
from mailfilter.config.learning import LearningSettings
from mailfilter.config.section import Section
from mailfilter.config.serve import ServeSettings
from mailfilter.config.spam import SpamSettings
from mailfilter.config.summary import SummarySettings
from mailfilter.config.users import UserSettings
from mailfilter.config.web import WebSettings


def _default_state() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state").expanduser() / "mailfilter"


class Config(Section, frozen=True):
    state: Path = field(default_factory=_default_state)
    database: str | None = None
    serve: ServeSettings = field(default_factory=ServeSettings)
    doors: DoorSettings = field(default_factory=DoorSettings)
    spam: SpamSettings = field(default_factory=SpamSettings)
    folders: FolderSettings = field(default_factory=FolderSettings)
    summary: SummarySettings = field(default_factory=SummarySettings)
    users: UserSettings = field(default_factory=UserSettings)
    learning: LearningSettings = field(default_factory=LearningSettings)
    history: HistorySettings = field(default_factory=HistorySettings)
    web: WebSettings = field(default_factory=WebSettings)
