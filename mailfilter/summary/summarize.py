"""A message's summary line and keywords. Only its opening is read, so no message makes this slow."""

from typing import NamedTuple

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.compose import Composition, compose
from mailfilter.summary.keywords import keywords
from mailfilter.summary.links import remove_links
from mailfilter.summary.opening import candidates
from mailfilter.summary.ranking import Ranked, rank
from mailfilter.summary.sentences import one_line
from mailfilter.summary.weights import Corpus

_WORDS_COUNTED = 150
_JAPANESE_WORDS_COUNTED = 600  # most of them are particles and endings
# How much text is read, as a multiple of the summary's length.
_NEAR, _NEAR_IN_SPAM, _FAR = 1.3, 0.7, 6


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
    # With Lead, text further down almost never wins; and spam is most of the mail, and the least read.
    near = _FAR if not settings.lead else _NEAR_IN_SPAM if spam else _NEAR
    for reach, last_try in (near, False), (_FAR, True):
        sentences = candidates(message, spam, enough=int(reach * max(chars or 0, settings.chars)))
        if not sentences:
            return [], Composition("", {})
        japanese = 2 * sum([sentence.japanese for sentence in sentences]) >= len(sentences)
        limit = chars or (settings.japanese_chars if japanese else settings.chars)
        counted = words[: _JAPANESE_WORDS_COUNTED if japanese else _WORDS_COUNTED]
        ranked = rank(sentences, message, counted, corpus, settings)
        composition = compose(ranked, limit, settings.lead, last_try)
        if composition.text:
            return ranked, composition
    subject = one_line(remove_links(message.subject) if spam else message.subject)
    return ranked, Composition(subject if len(subject) <= limit else "", {})
