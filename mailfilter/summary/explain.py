"""The working behind a summary, as lines for `explain`."""

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.summarize import summarize
from mailfilter.summary.weights import Corpus


def explain_summary(
    message: Message,
    words: list[bytes],
    corpus: Corpus,
    settings: SummarySettings,
    *,
    chars: int | None = None,
    spam: bool = False,
) -> list[str]:
    return [summarize(message, words, corpus, settings, chars=chars, spam=spam).text]
