"""The numbers behind the charts. Lengths are percentages, so one drawing fits every screen."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from itertools import count
from typing import Any, NamedTuple

from mailfilter.store.history import HIGHEST_SCORE, LOWEST_SCORE, History


class Column(NamedTuple):
    label: str
    counts: dict[str, int]  # by series, from the bottom of the stack


class Chart(NamedTuple):
    series: dict[str, str]  # each one's name in the legend
    columns: list[Column]
    marks: list[str]  # under the axis: its start, middle and end

    def total(self, *series: str) -> int:
        return sum(column.counts[name] for column in self.columns for name in series or self.series)

    @property
    def ceiling(self) -> int:
        """A round, even number that no column passes."""
        tallest = max(sum(column.counts.values()) for column in self.columns)
        steps = (step * 10**power for power in count() for step in (2, 4, 6, 8, 10, 12, 16))
        return next(int(step) for step in steps if step >= tallest)


class Trends(NamedTuple):
    volume: Chart
    scores: Chart
    corrections: Chart


_VERDICTS = {"ham": "Ham", "unsure": "Unsure", "spam": "Spam"}
_LABELS = {"ham": "To ham", "folder": "To a folder", "spam": "To spam"}


def trends(history: History, days: int) -> Trends:
    dates = [date.today() - timedelta(ago) for ago in reversed(range(days))]
    by_day = {day.isoformat(): f"{day.day} {day:%b}" for day in dates}
    since = dates[0].isoformat()
    day_marks = [list(by_day.values())[place] for place in (0, days // 2, -1)]

    by_score = {score: f"{score} to {score + 1}" for score in range(LOWEST_SCORE, HIGHEST_SCORE + 1)}
    by_score |= {LOWEST_SCORE: f"below {LOWEST_SCORE + 1}", HIGHEST_SCORE: f"{HIGHEST_SCORE} and above"}
    score_marks = [f"≤ −{-LOWEST_SCORE}", "0", f"≥ +{HIGHEST_SCORE + 1}"]
    return Trends(
        _chart(_VERDICTS, by_day, history.volume(since), day_marks),
        _chart(_VERDICTS, by_score, history.scores(since), score_marks),
        _chart(_LABELS, by_day, history.corrections(since), day_marks),
    )


def _chart(
    series: dict[str, str], labels: Mapping[Any, str], counts: Mapping[Any, int], marks: Sequence[str]
) -> Chart:
    columns = [
        Column(label, {name: counts.get((key, name), 0) for name in series}) for key, label in labels.items()
    ]
    return Chart(series, columns, list(marks))
