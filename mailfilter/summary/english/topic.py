"""A topic in brackets behind an English line."""

from mailfilter.summary.compose import Composition
from mailfilter.summary.ranking import Ranked
from mailfilter.summary.topic import topics

_LEAST_ROOM = 12


def with_topic(ranked: list[Ranked], line: Composition, limit: int) -> Composition:
    room = limit - len(line.text)
    if room < _LEAST_ROOM or line.text.endswith(("]", "…")):
        return line
    found = topics(ranked, line.text, room - len(" []"))
    return line._replace(text=f"{line.text} [{found[0]}]") if found else line
