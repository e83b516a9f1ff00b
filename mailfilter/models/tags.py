"""One user's tag model: a yes or no for each of their IMAP keywords, so several may be suggested at once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from mailfilter.config.folders import FolderSettings
from mailfilter.features.groups import Vector
from mailfilter.models import loglinear
from mailfilter.models.arrays import Arrays
from mailfilter.models.classifier import Classifier
from mailfilter.models.inputs import counted_inputs_of
from mailfilter.models.loglinear import Penalty
from mailfilter.models.training import Recipe

_RECIPE = Recipe(
    exclusive=False,
    offset=-4.0,
    linear_share=1.0,
    lift_share=0.0,
    penalties={"l2": Penalty(l2=0.03), "l1": Penalty(l1=0.05)},
    iterations=60,
    reach=30,
)
_MOST_SUGGESTED = 10
# Tags are rare, and new mail has fewer known features than the lessons had, so the odds come out low.
_LEAST_PROBABILITY = 0.15


@dataclass
class TagModel:
    classifier: Classifier

    @classmethod
    def empty(cls) -> Self:
        return cls(Classifier.empty(_RECIPE))

    @classmethod
    def fit(
        cls, vectors: Sequence[Vector], tags: Sequence[Collection[str]], settings: FolderSettings
    ) -> Self:
        if not any(tags):
            return cls.empty()
        return cls(
            Classifier.fit(_RECIPE, [counted_inputs_of(vector) for vector in vectors], tags, settings.penalty)
        )

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(Classifier.from_arrays(_RECIPE, arrays))

    def to_arrays(self) -> Arrays:
        return self.classifier.to_arrays()

    @property
    def lessons(self) -> dict[str, int]:
        return self.classifier.lessons

    def missing(self) -> str:
        return "" if self.lessons else "tagged mail"

    def learn(self, vector: Vector, tags: Collection[str]) -> None:
        if tags or self.classifier.names:
            self.classifier.learn(counted_inputs_of(vector), tags)

    def unlearn(self, vector: Vector, tags: Collection[str]) -> None:
        if self.classifier.names:
            self.classifier.unlearn(counted_inputs_of(vector), tags)

    def chances(self, vector: Vector) -> dict[str, float]:
        """Each tag's probability."""
        chances = loglinear.probabilities(self.classifier.scores(counted_inputs_of(vector)), exclusive=False)
        names = self.classifier.names
        return {
            names[column]: chances.item(column) for column in self.classifier.counts.nonzero()[0].tolist()
        }

    def suggest(self, vector: Vector) -> tuple[str, ...]:
        """The likely tags, likeliest first."""
        if not self.classifier.names:
            return ()
        likely = [
            (-chance, name) for name, chance in self.chances(vector).items() if chance > _LEAST_PROBABILITY
        ]
        return tuple(name for _, name in sorted(likely)[:_MOST_SUGGESTED])
