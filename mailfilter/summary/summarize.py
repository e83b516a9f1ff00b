"""A message's summary line and keywords. Only its opening is read, so no message makes this slow."""

from typing import NamedTuple

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.clip import clip
from mailfilter.summary.compose import Composition, compose
from mailfilter.summary.english import topic as english_topic
from mailfilter.summary.japanese import topic as japanese_topic
from mailfilter.summary.keywords import keywords
from mailfilter.summary.links import remove_links
from mailfilter.summary.opening import candidates
from mailfilter.summary.ranking import Ranked, rank
from mailfilter.summary.sentences import one_line
from mailfilter.summary.weights import Corpus

_WORDS_COUNTED = 150
_JAPANESE_WORDS_COUNTED = 600  # most of them are particles and endings
# How much text is read, as a multiple of the summary's length.
_NEAR, _FAR = 0.9, 6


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
    if spam:
        return Summary(spam_line(message, settings, chars))
    ranked, composition = work_out(message, words, corpus, settings, chars)
    return Summary(composition.text, keywords(ranked, settings.keywords))


def spam_line(message: Message, settings: SummarySettings, chars: int | None) -> str:
    """Spam is most of the mail and the least read: it gets its first sentence, without links."""
    for sentence in candidates(message, spam=True, enough=0)[:1]:
        limit = chars or (settings.japanese_chars if sentence.japanese else settings.chars)
        line = clip(sentence.text, limit, sentence.japanese, in_two=True)
        return line or _if_it_fits(remove_links(message.subject), limit)
    return ""


def work_out(
    message: Message, words: list[bytes], corpus: Corpus, settings: SummarySettings, chars: int | None
) -> tuple[list[Ranked], Composition]:
    near = _NEAR if settings.lead else _FAR  # with Lead, text further down almost never wins
    for reach, last_try in (near, False), (_FAR, True):
        sentences = candidates(message, spam=False, enough=int(reach * max(chars or 0, settings.chars)))
        if not sentences:
            return [], Composition("", {})
        japanese = 2 * sum([sentence.japanese for sentence in sentences]) >= len(sentences)
        limit = chars or (settings.japanese_chars if japanese else settings.chars)
        counted = words[: _JAPANESE_WORDS_COUNTED if japanese else _WORDS_COUNTED]
        ranked = rank(sentences, message, counted, corpus, settings)
        composition = compose(ranked, limit, settings.lead, last_try)
        if composition.text:
            main = ranked[next(iter(composition.rooms))].analysis.sentence
            return ranked, (japanese_topic if main.japanese else english_topic).with_topic(
                ranked, composition, limit
            )
    return ranked, Composition(_if_it_fits(message.subject, limit), {})


def _if_it_fits(subject: str, limit: int) -> str:
    line = one_line(subject)
    return line if len(line) <= limit else ""
