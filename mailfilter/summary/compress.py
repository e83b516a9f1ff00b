"""One sentence, made to fit a length by leaving out the parts that say least."""

from typing import NamedTuple

from mailfilter.summary.ranking import Ranked
from mailfilter.summary.tree import Part, Phrase, best_parts, cut_into_parts
from mailfilter.summary.weights import passage_score

_LAST_PART = 2.0  # a Japanese sentence makes its point at the end
_WELL_FILLED = 0.6  # of the room; a safe cut that leaves less makes way for a bolder one
_ANY_PART = 0.1  # so that a date, which holds no keyword, is kept when there is room


class Wording(NamedTuple):
    short: str
    in_full: str  # the same, with the small words that a headline leaves out
    share: float = 1.0  # how much of the sentence it keeps


class Choice(NamedTuple):
    phrases: list[Phrase]
    parts: list[Part]  # the root first
    kept: list[Part]


def compress(entry: Ranked, limit: int, bold: bool) -> Wording | None:
    """None if nothing that is still a sentence fits."""
    mark = "?" if entry.analysis.question else ""
    if not entry.analysis.sentence.japanese:
        short, in_full = entry.analysis.wordings()
        if 0 < len(short) <= limit - len(mark):  # most sentences fit, and need no tree
            return Wording(capitalized(short) + mark, capitalized(in_full) + mark)

    choice = choose(entry, limit, bold)
    if choice is None:
        return None
    shown = [choice.phrases[i] for i in sorted([index for part in choice.kept for index in part.phrases])]
    short = _tidied([phrase.text for phrase in shown]) + mark
    in_full = _tidied([phrase.in_full or phrase.text for phrase in shown]) + mark
    if not len(mark) < len(short) <= limit:
        return None
    return Wording(short, in_full, len(short) / sum([part.length for part in choice.parts]))


def choose(entry: Ranked, limit: int, bold: bool) -> Choice | None:
    """The best connected parts of the best of the sentence's trees. Bold cuts are tried only at need."""
    japanese = entry.analysis.sentence.japanese
    room = limit - entry.analysis.question + (not japanese)  # the first English phrase does without its space
    best, best_score = None, 0.0
    for boldly in (False, True) if bold and japanese else (False,):
        for phrases in entry.analysis.trees(boldly):
            parts = cut_into_parts(phrases)
            if parts[0].length <= room:
                for part in parts:
                    part.score = passage_score([entry.weights[term] for term in part.terms]) + _ANY_PART
                parts[0].score *= _LAST_PART if japanese else 1
                kept = best_parts(parts[0], room)
                if (score := sum([part.score for part in kept])) > best_score:
                    best, best_score = Choice(phrases, parts, kept), score
                if len(kept) == len(parts):  # the later trees are only beginnings of this one
                    return best
        if best and sum([part.length for part in best.kept]) >= _WELL_FILLED * room:
            break
    return best


def capitalized(text: str) -> str:
    """A name such as iPhone or fft() keeps its case."""
    word = text.partition(" ")[0].replace("'", "")
    return text[0].upper() + text[1:] if word.islower() and word.isascii() and word.isalpha() else text


def _tidied(texts: list[str]) -> str:
    return capitalized("".join(texts).strip(" ,、"))
