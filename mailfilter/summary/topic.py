"""One noun phrase in brackets, for the weightiest thing that a line leaves out.

It stands apart from the sentence, as in a subject line, so it claims only that the message mentions it.
"""

from mailfilter.summary.compose import Composition
from mailfilter.summary.compress import compress
from mailfilter.summary.ranking import Ranked

_DECAY = 0.3  # a sentence's phrases count this much of the one before it
_LONGEST = 0.45  # of the limit
_LEAST_ENGLISH_ROOM = 12


def with_topic(ranked: list[Ranked], line: Composition, limit: int) -> Composition:
    main = next(iter(line.rooms))
    if line.text.startswith("【") or line.text.endswith(("]", "…")):
        return line
    if ranked[main].analysis.sentence.japanese:
        return _with_japanese_topic(ranked[main], line, limit)
    room = limit - len(line.text)
    if room >= _LEAST_ENGLISH_ROOM and (topics := _topics(ranked, line.text, room - len(" []"))):
        return line._replace(text=f"{line.text} [{topics[0]}]")
    return line


def _with_japanese_topic(entry: Ranked, line: Composition, limit: int) -> Composition:
    """A Japanese sentence can spare modifiers from anywhere, so it may make room for the best topic."""
    for place, topic in enumerate(_topics([entry], line.text, int(_LONGEST * limit))):
        label = f"【{topic}】"
        room = limit - len(label)
        if len(line.text) <= room:
            return line._replace(text=label + line.text)
        shorter = compress(entry, room, bold=False) if place == 0 and len(line.rooms) == 1 else None
        if shorter and topic not in shorter.short and _is_better(label + shorter.short, line.text, entry):
            return Composition(label + shorter.short, dict.fromkeys(line.rooms, room))
    return line


def _topics(ranked: list[Ranked], line: str, longest: int) -> list[str]:
    """The phrases that are mostly new to the line, the heaviest first."""
    shown = line.lower().encode()
    merits: dict[str, float] = {}
    for place, (analysis, weights, _) in enumerate(ranked):
        for text, terms in analysis.noun_phrases():
            new = [weights[term] for term in terms if term not in shown]
            if len(text) <= longest and 2 * len(new) > len(terms) and text not in line:
                merits.setdefault(text, sum(new) * _DECAY**place)
    return sorted(merits, key=merits.__getitem__, reverse=True)


def _is_better(new: str, old: str, entry: Ranked) -> bool:
    """It keeps the predicate, and holds more of the keywords' weight."""
    gained, lost = new.lower().encode(), old.lower().encode()
    gain = sum([weight * ((term in gained) - (term in lost)) for term, weight in entry.weights.items()])
    return gain > 0 and new[-2:] == old[-2:]
