"""The last resort for a Japanese sentence: its end, behind a "…"."""

import re

from mailfilter.summary.japanese.wording import NEGATION

_GUARD = re.compile(rf"{NEGATION.pattern}|場合|[けれ]ば|たら|なら、|までに|以内に")
_BREAK = re.compile(r"(?<=[、はがをにでとも])(?=[^ぁ-ん、])")


def end_of(text: str, limit: int) -> str:
    """A Japanese sentence has its predicate last, so it is the start that goes."""
    gap = _BREAK.search(text, len(text) - limit + 1)
    return "…" + text[gap.end() :] if gap and not _GUARD.search(text, 0, gap.end()) else ""
