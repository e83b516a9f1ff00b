"""The three kinds of model that an owner has, as replay and refits see them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from mailfilter.config.schema import Config
from mailfilter.features.groups import Vector
from mailfilter.models.arrays import Arrays
from mailfilter.models.folders import FolderModel
from mailfilter.models.spam import SpamModel
from mailfilter.models.tags import TagModel
from mailfilter.models.window import newest_of_each, window
from mailfilter.store.journal import FOLDERS, SPAM, TAGS, Journal, Label

# Raise it when a model's arrays, or the way it learns, change: every model is then fitted again.
MODEL_FORMAT = 1


class Model(Protocol):
    def learn(self, vector: Vector, label: Any, /) -> None: ...
    def unlearn(self, vector: Vector, label: Any, /) -> None: ...
    def to_arrays(self) -> Arrays: ...


class Kind(NamedTuple):
    name: str
    empty: Callable[[], Model]
    from_arrays: Callable[[Arrays], Model]
    fit: Callable[[Sequence[Vector], Sequence[Any], Config], Model]
    window: Callable[[Journal], list[Label]]  # the lessons that have not aged out, oldest first


def _newest_of_each_class(journal: Journal) -> list[Label]:
    """By the order of learning: spam's dates are forged."""
    standing = journal.standing()
    chosen = newest_of_each([label.value for label in standing], SpamModel.WINDOW)
    return [standing[position] for position in chosen]


def _newest_by_date(journal: Journal) -> list[Label]:
    """An undated message stays beside the one learned before it."""
    standing, dates = journal.standing(), journal.dates()
    previous = 0.0
    for label in standing:
        previous = dates.setdefault(label.sequence, previous)
    standing.sort(key=lambda label: dates[label.sequence])
    return [standing[position] for position in window([label.value for label in standing])]


KINDS = {
    SPAM: Kind(
        SPAM,
        SpamModel.empty,
        SpamModel.from_arrays,
        lambda vectors, labels, _: SpamModel.fit(vectors, labels),
        _newest_of_each_class,
    ),
    FOLDERS: Kind(
        FOLDERS,
        FolderModel.empty,
        FolderModel.from_arrays,
        lambda vectors, labels, config: FolderModel.fit(vectors, labels, config.folders),
        _newest_by_date,
    ),
    TAGS: Kind(
        TAGS,
        TagModel.empty,
        TagModel.from_arrays,
        lambda vectors, labels, config: TagModel.fit(vectors, labels, config.folders),
        _newest_by_date,
    ),
}
