"""A topic in 【】 in front of a Japanese line."""

from mailfilter.summary.compose import Composition
from mailfilter.summary.compress import compress
from mailfilter.summary.ranking import Ranked
from mailfilter.summary.topic import topics

_LONGEST = 0.45  # of the limit


def with_topic(ranked: list[Ranked], line: Composition, limit: int) -> Composition:
    """A Japanese sentence can spare modifiers from anywhere, so it may make room for the best topic."""
    if line.text.startswith("【") or line.text.endswith(("]", "…")):
        return line
    entry = ranked[next(iter(line.rooms))]
    for place, topic in enumerate(topics([entry], line.text, int(_LONGEST * limit))):
        label = f"【{topic}】"
        room = limit - len(label)
        if len(line.text) <= room:
            return line._replace(text=label + line.text)
        shorter = compress(entry, room, bold=False) if place == 0 and len(line.rooms) == 1 else None
        if shorter and topic not in shorter.short and _is_better(label + shorter.short, line.text, entry):
            return Composition(label + shorter.short, dict.fromkeys(line.rooms, room))
    return line


def _is_better(new: str, old: str, entry: Ranked) -> bool:
    """It keeps the predicate, and holds more of the keywords' weight."""
    gained, lost = new.lower().encode(), old.lower().encode()
    gain = sum([weight * ((term in gained) - (term in lost)) for term, weight in entry.weights.items()])
    return gain > 0 and new[-2:] == old[-2:]
