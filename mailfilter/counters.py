"""Counts of what the service did, in memory that its forked processes share.

Each process writes only its own row, so counting takes no lock. A replaced worker takes over its
predecessor's row, so a total never falls.
"""

import mmap
from bisect import bisect_left
from typing import Literal, get_args

from mailfilter.assessment import Verdict

Door = Literal["smtp", "lmtp", "milter", "spamd", "pipe"]
Outcome = Literal["delivered", "rejected", "deferred", "scanned"]
Event = Literal[
    "routed",
    "analysis_failures",
    "connections_refused",
    "worker_restarts",
    "history_write_failures",
    "history_dropped",
]

DOORS: tuple[Door, ...] = get_args(Door)
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
EVENTS: tuple[Event, ...] = get_args(Event)
SECONDS_BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0, float("inf"))

_NAMES = (
    *((door, verdict) for door in DOORS for verdict in VERDICTS),
    *OUTCOMES,
    *EVENTS,
    *SECONDS_BOUNDS,
    "seconds",
)
_SLOTS = {name: slot for slot, name in enumerate(_NAMES)}


class Tally:
    """One process's row."""

    def __init__(self, row: "memoryview[float]") -> None:
        self._row = row

    def message(self, door: Door, verdict: Verdict, outcome: Outcome) -> None:
        self._row[_SLOTS[door, verdict]] += 1
        self._row[_SLOTS[outcome]] += 1

    def analysis(self, seconds: float) -> None:
        self._row[_SLOTS[SECONDS_BOUNDS[bisect_left(SECONDS_BOUNDS, seconds)]]] += 1
        self._row[_SLOTS["seconds"]] += seconds

    def bump(self, event: Event, by: int = 1) -> None:
        self._row[_SLOTS[event]] += by


class Counters:
    """Made before the fork. Rows 0 to `workers` - 1 are the workers', and row `workers` their parent's."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._cells = memoryview(mmap.mmap(-1, (workers + 1) * len(_NAMES) * 8)).cast("d")

    def row(self, number: int) -> Tally:
        return Tally(self._cells[number * len(_NAMES) : (number + 1) * len(_NAMES)])

    def total(self, name: tuple[Door, Verdict] | Outcome | Event | float | Literal["seconds"]) -> float:
        """A float names the analyses that took up to that bound, and longer than the one before."""
        return sum(self._cells[_SLOTS[name] :: len(_NAMES)])
