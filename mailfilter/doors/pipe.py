"""The pipe door where no service runs: one message assessed by this process, and put in the history."""

import asyncio

from mailfilter.assessment import Assessment
from mailfilter.config.schema import Config
from mailfilter.counters import Counters
from mailfilter.doors.guard import run_apart
from mailfilter.engine.engine import Engine
from mailfilter.learning.follower import catch_up
from mailfilter.store.history_recorder import Recorder


def assess_alone(config: Config, owner: str, raw: bytes) -> Assessment:
    """The analysis runs in a child, so that a crash there cannot hold the message back."""
    catch_up(config, owner)
    assessment = asyncio.run(run_apart(Engine(config), raw, owner, None, config.serve.analysis_seconds))

    history = Recorder(config, Counters(0).row(0))
    history.record(assessment, [owner], "pipe", "scanned")
    history.close()
    return assessment
