"""One English sentence, made to fit a length: the weightiest run of its clauses, worded as a headline."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import NamedTuple

from mailfilter.summary.clip import clip
from mailfilter.summary.english.analysis import EnglishAnalysis, leans_back
from mailfilter.summary.english.clauses import Clause, after_addressee, clauses
from mailfilter.summary.english.cuts import cuts, is_contradicted
from mailfilter.summary.english.wording import as_headline, capitalized
from mailfilter.summary.english.words import Words, count_nouns
from mailfilter.summary.weights import Weights

_LATER_CLAUSE = 0.5  # a run counts this much for each clause that it skips
# A clause that follows another is worth having if a cut leaves this many characters, or this share of it.
_SAYS_ENOUGH, _MOST_OF_IT = 35, 0.7
_ASKS = re.compile("[,;cu](?:[xl!][sy]|w)")  # "It failed, can you help?" asks at its end
_NAME_OR_FIGURE = re.compile("[N#*(,;]")
# "The new rota | agreed with the depots last spring | will"
_LONG_SUBJECT = re.compile(
    r"(?P<nouns>[dD]?[AkNVc#]+[kN](?:fd?[AkN]+)?)e?p[^n!i;,xlvh]+(?P<verb>[xl!][xl!vrRne]*)"
)
_LATE_VERB = 0.8  # of the limit


class Excerpt(NamedTuple):
    """The words of a sentence from `start` to `end`."""

    analysis: EnglishAnalysis
    start: int
    end: int
    short: str
    in_full: str  # the same, with the small words that a headline leaves out

    @property
    def reaches_end(self) -> bool:
        return self.end == len(self.analysis.words.texts)


def compress(analysis: EnglishAnalysis, weights: Weights, limit: int, opens_line: bool) -> Excerpt | None:
    """None if nothing that is still a sentence fits."""
    words = analysis.words
    short = as_headline(words)
    room = limit + len(" ") - analysis.question
    start, end = after_addressee(words.letters), len(short)
    if sum(map(len, short)) > room:
        runs = _runs(words, weights, [0, *accumulate(map(len, short))], room, opens_line)
        _, start, end = max(runs, default=(0.0, 0, 0))
        if not end:
            return None
    asks = analysis.question and (words.letters[start] in "xl!w" or not _ASKS.search(words.letters, end))
    mark = "?" if asks else ""
    headline = capitalized("".join(short[start:end]).lstrip(" ,;:"))
    in_full = capitalized("".join(words.texts[start:end]).lstrip(" ,;:"))
    return Excerpt(analysis, start, end, headline + mark, in_full + mark) if headline else None


def _runs(
    words: Words, weights: Weights, reach: list[int], room: int, opens_line: bool
) -> Iterator[tuple[float, int, int]]:
    """The merit, start and end of the longest run from each start. `reach` is the length up to each word."""
    texts, letters, terms = words
    found = clauses(words)
    for skipped, clause in enumerate(found if opens_line else found[:1]):
        for start in clause.starts(letters):
            if skipped and leans_back("".join(texts[start : start + 3])):
                continue
            end = _furthest_end(words, found[skipped:], reach, reach[start] + room, opens_line)
            if count_nouns(letters[start:end]) >= (1 if 2 * (reach[end] - reach[start]) > room else 2):
                weight = sum(map(weights.__getitem__, chain(*terms[start:end])))
                yield weight * _LATER_CLAUSE**skipped, start, end


def _furthest_end(words: Words, run: list[Clause], reach: list[int], length: int, opens_line: bool) -> int:
    """0 if there is none within the length."""
    furthest = bisect(reach, length) - 1
    end = 0
    for clause in run:
        if clause.stop > furthest:
            cut = next(cuts(words, clause, furthest), 0)
            kept, whole = reach[cut] - reach[clause.joint], reach[clause.stop] - reach[clause.joint]
            says_enough = kept >= min(_SAYS_ENOUGH, _MOST_OF_IT * whole)
            return cut if says_enough or (opens_line and clause is run[0]) else end
        if not is_contradicted(words.letters, clause.stop):
            end = clause.stop
    return end


def clipped(words: Words, limit: int) -> str:
    """For a sentence that no safe cut makes short enough. A long subject gives way to its verb."""
    short, letters = as_headline(words), words.letters
    if 3 * len(_NAME_OR_FIGURE.findall(letters)) > 2 * len(letters):  # a table or a signature
        return ""
    start, head = 0, ""
    first = clauses(words)[0]
    long_subject = first.stretches and _LONG_SUBJECT.fullmatch(letters, first.subject, first.stretches[0][0])
    if (
        long_subject
        and len(letters) > long_subject.end() + 1
        and sum(map(len, short[: long_subject.end()])) > _LATE_VERB * limit
    ):
        start = long_subject.start("verb")
        head = "".join(short[first.starts(letters)[-1] : long_subject.end("nouns")]) + "…"
    rest = clip("".join(short[start:]), max(limit + len(" ") - len(head), 1), japanese=False, in_two=False)
    return capitalized((head + rest).lstrip()) if rest else ""
