"""One user's tag model: a yes or no for each of their IMAP keywords, so that several may be suggested."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import NDArray

from mailfilter.config.folders import FolderSettings
from mailfilter.features.groups import Vector
from mailfilter.models.classifier import Arrays, Classifier


@dataclass
class TagModel:
    classifier: Classifier

    @classmethod
    def empty(cls) -> Self:
        return cls(Classifier.empty(exclusive=False))

    @classmethod
    def fit(
        cls, vectors: Sequence[Vector], tags: Sequence[Collection[str]], settings: FolderSettings
    ) -> Self:
        return cls(Classifier.fit(vectors, tags, exclusive=False))

    @property
    def lessons(self) -> dict[str, int]:
        return {name: count for name, count in self.classifier.lessons.items() if count}

    def missing(self) -> str:
        return "" if self.lessons else "tagged mail"

    def learn(self, vector: Vector, tags: Collection[str]) -> None:
        self.classifier.learn(vector, tags)

    def unlearn(self, vector: Vector, tags: Collection[str]) -> None:
        self.classifier.learn(vector, tags, -1)

    def suggest(self, vector: Vector) -> tuple[str, ...]:
        if not self.classifier.lessons:
            return ()
        pairs = zip(self.classifier.lessons.items(), self.classifier.scores(vector), strict=True)
        return tuple(name for (name, count), score in pairs if count and score > 0)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return self.classifier.to_arrays()

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(Classifier.from_arrays(arrays, exclusive=False))
