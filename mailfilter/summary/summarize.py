"""A message's summary line and keywords. Only its opening is read, so no message makes this slow."""

from typing import NamedTuple

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.compose import Composition, compose
from mailfilter.summary.keywords import keywords
from mailfilter.summary.opening import candidates
from mailfilter.summary.ranking import Ranked, rank
from mailfilter.summary.weights import Corpus

_WORDS_COUNTED = 400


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
    """`words` are the body's. The text is one printable line of at most `chars` characters."""
    ranked, composition = work_out(message, words, corpus, settings, chars, spam)
    return Summary(composition.text, keywords(ranked, settings.keywords))


def work_out(
    message: Message,
    words: list[bytes],
    corpus: Corpus,
    settings: SummarySettings,
    chars: int | None,
    spam: bool,
) -> tuple[list[Ranked], Composition]:
    sentences = candidates(message, spam)
    if not sentences:
        return [], Composition("", [])
    ranked = rank(sentences, message, words[:_WORDS_COUNTED], corpus, settings)
    japanese = 2 * sum([sentence.japanese for sentence in sentences]) >= len(sentences)
    limit = chars or (settings.japanese_chars if japanese else settings.chars)
    return ranked, compose(ranked, limit, settings.lead)
