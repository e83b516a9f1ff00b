"""Lessons' features: made from their extracts on all cores, unless they were seen a moment ago."""

import logging
from collections import OrderedDict
from collections.abc import Sequence

from mailfilter.config.schema import Config
from mailfilter.features.extract import Extractor
from mailfilter.features.groups import Vector
from mailfilter.learning.kinds import MODEL_FORMAT
from mailfilter.message.extract import unpack
from mailfilter.parallel import map_chunks
from mailfilter.store.journal import LessonKey
from mailfilter.store.ledger import Ledger

log = logging.getLogger(__name__)

MAX_KEPT_BYTES = 256 << 20
_EXTRACTS_AT_ONCE = 4000


class Vectors:
    def __init__(self, config: Config, ledger: Ledger) -> None:
        self._ledger = ledger
        self._extractor = Extractor(config.spam)
        self._kept: OrderedDict[LessonKey, Vector] = OrderedDict()
        self._kept_bytes = 0
        self.scheme = f"{self._extractor.scheme}/{MODEL_FORMAT}"

    def keep(self, lesson: LessonKey, vector: Vector) -> None:
        self._kept[lesson] = vector
        self._kept_bytes += _size(vector)
        while self._kept and self._kept_bytes > MAX_KEPT_BYTES:
            self._kept_bytes -= _size(self._kept.popitem(last=False)[1])

    def of(self, lessons: Sequence[LessonKey]) -> list[Vector]:
        found = {lesson: self._kept[lesson] for lesson in lessons if lesson in self._kept}
        lacking = list(set(lessons) - found.keys())
        for start in range(0, len(lacking), _EXTRACTS_AT_ONCE):
            batch = lacking[start : start + _EXTRACTS_AT_ONCE]
            extracts = self._ledger.extracts(batch)
            made = map_chunks(self._make, [extracts.get(lesson, b"") for lesson in batch])
            for lesson, vector in zip(batch, made, strict=True):
                found[lesson] = vector
                self.keep(lesson, vector)
        return [found[lesson] for lesson in lessons]

    def _make(self, extracts: list[bytes]) -> list[Vector]:
        try:
            return [features.vector for features in self._extractor.all(list(map(unpack, extracts)))]
        except Exception as error:  # one bad lesson must not stop every later one
            if len(extracts) > 1:
                return [vector for extract in extracts for vector in self._make([extract])]
            log.warning("a stored lesson is unreadable, and teaches nothing (%s)", type(error).__name__)
            return [Vector.empty()]


def _size(vector: Vector) -> int:
    return sum(column.nbytes for column in vector) + 600  # and the objects around them
