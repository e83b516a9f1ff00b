"""One user's folder model: where a message belongs, and whether that is sure enough to act on.

INBOX is a folder like any other, and also the answer when in doubt. Every lesson is first a trial,
so the model knows how far its own confidence can be trusted for this user. Age is counted in lessons.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from mailfilter.config.folders import FolderSettings
from mailfilter.features.groups import Vector
from mailfilter.folder_names import INBOX
from mailfilter.models import loglinear
from mailfilter.models.arrays import Arrays
from mailfilter.models.classifier import Classifier
from mailfilter.models.inputs import Inputs, inputs_of
from mailfilter.models.loglinear import Floats, Penalty
from mailfilter.models.track_record import TRIALS, TrackRecord
from mailfilter.models.training import Recipe

Ranking = list[tuple[str, float]]

RANKED = 5

_RECIPE = Recipe(
    exclusive=True,
    offset=0.0,
    linear_share=0.55,
    lift_share=0.7,
    penalties={"l2": Penalty(l2=0.005), "l1": Penalty(l1=0.01)},
    iterations=30,
    reach=30,
)
_FADING = 1 - 1 / 60  # of a folder's recent use, with each lesson
_LEAST_USE = 0.3
_TREND_SHARE = 0.5
_FILING_DELAY = 50  # people file mail in batches, so a trial must not lean on the message just before it


@dataclass
class FolderModel:
    classifier: Classifier
    recent_use: Floats  # of each folder
    record: TrackRecord = field(default_factory=TrackRecord)

    def __post_init__(self) -> None:
        self._update_trend()

    @classmethod
    def empty(cls) -> Self:
        return cls(Classifier.empty(_RECIPE), np.zeros(0))

    @classmethod
    def fit(cls, vectors: Sequence[Vector], folders: Sequence[str], settings: FolderSettings) -> Self:
        """Lessons are oldest first. The newest are tried on a model of the older ones, for the record."""
        lessons = [inputs_of(vector) for vector in vectors]
        older = max(len(lessons) - TRIALS, len(lessons) // 3)
        rehearsal = cls._fitted(lessons[:older], folders[:older], settings)
        rehearsal._rehearse(list(zip(lessons[older:], folders[older:], strict=True)))
        model = cls._fitted(lessons, folders, settings)
        model.record = rehearsal.record
        return model

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        record = TrackRecord(arrays["trial_confidences"], arrays["trials_right"])
        return cls(Classifier.from_arrays(_RECIPE, arrays), arrays["recent_use"], record)

    def to_arrays(self) -> Arrays:
        return {
            **self.classifier.to_arrays(),
            "recent_use": self.recent_use,
            "trial_confidences": self.record.confidences,
            "trials_right": self.record.right,
        }

    @property
    def lessons(self) -> dict[str, int]:
        return self.classifier.lessons

    def missing(self) -> str:
        """What must still be learned before mail can be routed; "" if nothing."""
        return "" if self._has_a_choice() else "mail in two folders"

    def learn(self, vector: Vector, folder: str) -> None:
        inputs = inputs_of(vector)
        self._try(inputs, folder)
        self._step(inputs, folder)

    def unlearn(self, vector: Vector, folder: str) -> None:
        if folder in self.lessons:
            self.classifier.unlearn(inputs_of(vector), [folder])
            self._update_trend()

    def route(self, vector: Vector, gone: Collection[str], settings: FolderSettings) -> tuple[str, Ranking]:
        """The folder to deliver to, and the likeliest folders. One that is `gone` gets nothing."""
        if not self.classifier.names or not settings.enabled:
            return INBOX, []
        ranking = self._rank(inputs_of(vector), gone)
        if ranking and ranking[0][1] > self.record.threshold(settings.precision) and self._has_a_choice():
            return ranking[0][0], ranking
        return INBOX, ranking

    @classmethod
    def _fitted(cls, lessons: Sequence[Inputs], folders: Sequence[str], settings: FolderSettings) -> Self:
        classifier = Classifier.fit(_RECIPE, lessons, [[folder] for folder in folders], settings.penalty)
        use = dict.fromkeys(folders, 0.0)
        for age, folder in enumerate(reversed(folders)):
            use[folder] += _FADING**age
        return cls(classifier, np.array([use[name] for name in classifier.names]))

    def _update_trend(self) -> None:
        """Scores that favour the folders in use now over those that were large once."""
        counts = self.classifier.counts
        usual_use = counts * (self.recent_use.sum() / max(counts.sum(), 1))
        self._trend = _TREND_SHARE * np.log((self.recent_use + _LEAST_USE) / (usual_use + _LEAST_USE))

    def _has_a_choice(self) -> bool:
        return bool(np.count_nonzero(self.classifier.counts) > 1)

    def _rank(self, inputs: Inputs, gone: Collection[str] = ()) -> Ranking:
        """A gone folder keeps its probability, so that its mail does not pass to the runner-up."""
        chances = loglinear.probabilities(self.classifier.scores(inputs) + self._trend, exclusive=True)
        ranking = []
        for column in (-chances).argsort(kind="stable").tolist():
            name = self.classifier.names[column]
            if self.classifier.counts[column] and name not in gone:
                ranking.append((name, chances.item(column)))
                if len(ranking) == RANKED:
                    break
        return ranking

    def _rehearse(self, lessons: Sequence[tuple[Inputs, str]]) -> None:
        size = min(1 + len(lessons) // 12, _FILING_DELAY)
        for first in range(0, len(lessons), size):
            for inputs, folder in lessons[first : first + size]:
                self._try(inputs, folder)
            for inputs, folder in lessons[first : first + size]:
                self._step(inputs, folder)

    def _try(self, inputs: Inputs, folder: str) -> None:
        """Saying INBOX routes nothing, so it is no trial. Nor is the first lesson of a new folder."""
        if self._has_a_choice() and folder in self.classifier.names:
            guess, confidence = self._rank(inputs)[0]
            if guess != INBOX:
                self.record.add(confidence, guess == folder)

    def _step(self, inputs: Inputs, folder: str) -> None:
        self.classifier.learn(inputs, [folder])
        names = self.classifier.names
        self.recent_use = np.pad(self.recent_use * _FADING, (0, len(names) - len(self.recent_use)))
        self.recent_use[names.index(folder)] += 1
        self._update_trend()
