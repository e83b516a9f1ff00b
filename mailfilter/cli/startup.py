"""What the commands that assess messages do first."""

from mailfilter.config.schema import Config
from mailfilter.engine.engine import Engine
from mailfilter.learning.follower import catch_up


def engine_for(user: str | None, config: Config) -> tuple[Engine, str]:
    """An engine that knows every lesson so far, and the owner that `--user` names."""
    owner = config.users.named(user)
    catch_up(config, owner)
    return Engine(config), owner
