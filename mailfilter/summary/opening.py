"""The sentences of a message that a summary may be made from."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from msgspec.structs import replace

from mailfilter.message.message import Message
from mailfilter.summary import boilerplate
from mailfilter.summary.authored import Section, unquoted
from mailfilter.summary.japanese.boilerplate import is_self_introduction
from mailfilter.summary.japanese.choice import is_convincing
from mailfilter.summary.links import LINK, hosts_only, remove_links, shorten_links
from mailfilter.summary.sentences import LONGEST, Sentence, is_forward, is_reply, split_sentences

CANDIDATES = 6
_MOST_SCRAPS = 2
_SHORTEST = 16  # characters of a candidate
_SHORTEST_WITH_STOP = 13  # bytes
_LONGEST_JAPANESE = 300
_MOST_SENTENCES = 12
_MOST_LINES = 200
_MOST_CHARS = 4000
_MOST_FORWARDS = 4
_MOST_GREETINGS = 3  # lines

_SIGNED_PREAMBLE = re.compile(r"\s*-----BEGIN PGP SIGNED MESSAGE-----\s*(?:Hash:.*\s*)*")
_CODE_OR_FIELD = re.compile(r"^#|[={}|\\]|<-|>$|\w_\w|;$|^[^:：]{1,20}[:：] ?(?:\d|[^ ]+(?: [^ ]+)?$)")
_LINK_OR_PATH = re.compile(r"https?://\S+|~?/[!-~]{1,70}")
_DATA = re.compile(r"[\d:/@<>^+]")
_HAS_GRAMMAR = re.compile("[ ぁ-ん，]")  # more than one word
_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def candidates(message: Message, spam: bool, enough: int) -> list[Sentence]:
    """The first few sentences worth reading; failing those, whatever the sender did write.

    Reading stops once they hold `enough` bytes, which are about as telling in either language.
    """
    if not message.text:
        return []
    return (
        _best_of(_sections(message), message.subject, spam, enough)
        or _first_words(message, spam)
        or _best_of(_sections(message, wrote_nothing=True), message.subject, spam, enough)
    )


def all_sentences(message: Message, spam: bool) -> list[Sentence]:
    """Every sentence that the sender wrote, courtesies apart."""
    sentences = []
    for section in _sections(message):
        cleaned = _all_cleaned(_sentences(iter(section)), spam)
        sentences = [s for s in cleaned if not boilerplate.is_courtesy(s.text, s.japanese)]
        if any(len(sentence.text) >= _SHORTEST for sentence in sentences):
            break
    return sentences


def _best_of(sections: Iterable[Section], subject: str, spam: bool, enough: int) -> list[Sentence]:
    fallback: list[Sentence] = []
    for section in sections:
        prose, scraps = _sort(_sentences(_opening(section)), subject, spam, enough)
        if prose:
            return prose
        fallback = scraps or fallback
    return fallback[:_MOST_SCRAPS]


def _first_words(message: Message, spam: bool) -> list[Sentence]:
    """For a sender who wrote only a greeting, a link or what looks like a footer."""
    for section in islice(_sections(message), 1):
        for sentence in split_sentences(_opening(section)):
            text = sentence.text[:LONGEST]
            return [replace(sentence, text=(remove_links(text) or LINK) if spam else hosts_only(text))]
    return []


def _opening(section: Section) -> Iterator[str]:
    room = _MOST_CHARS
    for line in islice(section, _MOST_LINES):
        yield line[:room]
        room -= len(line)
        if room <= 0:
            return


def _sections(message: Message, wrote_nothing: bool = False) -> Iterator[Section]:
    """The sender's own section, then those that it forwards. Each must be read before the next."""
    text = message.text
    encrypted = message.part_types and message.part_types[0] in _ENCRYPTED_TYPES
    if encrypted or text[:200].lstrip().startswith("-----BEGIN PGP MESSAGE"):
        return
    if preamble := _SIGNED_PREAMBLE.match(text):
        text = text[preamble.end() :]
    section = Section(text)
    yield section
    forward = wrote_nothing or is_forward(message.subject)
    rest, marked = section.earlier_message()
    if forward and not rest:
        yield (section := Section(unquoted(text)))
        rest, marked = section.earlier_message()
    for _ in range(_MOST_FORWARDS):
        forward = forward or marked or not is_reply(message.subject)
        if not (forward and rest):
            return
        yield (section := Section(rest))
        rest, marked = section.earlier_message()


def _sentences(lines: Iterator[str]) -> Iterator[Sentence]:
    """Those after the greeting."""
    for line in islice(filter(None, lines), _MOST_GREETINGS):
        if rest := boilerplate.without_greeting(line):
            return split_sentences(chain([rest], lines))
    return split_sentences(lines)


def _cleaned(sentence: Sentence, spam: bool) -> Sentence | None:
    """Of bounded length and with its links tamed. None for a footer or a bare link."""
    text = sentence.text
    if sentence.japanese and len(text) > _LONGEST_JAPANESE:  # its predicate is at its end
        text = "…" + text[-_LONGEST_JAPANESE:]
    elif len(text) > LONGEST:
        text = text[:LONGEST] + "…"
    if boilerplate.is_footer(text, sentence.japanese):
        return None
    text = remove_links(text) if spam else shorten_links(text)
    if text == sentence.text:
        return sentence
    return replace(sentence, text=text) if text.replace(LINK, "").strip(" .<>") else None


def _all_cleaned(sentences: Iterable[Sentence], spam: bool) -> list[Sentence]:
    return [cleaned for sentence in sentences if (cleaned := _cleaned(sentence, spam))]


def _sort(
    sentences: Iterable[Sentence], subject: str, spam: bool, enough: int
) -> tuple[list[Sentence], list[Sentence]]:
    """Candidates; or else the short lines, list items or courtesies to make do with."""
    prose: list[Sentence] = []
    others: list[Sentence] = []
    size = 0
    for raw in islice(sentences, _MOST_SENTENCES):
        sentence = _candidate(raw, spam, first=not prose)
        if sentence and sentence.text not in subject:
            prose.append(sentence)
            size += len(sentence.text.encode()) // (1 if spam else _discount(sentence, subject))
            if len(prose) == CANDIDATES or size > enough:
                break
        elif prose and prose[-1].text.endswith(":") and _LINK_OR_PATH.fullmatch(raw.text):
            prose[-1] = replace(prose[-1], text=f"{prose[-1].text} {hosts_only(raw.text)}")
        else:
            others.append(raw)
    others = [] if prose else _all_cleaned(others, spam)
    return prose, [sentence for sentence in others if not _is_courtesy(sentence, first=True)] or others


def _discount(sentence: Sentence, subject: str) -> int:
    """A sentence that is unlikely to make the line counts for less, so that more is read."""
    if sentence.japanese:
        return 1 if is_convincing(sentence, subject) else 6
    return 1 if sentence.has_stop else 2


def _candidate(raw: Sentence, spam: bool, first: bool) -> Sentence | None:
    """The cheapest test comes first, unless a link hides the sentence's shape."""
    if not (_has_shape(raw, first) or "://" in raw.text) or not (sentence := _cleaned(raw, spam)):
        return None
    if (sentence is not raw or "://" in raw.text) and not _has_shape(sentence, first):
        return None
    return None if _is_courtesy(sentence, first) else sentence


def _is_courtesy(sentence: Sentence, first: bool) -> bool:
    introduces = sentence.japanese and first and is_self_introduction(sentence.text)
    return introduces or boilerplate.is_courtesy(sentence.text, sentence.japanese)


def _has_shape(sentence: Sentence, first: bool) -> bool:
    """A bullet before a whole sentence is only decoration. Only the first may be a title or a lead-in."""
    text = sentence.text
    if sentence.has_stop:
        return (
            text[0] != "#"
            and len(text.encode()) >= _SHORTEST_WITH_STOP
            and _HAS_GRAMMAR.search(text) is not None
        )
    if len(text) < _SHORTEST or sentence.listed or (text[-1] == ":" and not first):
        return False
    if not sentence.japanese and (text.count(" ") < (2 if first else 5) or (text.istitle() and not first)):
        return False
    return not _CODE_OR_FIELD.search(text) and (sentence.japanese or 5 * len(_DATA.findall(text)) < len(text))
