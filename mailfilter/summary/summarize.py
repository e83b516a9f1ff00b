"""A message's summary line and keywords. Only its opening is read, so no message makes this slow."""

from collections.abc import Sequence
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
from mailfilter.summary.ranking import Analysis, Ranked, analyse, rank
from mailfilter.summary.sentences import Sentence, bare_subject, is_japanese
from mailfilter.summary.weights import Corpus, RememberedCorpus

_SAMPLE = 200  # characters, from which to guess a text's language
WORDS_COUNTED = 100
JAPANESE_WORDS_COUNTED = 600  # most of them are particles and endings
# How much text is read, as a multiple of the summary's length. With Lead, later text almost never wins.
_NEAR, _FURTHER, _FAR = 0.8, 2.5, 6
_FOR_TOPICS = 2  # times as far, if no subject names one

Line = japanese_line.Line | english_line.Line
Working = tuple[list[Ranked], Line]


class Summary(NamedTuple):
    text: str = ""
    keywords: tuple[str, ...] = ()


class Source(NamedTuple):
    message: Message
    words: bytes  # the body's, spaced
    corpus: Corpus
    spam: bool = False


class _Opening(NamedTuple):
    sentences: list[Sentence]
    japanese: bool
    analyses: list[Analysis]  # none in Japanese: MeCab is dear, so it sees only the sentences that are tried
    may_go_on: bool


def summarize(
    message: Message,
    words: bytes,
    corpus: Corpus,
    settings: SummarySettings,
    *,
    chars: int | None = None,
    spam: bool = False,
) -> Summary:
    """The text is one printable line of at most `chars` characters."""
    return summarize_all([Source(message, words, corpus, spam)], settings, chars)[0]


def summarize_all(
    sources: Sequence[Source], settings: SummarySettings, chars: int | None = None
) -> list[Summary]:
    """A stage at a time, and with one look into each corpus."""
    wanted = [source for source in sources if not source.spam]
    openings = _openings(
        [source.message for source in wanted], _NEAR if settings.lead else _FAR, settings, chars
    )
    corpora = {source.corpus: RememberedCorpus(source.corpus) for source in wanted}
    for source, opening in zip(wanted, openings, strict=True):
        corpora[source.corpus].expect([term for analysis in opening.analyses for term in analysis.terms])
    workings = iter(
        [
            _work_out(opening, message, words, corpora[corpus], settings, chars)
            for opening, (message, words, corpus, _) in zip(openings, wanted, strict=True)
        ]
    )
    return [
        Summary(spam_line(source.message, settings, chars))
        if source.spam
        else _summary(*next(workings), settings)
        for source in sources
    ]


def spam_line(message: Message, settings: SummarySettings, chars: int | None) -> str:
    """Spam is most of the mail and the least read: it gets its first sentence, without links."""
    for sentence in candidates(message, spam=True, enough=0)[:1]:
        limit = chars or (settings.japanese_chars if sentence.japanese else settings.chars)
        line = clip(sentence.text, limit, sentence.japanese, in_two=False)
        return line or _last_resort(remove_links(bare_subject(message.subject)), sentence, limit)
    return ""


def work_out(message: Message, words: bytes, corpus: Corpus, settings: SummarySettings) -> Working:
    """The sentences that were weighed, and the line that came of them."""
    [opening] = _openings([message], _NEAR if settings.lead else _FAR, settings, None)
    return _work_out(opening, message, words, corpus, settings, None)


def _openings(
    messages: list[Message], reach: float, settings: SummarySettings, chars: int | None
) -> list[_Opening]:
    openings = []
    for message in messages:
        wants_topics = reach == _NEAR and not message.subject and not is_japanese(message.text[:_SAMPLE])
        enough = int(reach * max(chars or 0, settings.chars) * (_FOR_TOPICS if wants_topics else 1))
        sentences = candidates(message, spam=False, enough=enough)
        japanese = 2 * sum([sentence.japanese for sentence in sentences]) >= len(sentences)
        may_go_on = reach == _NEAR and sum([len(sentence.text.encode()) for sentence in sentences]) > enough
        openings.append(_Opening(sentences, japanese, [] if japanese else analyse(sentences), may_go_on))
    return openings


def _work_out(
    opening: _Opening,
    message: Message,
    words: bytes,
    corpus: Corpus,
    settings: SummarySettings,
    chars: int | None,
) -> Working:
    sentences, japanese, analyses, may_go_on = opening
    if not sentences:
        return [], english_line.Line("", [])
    limit = chars or (settings.japanese_chars if japanese else settings.chars)
    most = JAPANESE_WORDS_COUNTED if japanese else WORDS_COUNTED
    counted = words.split(maxsplit=most)[:most]
    ranker = partial(rank, message=message, words=counted, corpus=corpus, settings=settings)
    if japanese:
        chosen = japanese_line.compose(sentences, message, counted, limit, ranker, settings.lead)
        if chosen.text and (chosen.is_sound or not may_go_on):
            return chosen.ranked, chosen
        ranked = chosen.ranked
    else:
        ranked = ranker(analyses)
        if (line := english_line.compose(ranked, message.subject, limit, settings.lead)).text:
            return ranked, line
    if may_go_on:
        [further] = _openings([message], _FURTHER, settings, chars)
        return _work_out(further, message, words, corpus, settings, chars)
    return ranked, english_line.Line(_last_resort(bare_subject(message.subject), sentences[0], limit), [])


def _summary(ranked: list[Ranked], line: Line, settings: SummarySettings) -> Summary:
    return Summary(line.text, keywords(ranked, settings.keywords))


def _last_resort(subject: str, first: Sentence, limit: int) -> str:
    """For a message of nothing but data, code or sentences that cannot be cut."""
    line = clip(subject, limit, is_japanese(subject), in_two=False)
    return line or clip(first.text, limit, first.japanese, in_two=True)
