"""Measures routing: how often the likeliest folder is right, and how much mail is routed how well."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import msgspec
import numpy as np
from msgspec.structs import replace

from mailfilter.config.folders import FolderSettings
from mailfilter.evaluation import measures
from mailfilter.evaluation.measures import Curve, Quality, share
from mailfilter.evaluation.replay import replay
from mailfilter.features.groups import Vector
from mailfilter.folder_names import INBOX
from mailfilter.models.folders import FolderModel


class FolderFigures(msgspec.Struct):
    messages: int
    routed_here: int
    precision: float  # of the mail routed here
    recall: float


class FolderReport(msgspec.Struct):
    messages: int
    accuracy: float  # of the likeliest folder, where the right one already existed
    precision: float  # of the mail that was routed out of INBOX
    coverage: float  # the share of mail that was
    folders: dict[str, FolderFigures]  # largest first
    confusion: dict[str, dict[str, int]]  # by true folder, then by likeliest
    precision_by_coverage: Curve
    learning_curves: dict[str, Curve]


def evaluate_folders(
    vectors: Sequence[Vector], folders: Sequence[str], settings: FolderSettings, block: int
) -> FolderReport | None:
    """None unless there are two folders, and mail after the first block."""
    if len(set(folders)) < 2 or len(folders) <= block:
        return None
    settings = replace(settings, enabled=True)
    rows = []
    for position, model in replay(vectors, folders, partial(FolderModel.fit, settings=settings), block):
        chosen, ranking = model.route(vectors[position], (), settings)
        rows.append((position, chosen, *ranking[0], folders[position] in model.lessons))
    positions, chosen_ones, likeliest, confidences, existed = map(np.array, zip(*rows, strict=True))

    true = np.array(folders)[positions]
    right, routed, routable = likeliest == true, chosen_ones != INBOX, likeliest != INBOX
    reached, precision = measures.precision_curve(confidences[routable], right[routable])
    confusion: dict[str, Counter[str]] = {name: Counter() for name, _ in Counter(true.tolist()).most_common()}
    for name, guess in zip(true.tolist(), likeliest.tolist(), strict=True):
        confusion[name][guess] += 1
    return FolderReport(
        messages=len(true),
        accuracy=share(int(right.sum()), int(existed.sum())),
        precision=Quality.of(routed, right).precision,
        coverage=float(routed.mean()),
        folders={name: _figures(chosen_ones == name, true == name) for name in confusion},
        confusion={name: dict(guesses) for name, guesses in confusion.items()},
        precision_by_coverage=Curve((reached / len(true)).tolist(), precision.tolist()),
        learning_curves={
            "likeliest folder right": measures.learning_curve(positions, right),
            "routed": measures.learning_curve(positions, routed),
            "misfiled": measures.learning_curve(positions, routed & ~right),
        },
    )


def _figures(said: measures.Flags, true: measures.Flags) -> FolderFigures:
    precision, recall, _ = Quality.of(said, true)
    return FolderFigures(int(true.sum()), int(said.sum()), precision, recall)
