"""The best of a message's English sentences, as one line that never exceeds its limit."""

import re
from typing import NamedTuple

from mailfilter.summary.english.analysis import EnglishAnalysis
from mailfilter.summary.english.excerpts import Cutter, Excerpt
from mailfilter.summary.english.plan import Plan, best_plan
from mailfilter.summary.english.subject import with_subject
from mailfilter.summary.english.topics import with_topics
from mailfilter.summary.english.wording import capitalized
from mailfilter.summary.ranking import Ranked
from mailfilter.summary.sentences import bare_subject

_STOPS = (".", "!", "。", "！")
_SAME_ENDING = 30  # characters
_CODE = re.compile(r"$|\*|.*\*.?.?\*.?.?\*")  # over the letters of `words`


class Line(NamedTuple):
    text: str
    excerpts: list[Excerpt]


def compose(ranked: list[Ranked], subject: str, limit: int, lead: bool) -> Line:
    """The text is "" if none will do."""
    prose = [
        (Cutter(analysis), weights, score)
        for analysis, weights, score in ranked
        if isinstance(analysis, EnglishAnalysis) and not _CODE.match(analysis.words.letters)
    ]
    sentences = [sentence for sentence, _, _ in prose]
    has_subject = bool(bare_subject(subject))
    plan = best_plan(sentences, [score for _, _, score in prose], limit, lead, has_subject)
    if not plan:
        return Line("", [])
    if has_subject:
        plan = with_subject(plan, subject)
    else:
        plan = with_topics(plan, sentences, [weights for _, weights, _ in prose], limit)
    return Line(_worded(plan), plan.excerpts)


def _worded(plan: Plan) -> str:
    """Each sentence gets its small words back, while the spare room lasts."""
    room, line, joint = plan.room, "", ""
    for excerpt in plan.excerpts:
        more = len(excerpt.in_full) - len(excerpt.text)
        text = excerpt.in_full if more <= room else excerpt.text
        line += joint + capitalized(text, excerpt.cutter.analysis.sentence.text)
        room -= more if more <= room else 0
        leads_in = excerpt.reaches_end and excerpt.cutter.analysis.mark == ":"
        joint = " " if line.endswith(("?", ".", '."', '?"', '!"')) else ": " if leads_in else ". "
    if plan.topics:
        return f"{line} [{', '.join(plan.topics)}]"
    return line + _own_stop(line, plan.excerpts[-1].cutter.analysis.sentence.text)[:room]


def _own_stop(line: str, sentence: str) -> str:
    """A line that ends as its sentence does may keep the full stop."""
    return sentence[-1] if sentence.endswith(_STOPS) and line.endswith(sentence[1:-1][-_SAME_ENDING:]) else ""
