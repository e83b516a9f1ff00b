"""One noun phrase in brackets, for the weightiest thing that a line leaves out.

It stands apart from the sentence, as in a subject line, so it claims only that the message mentions it.
"""

from mailfilter.summary.ranking import Ranked

_DECAY = 0.3  # a sentence's phrases count this much of the one before it


def topics(ranked: list[Ranked], line: str, longest: int) -> list[str]:
    """The phrases that are mostly new to the line, the heaviest first."""
    shown = line.lower().encode()
    merits: dict[str, float] = {}
    for place, (analysis, weights, _) in enumerate(ranked):
        for text, terms in analysis.noun_phrases():
            new = [weights[term] for term in terms if term not in shown]
            if len(text) <= longest and 2 * len(new) > len(terms) and text not in line:
                merits.setdefault(text, sum(new) * _DECAY**place)
    return sorted(merits, key=merits.__getitem__, reverse=True)
