"""A message's summary line and keywords. Only its opening is read, so no message makes this slow."""

from functools import partial
from typing import NamedTuple

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.clip import clip
from mailfilter.summary.english import line as english_line
from mailfilter.summary.japanese import line as japanese_line
from mailfilter.summary.keywords import keywords
from mailfilter.summary.links import remove_links
from mailfilter.summary.opening import candidates
from mailfilter.summary.ranking import Ranked, rank
from mailfilter.summary.sentences import Sentence, bare_subject, is_japanese
from mailfilter.summary.weights import Corpus

_WORDS_COUNTED = 100
_JAPANESE_WORDS_COUNTED = 600  # most of them are particles and endings
# How much text is read, as a multiple of the summary's length.
_NEAR, _FURTHER, _FAR = 0.8, 2.5, 6


class Summary(NamedTuple):
    text: str = ""
    keywords: tuple[str, ...] = ()


def summarize(
    message: Message,
    words: bytes,
    corpus: Corpus,
    settings: SummarySettings,
    *,
    chars: int | None = None,
    spam: bool = False,
) -> Summary:
    """`words` are the body's, spaced. The text is one printable line of at most `chars` characters."""
    if spam:
        return Summary(spam_line(message, settings, chars))
    ranked, composition = work_out(message, words, corpus, settings, chars)
    return Summary(composition.text, keywords(ranked, settings.keywords))


def spam_line(message: Message, settings: SummarySettings, chars: int | None) -> str:
    """Spam is most of the mail and the least read: it gets its first sentence, without links."""
    for sentence in candidates(message, spam=True, enough=0)[:1]:
        limit = chars or (settings.japanese_chars if sentence.japanese else settings.chars)
        line = clip(sentence.text, limit, sentence.japanese, in_two=False)
        return line or _last_resort(remove_links(bare_subject(message.subject)), sentence, limit)
    return ""


def work_out(
    message: Message, words: bytes, corpus: Corpus, settings: SummarySettings, chars: int | None
) -> tuple[list[Ranked], japanese_line.Line | english_line.Line]:
    for reach in (_NEAR, _FURTHER) if settings.lead else (_FAR,):  # with Lead, later text almost never wins
        enough = int(reach * max(chars or 0, settings.chars))
        sentences = candidates(message, spam=False, enough=enough)
        last_try = reach != _NEAR or sum([len(sentence.text.encode()) for sentence in sentences]) <= enough
        if not sentences:
            return [], english_line.Line("", [])
        japanese = 2 * sum([sentence.japanese for sentence in sentences]) >= len(sentences)
        limit = chars or (settings.japanese_chars if japanese else settings.chars)
        most = _JAPANESE_WORDS_COUNTED if japanese else _WORDS_COUNTED
        counted = words.split(maxsplit=most)[:most]
        ranker = partial(rank, message=message, words=counted, corpus=corpus, settings=settings)
        if japanese:  # MeCab is dear, so it sees only the sentences that are tried
            chosen = japanese_line.compose(sentences, message, counted, limit, ranker, settings.lead)
            if chosen.text and (last_try or chosen.is_sound):
                return chosen.ranked, chosen
            ranked = chosen.ranked
        else:
            ranked = ranker(sentences)
            if (line := english_line.compose(ranked, message.subject, limit, settings.lead)).text:
                return ranked, line
        if last_try:
            break
    return ranked, english_line.Line(_last_resort(bare_subject(message.subject), sentences[0], limit), [])


def _last_resort(subject: str, first: Sentence, limit: int) -> str:
    """For a message of nothing but data, code or sentences that cannot be cut."""
    line = clip(subject, limit, is_japanese(subject), in_two=False)
    return line or clip(first.text, limit, first.japanese, in_two=True)
