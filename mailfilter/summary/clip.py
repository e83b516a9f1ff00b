"""The last resort for a sentence that no safe cut makes short enough: an omission, marked with "…".

Numbers, dates and names stay whole, and so does each negation and condition; where that cannot be
done there is no text.
"""

import re

from mailfilter.summary.japanese.clip import end_of

_ENGLISH_GUARD = re.compile(
    r"\b(?:(?:\w++ )?(?:not|never|cannot)|\w++(?<=n)['’]t|no|if|unless|until|except|without|provided that)\b",
    re.IGNORECASE,
)

_BEFORE_CLAUSE = re.compile(
    r",(?= (?:so|but|which|though|although|because|since|and (?:I|we|it|the))\b)"
    r"| (?=--? |because |while |but )"
)
_BEFORE_PHRASE = re.compile(
    r"[,;:](?= [^\d])|(?<!\d) (?=to |and |& )| (?=(?:in|on|at|for|with|from|by|about|that"
    r"|which|who|but|or|as|because|so|when|while|where|regarding|re|including|-)\b)|[，。；、]"
)
_OUTSIDE_NAME = re.compile(r"(?<![\d,]) (?=[a-z])")
_BEFORE_PLAIN_WORD = re.compile(r" (?=[a-z])")
_ANYWHERE = re.compile(r" |(?<=[\u0e00-\u0e7f\u4e00-\u9fff])(?=[\u0e00-\u0e7f\u4e00-\u9fff])")
# The best first, each with the share of the room that it must fill.
_ENGLISH_BREAKS = (
    (_BEFORE_CLAUSE, 0.55),
    (_BEFORE_PHRASE, 0.55),
    (_OUTSIDE_NAME, 0.8),
    (_BEFORE_PHRASE, 0.4),
    (_BEFORE_PLAIN_WORD, 0.3),
    (_ANYWHERE, 0.5),
)
_DANGLING = re.compile(
    r"(?:,? (?:an?|the|this|your|my|its|their|I|we|you|&|re|but|so|can|was|has"
    r"|of|to|in|on|at|for|with|from|by|and|or|as|that|if|is|are|will|have|been|[Dd]ue"
    r"|be|going|while|when|because|which|who|since))+$"
)


def clip(text: str, limit: int, japanese: bool, in_two: bool) -> str:
    """`in_two` allows a second piece, for a negation or condition beyond the first."""
    if len(text) <= limit:
        return text
    return end_of(text, limit) if japanese else _start_of(text, limit, in_two)


def _start_of(text: str, limit: int, in_two: bool) -> str:
    head = _head(text, limit - 1)
    guard = _ENGLISH_GUARD.search(text, len(head))
    if not head or not guard:
        return head and head + "…"
    if not in_two:
        return ""
    rest = text[guard.start() :]
    tail = rest if len(rest) <= limit // 2 else _head(rest, limit // 2 - 1) + "…"
    head = _head(text, limit - len(tail) - 2)
    omitted = f"{text[len(head) : guard.start()]} {rest[len(tail.removesuffix('…')) :]}"
    return f"{head}… {tail}" if head and len(tail) > 1 and not _ENGLISH_GUARD.search(omitted) else ""


def _head(text: str, limit: int) -> str:
    """The longest start that ends at the best kind of break near the end of the room."""
    for pattern, share in _ENGLISH_BREAKS:
        gaps = pattern.finditer(text, int(limit * share), limit + 12)
        breaks = [gap.start() for gap in gaps if gap.start() <= limit]
        if breaks:
            return _DANGLING.sub("", text[: breaks[-1]].rstrip(" ,;:-"))
    return ""
