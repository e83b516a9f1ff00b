"""One user's folder model: which folder a message belongs in, and whether that is sure enough to act on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import NDArray

from mailfilter.config.folders import FolderSettings
from mailfilter.features.groups import Vector
from mailfilter.models import loglinear
from mailfilter.models.classifier import Arrays, Classifier

INBOX = "INBOX"


@dataclass
class FolderModel:
    classifier: Classifier

    @classmethod
    def empty(cls) -> Self:
        return cls(Classifier.empty(exclusive=True))

    @classmethod
    def fit(cls, vectors: Sequence[Vector], folders: Sequence[str], settings: FolderSettings) -> Self:
        return cls(Classifier.fit(vectors, [[folder] for folder in folders], exclusive=True))

    @property
    def lessons(self) -> dict[str, int]:
        return {name: count for name, count in self.classifier.lessons.items() if count}

    def missing(self) -> str:
        return "" if len(self.lessons) > 1 else "mail in two folders"

    def learn(self, vector: Vector, folder: str) -> None:
        self.classifier.learn(vector, [folder])

    def unlearn(self, vector: Vector, folder: str) -> None:
        self.classifier.learn(vector, [folder], -1)

    def route(
        self, vector: Vector, gone: Collection[str], settings: FolderSettings
    ) -> tuple[str, list[tuple[str, float]]]:
        if not self.classifier.lessons or not settings.enabled:
            return INBOX, []
        chances = loglinear.probabilities(self.classifier.scores(vector), exclusive=True).tolist()
        pairs = zip(self.classifier.lessons.items(), chances, strict=True)
        ranked = [(name, p) for (name, count), p in pairs if count and name not in gone]
        ranked = sorted(ranked, key=lambda choice: -choice[1])[:5]
        return ranked[0][0] if ranked and ranked[0][1] > 0.7 and not self.missing() else INBOX, ranked

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return self.classifier.to_arrays()

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(Classifier.from_arrays(arrays, exclusive=True))
