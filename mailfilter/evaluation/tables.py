"""An evaluation as lines for a terminal."""

import math
from collections.abc import Iterator, Sequence

from wcwidth import wcswidth

from mailfilter.evaluation.folders import FolderReport
from mailfilter.evaluation.report import Report
from mailfilter.evaluation.spam import HAM_LOSS, Ranking, SpamReport
from mailfilter.evaluation.tags import TagReport
from mailfilter.models.spam import MIN_LESSONS
from mailfilter.text.display import printable

SPAM_NEEDS = f"both spam and ham after the first {MIN_LESSONS} of each"

_MISSED = f"spam missed at {HAM_LOSS:.1%} ham lost"


def lines_of(report: Report) -> Iterator[str]:
    yield f"{report.messages:,} messages in date order, judged and then learned {report.block:,} at a time"
    yield from _spam(report.spam) if report.spam else ["", f"Spam: not measured; it needs {SPAM_NEEDS}"]
    yield from _folders(report.folders) if report.folders else []
    yield from _tags(report.tags) if report.tags else []


def _spam(report: SpamReport) -> Iterator[str]:
    yield from ("", f"Spam: {report.messages:,} messages judged at threshold {report.threshold}")
    rows = [[f"true {label}", *counts.values()] for label, counts in report.confusion.items()]
    yield from _table(["verdict", *report.confusion["spam"]], rows)
    yield f"  {_quality(report)}"
    ranking, outcome = report.ranking, report.at_suggested_threshold
    missed = _percent(ranking.spam_missed_at_ham_loss)
    yield f"  (1-AUC) {_percent(ranking.one_minus_auc, 4)}, {_MISSED} {missed}"
    yield (
        f"  suggested threshold {report.suggested_threshold}: "
        f"{outcome['ham_lost']:,} ham lost, {outcome['spam_missed']:,} spam missed"
    )
    if report.feature_sets:
        yield from _comparison("features", report.feature_sets)
        yield from _comparison("learner", report.learners)


def _comparison(title: str, rankings: Sequence[Ranking]) -> Iterator[str]:
    rows = [
        [ranking.name, _percent(ranking.one_minus_auc, 4), _percent(ranking.spam_missed_at_ham_loss)]
        for ranking in rankings
    ]
    yield from ("", *_table([title, "(1-AUC)", _MISSED], rows))


def _folders(report: FolderReport) -> Iterator[str]:
    yield from ("", f"Folders: {report.messages:,} messages judged")
    yield (
        f"  accuracy {_percent(report.accuracy)}, coverage {_percent(report.coverage)} (routed), "
        f"precision {_percent(report.precision)} (of those, right)"
    )
    rows = [
        [name, figures.messages, figures.routed_here, _percent(figures.precision), _percent(figures.recall)]
        for name, figures in report.folders.items()
    ]
    yield from _table(["folder", "messages", "delivered", "precision", "recall"], rows)


def _tags(report: TagReport) -> Iterator[str]:
    yield from ("", f"Tags: {report.messages:,} messages judged", f"  {_quality(report)}")
    rows = [
        [name, figures.messages, *map(_percent, (figures.precision, figures.recall, figures.f1))]
        for name, figures in report.tags.items()
    ]
    yield from _table(["tag", "messages", "precision", "recall", "F1"], rows)


def _quality(report: SpamReport | TagReport) -> str:
    return (
        f"precision {_percent(report.precision)}, recall {_percent(report.recall)}, F1 {_percent(report.f1)}"
    )


def _percent(share: float, places: int = 2) -> str:
    return "-" if math.isnan(share) else f"{share:.{places}%}"


def _table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    """Names go to the left, where wide characters count double, and figures to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in (heads, *rows)]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    for name, *figures in cells:
        padded = name + " " * (widths[0] - wcswidth(name))
        yield "  ".join(["", padded, *map(str.rjust, figures, widths[1:])])
