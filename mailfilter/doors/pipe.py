"""The pipe door where no service runs: one message assessed by this process, and put in the history."""

import asyncio

from mailfilter.assessment import Assessment
from mailfilter.config.schema import Config
from mailfilter.counters import Counters
from mailfilter.doors.board import Board
from mailfilter.doors.guard import Guard
from mailfilter.engine.engine import Engine
from mailfilter.learning.follower import catch_up
from mailfilter.message.stamp import stamp
from mailfilter.store.history_recorder import Recorder


def assess_alone(config: Config, owner: str, raw: bytes) -> Assessment:
    """The analysis runs in a child, so that a crash there cannot hold the message back."""
    catch_up(config, owner)
    engine = Engine(config)
    guard = Guard(Board(1), 0, config.serve.analysis_seconds)
    # Forged copies of our headers would make the message look as if it had been filtered before.
    assessment = asyncio.run(guard.run_apart(lambda data: engine.assess(stamp(data, ()), owner), raw))

    history = Recorder(config, Counters(0).row(0))
    history.record(assessment, [owner], "pipe", "scanned")
    history.close()
    return assessment
