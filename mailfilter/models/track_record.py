"""How often one user's folder model has been right, on lessons that it had not yet seen."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

TRIALS = 600  # the newest are kept

# However good the record, a guess is not routed: mail unlike any lesson gets odds that are near even.
LEAST_CONFIDENCE = 0.7
_ASSUMED_MISTAKES = 0.5  # a few lucky trials are no record


@dataclass
class TrackRecord:
    confidences: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))
    right: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(0, bool))
    _thresholds: dict[float, float] = field(default_factory=dict)

    def add(self, confidence: float, right: bool) -> None:
        self.confidences = np.append(self.confidences, np.float32(confidence))[-TRIALS:]
        self.right = np.append(self.right, right)[-TRIALS:]
        self._thresholds.clear()

    def threshold(self, precision: float) -> float:
        """The lowest confidence above which trials had that precision; 1, which none exceeds, if none."""
        if precision not in self._thresholds:
            self._thresholds[precision] = self._find_threshold(precision)
        return self._thresholds[precision]

    def _find_threshold(self, precision: float) -> float:
        mistakes = np.sort(self.confidences[~self.right])
        candidates = np.concatenate(([LEAST_CONFIDENCE], mistakes[mistakes > LEAST_CONFIDENCE]))
        wrong = len(mistakes) - mistakes.searchsorted(candidates, "right")
        tried = len(self.confidences) - np.sort(self.confidences).searchsorted(candidates, "right")
        good_enough = tried - wrong >= precision * (tried + _ASSUMED_MISTAKES)
        return float(candidates[good_enough].min(initial=1.0))
