"""The best way to show one sentence in a given room: whole, or from one safe cut to another.

A cost of 1 is as bad as losing a word that the subject is sure to have.
"""

from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, compress, islice

from msgspec import Struct
from msgspec.structs import replace

from mailfilter.summary.clip import clip
from mailfilter.summary.english.analysis import EnglishAnalysis, leans_back
from mailfilter.summary.english.guards import may_break_off, may_skip, may_start, may_stop
from mailfilter.summary.english.headline import as_headline
from mailfilter.summary.english.reading import Reading
from mailfilter.summary.english.tags import Tag

_OF_A_CHARACTER = 0.004
_TIGHT_CUT = 0.05
_DOUBT = 0.3  # the cost of a cut that is surely wrong
_SKIPPED_PHRASE, _SKIPPED_CLAUSE = 0.05, 0.3
_DOUBTFUL_START = 3  # times the cost of a sure one
_MARKED_CUT, _GAP, _CLIP = 0.3, 0.35, 0.6
FEWEST_WORDS = 4
_MOST_STARTS = 6
_ASKS = " who what when where why how which is are was were do does did can could will would should has have "


class Excerpt(Struct):
    cutter: "Cutter"
    start: int
    stop: int
    text: str
    in_full: str  # the same, with what a headline leaves out
    keys: set[bytes]
    cost: float = 0.0

    @property
    def merit(self) -> float:
        return _OF_A_CHARACTER * len(self.text) - self.cost

    @property
    def reaches_end(self) -> bool:
        return self.stop == len(self.cutter.analysis.words.texts)


class Cutter:
    def __init__(self, analysis: EnglishAnalysis) -> None:
        self.analysis, self.reading = analysis, Reading(analysis)
        self._mark = "?" * (analysis.mark == "?")

    @cached_property
    def _short(self) -> list[str]:
        return as_headline(self.reading)

    def whole(self, room: int) -> Excerpt | None:
        texts, _, _, keys = self.analysis.words
        text = self.analysis.text + self._mark
        return Excerpt(self, 0, len(texts), text, text, set(keys)) if len(text) <= room else None

    def shortened(self, room: int) -> Excerpt | None:
        """As a headline, and cut at its end if need be."""
        return self._from(0, self._short, room)

    def best(self, room: int) -> Excerpt | None:
        """It may also start late. Failing all else, "…" stands for what is missing."""
        first = self.shortened(room)
        if first and first.reaches_end:
            return first
        found = [first, *self._later(self.reading.places(Tag.START), room)]
        if not first or first.text.endswith("…"):
            found.append(self._with_a_gap(room) or first or self._clipped(room))
            found += self._later(self.reading.doubtful_starts(), room, _DOUBTFUL_START)
        return max(filter(None, found), key=lambda excerpt: excerpt.merit, default=None)

    def _later(self, starts: Iterator[int], room: int, factor: float = 1) -> Iterator[Excerpt]:
        for start in islice(starts, _MOST_STARTS):
            excerpt = start and may_start(self.reading, start) and self._from(start, self._short, room)
            if excerpt and not leans_back(excerpt.text):
                skips_clause = 1 in self.reading.tags[Tag.STOP][FEWEST_WORDS:start]
                excerpt.cost += factor * (_SKIPPED_CLAUSE if skips_clause else _SKIPPED_PHRASE)
                yield excerpt

    def _from(self, start: int, short: list[str], room: int) -> Excerpt | None:
        texts, _, _, keys = self.analysis.words
        reach = [0, *accumulate(map(len, short))]  # the length up to each word
        furthest = bisect(reach, reach[start] + room + len(" ") - len(self._mark)) - 1
        stop, cost, mark = len(short), 0.0, self._mark
        if furthest < stop:
            stop, cost, is_safe = self._best_stop(start, furthest, reach)
            mark = (mark if mark and f"{texts[start].lower()} " in _ASKS else "") if is_safe else "…"
        text, in_full = ["".join(each[start:stop]).strip(" ,;:") for each in (short, texts)]
        if not text or len(text + mark) > room:
            return None
        shown = set(compress(keys[start:stop], short[start:stop]))
        return Excerpt(self, start, stop, text + mark, in_full + mark, shown, cost)

    def _best_stop(self, start: int, furthest: int, reach: list[int]) -> tuple[int, float, bool]:
        """With its cost, and whether it can go unmarked. The start, if there is none."""
        reading, best, best_merit = self.reading, (start, 0.0, True), float("-inf")
        stop = furthest + 1
        while (stop := reading.tags[Tag.STOP].rfind(1, start + FEWEST_WORDS, stop)) > 0:
            is_tight = not reading.tags[Tag.LOOSE][stop]
            cost = _DOUBT * reading.doubt(Tag.STOP, stop) + _TIGHT_CUT * is_tight
            merit = _OF_A_CHARACTER * reach[stop] - cost
            if merit > best_merit and may_break_off(reading, stop):
                penalty = 0 if may_stop(reading, stop) else _MARKED_CUT
                if merit - penalty > best_merit:
                    best, best_merit = (stop, cost + penalty, not penalty), merit - penalty
        return best

    def _with_a_gap(self, room: int) -> Excerpt | None:
        """A long subject gives way to its verb: "Parking permits… will expire on Friday"."""
        tail = self.reading.tags[Tag.TAIL]
        start, stop = tail.find(1), tail.rfind(1) + 1
        letters = self.analysis.words.letters
        if start < 1 or not (letters.startswith("x", stop) and may_skip(letters)):
            return None
        gapped = [*self._short[:start], "…", *[""] * (stop - start - 1), *self._short[stop:]]
        excerpt = self._from(0, gapped, room)
        if not excerpt or excerpt.stop <= stop:
            return None
        return replace(excerpt, cost=excerpt.cost + _GAP)

    def _clipped(self, room: int) -> Excerpt | None:
        text = clip("".join(self._short).lstrip(" ,;:"), room, japanese=False, in_two=False)
        keys = set(filter(text.lower().encode().__contains__, self.analysis.words.keys))
        return Excerpt(self, 0, 0, text, text, keys, _CLIP) if text else None
