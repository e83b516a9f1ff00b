"""The best of a message's English sentences, as one line that never exceeds its limit.

The best sentence is compressed to fit. The next ones, and then topics in brackets, fill the room that it
leaves, and never take any from it.
"""

import re
from typing import NamedTuple

from mailfilter.summary.english.analysis import EnglishAnalysis, leans_back
from mailfilter.summary.english.compress import Excerpt, clipped, compress
from mailfilter.summary.english.topics import SHORTEST, left_out, subject_topic
from mailfilter.summary.english.words import count_nouns
from mailfilter.summary.ranking import Ranked
from mailfilter.summary.sentences import bare_subject, is_reply
from mailfilter.summary.weights import Weights

# With Lead, a sentence counts this much of the one before it; more, if that one names only one thing.
_DECAY, _DECAY_AFTER_LITTLE = 0.2, 0.6
_NOT_A_SENTENCE = 0.1
_LEANING = 0.25
_NAMES_NOTHING = 0.05
_LEAST_ROOM = 24  # characters, for another sentence to be tried
_ENOUGH_NOUNS = 3  # for a line to be understood without the subject
_STOPS = (".", "!", "。", "！")
_SAME_ENDING = 30  # characters
_HEADING = re.compile("N[NkAVTcd#pfto]+")
# Nouns with a preposition are a title that can stand alone, and no row of a table.
_TITLE = re.compile("[dNkA][NkAVTcd#]*[pft][NkAVTcd#pftge,]+$")


class Candidate(NamedTuple):
    analysis: EnglishAnalysis
    weights: Weights
    score: float


class Line(NamedTuple):
    text: str
    excerpts: list[Excerpt]


def compose(ranked: list[Ranked], subject: str, limit: int, lead: bool) -> Line:
    """The text is "" if none will do."""
    prose = [
        Candidate(analysis, weights, score)
        for analysis, weights, score in ranked
        if isinstance(analysis, EnglishAnalysis) and analysis.is_prose
    ]
    for place, index in enumerate(_best_first(prose, lead)):
        analysis, weights, _ = prose[index]
        if not analysis.is_finished or (place and index and leans_back(analysis.text)):
            continue
        if not (analysis.is_sentence or _TITLE.match(analysis.words.letters)) and bare_subject(subject):
            continue
        if main := compress(analysis, weights, limit, opens_line=True):
            excerpts = _followed(main, prose[index + 1 :], limit)
            return Line(_worded(excerpts, prose, subject, limit), excerpts)
        if text := clipped(analysis.words, limit):
            return Line(text, [])
    return Line("", [])


def _best_first(prose: list[Candidate], lead: bool) -> list[int]:
    if len(prose) == 1:
        return [0]
    merits = []
    factor = 1.0
    for index, (analysis, _, score) in enumerate(prose):
        nouns = count_nouns(analysis.words.letters)
        merit = score * factor * (1 if nouns else _NAMES_NOTHING)
        merit *= _LEANING if index and leans_back(analysis.text) else 1
        merits.append(merit if analysis.is_sentence else merit * _NOT_A_SENTENCE)
        if lead and analysis.is_sentence:
            factor *= _DECAY if nouns > 1 else _DECAY_AFTER_LITTLE
    return sorted(range(len(prose)), key=merits.__getitem__, reverse=True)


def _followed(main: Excerpt, later: list[Candidate], limit: int) -> list[Excerpt]:
    """No sentence is skipped: the next might be taken to be about the wrong thing."""
    excerpts = [main]
    room = limit - len(main.short)
    for analysis, weights, _ in later:
        was_cut = not excerpts[-1].reaches_end
        if room < _LEAST_ROOM or not analysis.is_sentence or (was_cut and leans_back(analysis.text)):
            break
        if not (analysis.is_finished and count_nouns(analysis.words.letters)):
            break
        if not (excerpt := compress(analysis, weights, room - len(". "), opens_line=False)):
            break
        excerpts.append(excerpt)
        room -= len(". ") + len(excerpt.short)
    return excerpts


def _worded(excerpts: list[Excerpt], prose: list[Candidate], subject: str, limit: int) -> str:
    """Topics have first call on the spare room, and the small words of each sentence get the rest."""
    short = ". ".join([excerpt.short for excerpt in excerpts])
    room = limit - len(short)
    topic = room >= SHORTEST + len(" []") and _topic(excerpts, prose, subject, short, room - len(" []"))
    brackets = f" [{topic}]" if topic else ""
    room -= len(brackets)
    line = joint = ""
    for excerpt in excerpts:
        more = len(excerpt.in_full) - len(excerpt.short)
        line += joint + (excerpt.in_full if more <= room else excerpt.short)
        room -= more if more <= room else 0
        leads_in = excerpt.reaches_end and excerpt.analysis.sentence.text.endswith(":")
        joint = " " if line.endswith(("?", ".")) else ": " if leads_in else ". "
    return line + (brackets or _own_stop(line, excerpts[-1].analysis.sentence.text)[:room])


def _own_stop(line: str, sentence: str) -> str:
    """A line that ends as its sentence does may keep the full stop."""
    return sentence[-1] if sentence.endswith(_STOPS) and line.endswith(sentence[1:-1][-_SAME_ENDING:]) else ""


def _topic(excerpts: list[Excerpt], prose: list[Candidate], subject: str, line: str, room: int) -> str:
    """The subject, for a reply or a vague line; or else the heading, or noun phrases that were left out."""
    main, first = excerpts[0].analysis, prose[0].analysis
    nouns = sum([count_nouns(analysis.words.letters[start:end]) for analysis, start, end, *_ in excerpts])
    is_vague = nouns < _ENOUGH_NOUNS or leans_back(line)
    if (is_vague or is_reply(subject)) and (topic := subject_topic(subject, line, room)):
        return topic
    is_heading = first is not main and not first.is_sentence and _HEADING.fullmatch(first.words.letters)
    if is_heading and len(first.text) <= room:
        return first.text
    whole = [excerpt.analysis for excerpt in excerpts if excerpt.reaches_end and not excerpt.start]
    sources = [(analysis, weights) for analysis, weights, _ in prose if analysis.is_sentence]
    return left_out(
        [(source.words, weights) for source, weights in sources if source not in whole], line, room
    )
