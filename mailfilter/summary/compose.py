"""The best of a message's opening sentences, as one line that never exceeds its limit.

The best sentence is compressed to fit. Others fill the room that it leaves, and never take any from it.
"""

from typing import NamedTuple

from mailfilter.summary.clip import clip
from mailfilter.summary.compress import Wording, capitalized, compress
from mailfilter.summary.ranking import Ranked

_DECAY = 0.2  # with Lead, a sentence counts this much of the one before it
_NOT_A_SENTENCE = 0.08  # a title or a caption
_LEANING = 0.5
_LEAST_ROOM = 0.35  # of the limit, for another sentence to be tried
# A further sentence that is cut harder than this says nothing.
_LEAST_KEPT_ENGLISH, _LEAST_KEPT_JAPANESE = 0.3, 0.6


class Composition(NamedTuple):
    text: str
    rooms: dict[int, int]  # the length that each sentence used had to fit, by its index; the best first


def compose(ranked: list[Ranked], limit: int, lead: bool, last_try: bool) -> Composition:
    """The text is "" if every way to make one would mislead, or read badly and this is not the last try."""
    texts = [entry.analysis.sentence.text for entry in ranked]
    if sum(map(len, texts)) <= limit and len(whole := _joined(ranked, dict(enumerate(texts)))) <= limit:
        return Composition(whole, dict.fromkeys(range(len(ranked)), limit))

    order = _best_first(ranked, lead)
    for place, index in enumerate(order):
        analysis = ranked[index].analysis
        if place and (analysis.leans_back or not (analysis.is_sentence or last_try)):
            continue
        if main := compress(ranked[index], limit, bold=True):
            return _filled(ranked, index, main, order[place + 1 :], limit)
        if clipped := _clipped(ranked, index, limit, in_two=False):
            return clipped
    attempts = (_clipped(ranked, index, limit, in_two=True) for index in order if last_try)
    return next(filter(None, attempts), Composition("", {}))


def _clipped(ranked: list[Ranked], index: int, limit: int, in_two: bool) -> Composition | None:
    analysis = ranked[index].analysis
    text = clip(capitalized(analysis.wordings()[0]), limit, analysis.sentence.japanese, in_two)
    return Composition(text, {index: len(analysis.sentence.text) + 2}) if text else None


def _best_first(ranked: list[Ranked], lead: bool) -> list[int]:
    merits = []
    factor = 1.0
    for index, (analysis, _, score) in enumerate(ranked):
        merit = score * factor * (_LEANING if index and analysis.leans_back else 1)
        merits.append(merit if analysis.is_sentence else merit * _NOT_A_SENTENCE)
        factor *= _DECAY if lead and analysis.is_sentence else 1
    return sorted(range(len(ranked)), key=merits.__getitem__, reverse=True)


def _filled(ranked: list[Ranked], best: int, main: Wording, others: list[int], limit: int) -> Composition:
    japanese = ranked[best].analysis.sentence.japanese
    chosen, rooms = {best: main}, {best: limit}
    stop = len("。" if japanese else ". ")
    room = limit - len(main.short) - stop
    for index in others:
        analysis = ranked[index].analysis
        if room < _LEAST_ROOM * limit:
            break
        if analysis.sentence.japanese != japanese or not (analysis.sentence.has_stop or index < best):
            continue
        if index and index - 1 not in chosen and analysis.leans_back:
            continue
        filler = compress(ranked[index], room, bold=False)
        if filler and filler.share >= (_LEAST_KEPT_JAPANESE if japanese else _LEAST_KEPT_ENGLISH):
            chosen[index], rooms[index] = filler, room
            room -= len(filler.short) + stop

    text = _joined(ranked, {index: wording.in_full for index, wording in chosen.items()})
    if len(text) > limit:
        text = _joined(ranked, {index: wording.short for index, wording in chosen.items()})
    return Composition(text, rooms)


def _joined(ranked: list[Ranked], texts: dict[int, str]) -> str:
    line = stop = ""
    for index, text in sorted(texts.items()):
        line += stop + text
        is_open = not text.endswith((".", "!", "?", ":", "。", "！", "？"))
        stop = "。" * is_open if ranked[index].analysis.sentence.japanese else "." * is_open + " "
    return line
