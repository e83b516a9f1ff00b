"""The figures of one measurement, and how they look in Markdown."""

import math
from collections.abc import Sequence
from typing import NamedTuple

COLUMNS = [
    "What",
    "Messages",
    "Seconds",
    "Per second",
    "p50 ms",
    "p99 ms",
    "Slowest ms",
    "Memory MB",
    "Disk MB",
]
HEADING = f"| {' | '.join(COLUMNS)} |\n|---{'|--:' * (len(COLUMNS) - 1)}|"
LEGEND = """\
Settings are the defaults. Each message has a connection of its own, and is timed from connecting to the
reply that settles it. Clients and next hop share the cores with the service. A command's time includes
its start-up. Memory is, for the service, the private memory of its largest worker after the row; for a
command, the peak proportional set size of all its processes. Disk is the whole state folder."""


class NotDone(Exception):
    """The work was not really done, so its time means nothing."""


def expect(condition: object, complaint: str) -> None:
    if not condition:
        raise NotDone(complaint)


class Row(NamedTuple):
    name: str
    messages: int | None = None
    seconds: float | None = None
    latencies: Sequence[float] = ()
    memory_mb: float | None = None
    disk_mb: float | None = None

    def cells(self) -> list[str]:
        rate = self.messages / self.seconds if self.messages and self.seconds else None
        milliseconds = [self._percentile_ms(percent) for percent in (50, 99, 100)]
        figures = [self.messages, self.seconds, rate, *milliseconds, self.memory_mb, self.disk_mb]
        return [self.name, *map(_rounded, figures)]

    def _percentile_ms(self, percent: int) -> float | None:
        """By nearest rank. A p99 needs a hundred timings."""
        if len(self.latencies) < (100 if percent == 99 else 1):
            return None
        return 1000 * sorted(self.latencies)[math.ceil(len(self.latencies) * percent / 100) - 1]


def line(*cells: str) -> str:
    padded = [cell.replace("|", r"\|") for cell in cells] + [""] * (len(COLUMNS) - len(cells))
    return f"| {' | '.join(padded)} |"


def _rounded(figure: float | None) -> str:
    if figure is None:
        return ""
    return f"{figure:,.0f}" if isinstance(figure, int) or figure >= 10 else f"{figure:.2f}"
