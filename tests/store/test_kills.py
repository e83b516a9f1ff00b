"""A learner dies, without any clean-up, at each of its statements and file operations in turn."""

import itertools
import os

import pytest

from mailfilter.config.schema import Config
from mailfilter.learning.follower import catch_up
from mailfilter.models import arrays
from mailfilter.store.audit import audit_store
from mailfilter.store.sqlite import SQLite
from tests.support.lessons import contents, lesson, models, rebuilt, teach

KILLED = 9


def survives(config, lessons, fatal_step):
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, KILLED)
        return status == 0
    steps = itertools.count()

    def mortal(function, is_step=lambda *_: True):
        return lambda *words: (
            os._exit(KILLED) if is_step(*words) and next(steps) == fatal_step else function(*words)
        )

    try:
        SQLite.execute = mortal(SQLite.execute, lambda _, sql, *__: not sql.startswith(("SELECT", "PRAGMA")))
        arrays.encode = mortal(arrays.encode)  # with a snapshot's draft open
        teach(config, lessons)
        os._exit(0)
    finally:
        os._exit(1)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_step_loses_nothing(tmp_path):
    earlier = [lesson("spam", 0), lesson("spam", 1)]
    lessons = [lesson("spam", 2), lesson("spam", 0, spam=None), lesson("spam", 3)]
    for step in itertools.count():
        config = Config(state=tmp_path / f"killed-at-{step}")
        teach(config, earlier)
        if survives(config, lessons, step):
            break
        audit_store(config)
        catch_up(config)
        assert models(config).spam.spam in (2, 3)
        assert contents(config) == rebuilt(config)
        teach(config, lessons)
        assert models(config).spam.spam == 3
    assert step > 10
