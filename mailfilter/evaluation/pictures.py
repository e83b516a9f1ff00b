"""An evaluation as SVG pictures. Text stays text in them, so the viewer's fonts show any folder name."""

import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from mailfilter.evaluation.folders import FolderReport
from mailfilter.evaluation.measures import Curve
from mailfilter.evaluation.report import Report
from mailfilter.evaluation.spam import Ranking, SpamReport
from mailfilter.text.display import printable

Pictures = Iterator[tuple[str, Figure]]

_MOST_FOLDERS = 24
_LONGEST_NAME = 28


def draw(report: Report, folder: Path) -> list[Path]:
    """Writes the pictures into the folder, and returns their paths."""
    paths = []
    style = matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "text.parse_math": False})
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        for name, figure in _pictures(report):
            paths.append(folder / f"{name}.svg")
            figure.savefig(paths[-1], metadata={"Date": None})
    return paths


def _pictures(report: Report) -> Pictures:
    if report.spam:
        yield from _spam(report.spam)
    if report.folders:
        yield "folders-confusion", _confusion(report.folders.confusion)
        yield "folders-precision-coverage", _coverage(report.folders)
        yield "folders-learning", _learning("Routing", report.folders.learning_curves)
    if report.tags:
        figure, axes = _tradeoff("Tags", "recall", {"all tags": report.tags.precision_by_recall})
        _mark(axes, report.tags.recall, report.tags.precision, "as suggested")
        yield "tags-precision-recall", figure


def _spam(report: SpamReport) -> Pictures:
    figure, axes = _rankings("Spam", [report.ranking])
    _mark(axes, report.recall, report.precision, f"threshold {report.threshold}")
    yield "spam-precision-recall", figure
    yield "spam-learning", _learning("Spam verdicts", report.learning_curves)
    if report.feature_sets:
        yield "spam-features", _rankings("Feature sets", report.feature_sets)[0]
        yield "spam-learners", _rankings("Learners", report.learners)[0]


def _rankings(title: str, rankings: list[Ranking]) -> tuple[Figure, Axes]:
    """Good filters differ only in the top right corner, so that is what is shown."""
    figure, axes = _tradeoff(title, "recall", {each.name: each.precision_by_recall for each in rankings})
    corner = min(1 - 3 * max(each.spam_missed_at_ham_loss for each in rankings), 0.9)
    worst = min(_precision_at(each.precision_by_recall, 0.995) for each in rankings)
    margin = max(1 - worst, 0.01)
    axes.set(xlim=(max(corner, 0), 1.002), ylim=(1 - margin * 1.05, 1 + margin * 0.05))
    return figure, axes


def _precision_at(curve: Curve, recall: float) -> float:
    return next(y for x, y in zip(*curve, strict=True) if x >= recall)


def _coverage(report: FolderReport) -> Figure:
    curves = {"most confident first": report.precision_by_coverage}
    figure, axes = _tradeoff("Routing", "coverage", curves)
    _mark(axes, report.coverage, report.precision, "as routed")
    return figure


def _tradeoff(title: str, across: str, curves: Mapping[str, Curve]) -> tuple[Figure, Axes]:
    figure, axes = _chart(f"{title}: precision against {across}", curves, marker="")
    axes.set(xlabel=across, ylabel="precision", xlim=(0, 1.02))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure, axes


def _learning(title: str, curves: Mapping[str, Curve]) -> Figure:
    figure, axes = _chart(f"{title} as lessons accumulate", curves, marker="o")
    axes.set(xlabel="messages learned", ylabel="share of messages")
    return figure


def _chart(title: str, curves: Mapping[str, Curve], marker: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.add_subplot(title=title)
    for name, curve in curves.items():
        axes.plot(curve.x, curve.y, label=name, marker=marker)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend()
    return figure, axes


def _mark(axes: Axes, x: float, y: float, name: str) -> None:
    axes.plot([x], [y], "o", color="black", label=name)
    left, right = axes.get_xlim()
    axes.set_xlim(min(left, x - (right - x) * 0.05), right)
    axes.legend(loc="lower left")


def _confusion(confusion: Mapping[str, Mapping[str, int]]) -> Figure:
    """The largest folders, and the rest as one. A row's colours are shares of that folder's mail."""
    names = list(confusion)[:_MOST_FOLDERS]
    places = {name: place for place, name in enumerate(names)}
    counts = np.zeros((len(names) + 1, len(names) + 1), int)
    for true, guesses in confusion.items():
        for guess, count in guesses.items():
            counts[places.get(true, -1), places.get(guess, -1)] += count
    labels = [
        printable(name if len(name) <= _LONGEST_NAME else "…" + name[1 - _LONGEST_NAME :]) for name in names
    ]
    if counts[-1].any() or counts[:, -1].any():
        labels.append("(others)")
    counts = counts[: len(labels), : len(labels)]
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)

    side = 4 + 0.26 * len(labels)
    figure = Figure(figsize=(side, side), layout="constrained")
    axes = figure.add_subplot(title="Where mail belongs, and where it seemed to")
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
    centres = np.arange(len(labels)) + 0.5
    axes.set_xticks(centres, labels, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(centres, labels)
    axes.set(xlabel="likeliest folder", ylabel="true folder", ylim=(len(labels), 0))
    for row, column in np.argwhere(counts).tolist():
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(
            column + 0.5, row + 0.5, str(counts[row, column]), ha="center", va="center", color=colour, size=8
        )
    return figure
