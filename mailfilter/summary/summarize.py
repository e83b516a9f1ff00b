"""A message's summary line and keywords."""

from collections import Counter
from typing import NamedTuple

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.weights import Corpus


class Summary(NamedTuple):
    text: str = ""
    keywords: tuple[str, ...] = ()


def summarize(
    message: Message,
    words: list[bytes],
    corpus: Corpus,
    settings: SummarySettings,
    *,
    chars: int | None = None,
    spam: bool = False,
) -> Summary:
    lines = (line for line in message.text[:2000].splitlines() if not line.startswith(">"))
    text = " ".join(word for line in lines for word in line.split() if "://" not in word)
    common = Counter(word for word in words[:200] if len(word) > 4).most_common(settings.keywords)
    return Summary(
        text[: chars or settings.chars], tuple(word.decode(errors="replace") for word, _ in common)
    )
