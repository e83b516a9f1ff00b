"""The best parts of a message's opening sentences, as one line that never exceeds its limit.

The best sentence is compressed to fit. Others fill the room that it leaves, and never take any from it.
"""

from typing import NamedTuple

from mailfilter.summary.clip import clip
from mailfilter.summary.ranking import Ranked
from mailfilter.summary.tree import Part, Phrase, best_parts, cut_into_parts
from mailfilter.summary.weights import passage_score

_DECAY = 0.4  # with Lead, a sentence counts this much of the one before it
_NOT_A_SENTENCE = 0.15  # a title or a caption
_LEANING = 0.5
_LAST_PART = 2.0  # a Japanese sentence makes its point at the end
_ANY_PART = 0.1  # so that a date, which holds no keyword, is kept when there is room

_FILLERS_TRIED = 2
_LEAST_ROOM = 0.2  # of the limit, for another sentence to be tried
_LEAST_KEPT = 0.6  # of a further Japanese sentence: cut harder, it says nothing


class Compression(NamedTuple):
    text: str
    in_full: str  # the same, with the small words that a headline leaves out
    phrases: list[Phrase]
    parts: list[Part]  # the root first
    kept: list[Part]


class Composition(NamedTuple):
    text: str
    compressions: list[Compression]


def compose(ranked: list[Ranked], limit: int, lead: bool) -> Composition:
    whole = _joined(ranked, {index: entry.analysis.sentence.text for index, entry in enumerate(ranked)})
    if len(whole) <= limit:
        return Composition(whole, [])

    order = _best_first(ranked, lead)
    for place, index in enumerate(order):
        entry = ranked[index]
        if main := _compress(entry, limit) or _compress(entry, limit, bold=True):
            return _filled(ranked, {index: main}, order[place + 1 :], limit)
        if text := clip(_capitalized(entry.analysis.headline()), limit, entry.analysis.sentence.japanese):
            return Composition(text, [])
    return Composition("", [])


def _best_first(ranked: list[Ranked], lead: bool) -> list[int]:
    merits = []
    factor = 1.0
    for index, (analysis, _, score) in enumerate(ranked):
        merit = score * factor * (_LEANING if index and analysis.leans_back else 1)
        merits.append(merit if analysis.is_sentence else merit * _NOT_A_SENTENCE)
        factor *= _DECAY if lead and analysis.is_sentence else 1
    return sorted(range(len(ranked)), key=merits.__getitem__, reverse=True)


def _filled(
    ranked: list[Ranked], chosen: dict[int, Compression], others: list[int], limit: int
) -> Composition:
    japanese = ranked[next(iter(chosen))].analysis.sentence.japanese
    text = _joined(ranked, {index: compression.text for index, compression in chosen.items()})
    for index in others[:_FILLERS_TRIED]:
        analysis = ranked[index].analysis
        room = limit - len(text) - len("。" if japanese else ". ")
        if room < _LEAST_ROOM * limit:
            break
        if analysis.sentence.japanese != japanese or (
            index and analysis.leans_back and index - 1 not in chosen
        ):
            continue
        filler = _compress(ranked[index], room) if analysis.is_sentence or index < min(chosen) else None
        if filler and (not japanese or len(filler.text) >= _LEAST_KEPT * sum(p.length for p in filler.parts)):
            chosen[index] = filler
            text = _joined(ranked, {index: compression.text for index, compression in chosen.items()})
    in_full = _joined(ranked, {index: compression.in_full for index, compression in chosen.items()})
    return Composition(
        in_full if len(in_full) <= limit else text, [chosen[index] for index in sorted(chosen)]
    )


def _compress(entry: Ranked, limit: int, bold: bool = False) -> Compression | None:
    """The best connected parts of the best of the sentence's trees; None if no root fits."""
    japanese = entry.analysis.sentence.japanese
    mark = "?" if entry.analysis.question else ""
    room = limit - len(mark) + (not japanese)  # the first English phrase does without its space
    best, best_score = None, 0.0
    for phrases in entry.analysis.trees(bold):
        parts = cut_into_parts(phrases)
        if parts[0].length > room:
            continue
        for part in parts:
            part.score = passage_score([entry.weights[term] for term in part.terms]) + _ANY_PART
        parts[0].score *= _LAST_PART if japanese else 1
        kept = best_parts(parts[0], room)
        shown = [phrases[index] for index in sorted([index for part in kept for index in part.phrases])]
        text = _tidied([phrase.text for phrase in shown]) + mark
        score = sum([part.score for part in kept])
        if score > best_score and len(mark) < len(text) <= limit:
            in_full = _tidied([phrase.in_full or phrase.text for phrase in shown]) + mark
            best, best_score = Compression(text, in_full, phrases, parts, kept), score
    return best


def _joined(ranked: list[Ranked], texts: dict[int, str]) -> str:
    line = stop = ""
    for index, text in sorted(texts.items()):
        line += stop + text
        is_open = not text.endswith((".", "!", "?", ":", "。", "！", "？"))
        stop = "。" * is_open if ranked[index].analysis.sentence.japanese else "." * is_open + " "
    return line


def _tidied(texts: list[str]) -> str:
    return _capitalized("".join(texts).strip(" ,、"))


def _capitalized(text: str) -> str:
    """A name such as iPhone or fft() keeps its case."""
    word = text.partition(" ")[0].replace("'", "")
    return text[0].upper() + text[1:] if word.isascii() and word.isalpha() and word.islower() else text
