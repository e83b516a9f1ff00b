"""The sentences of a message that a summary may be made from."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from mailfilter.message.message import Message
from mailfilter.summary import boilerplate
from mailfilter.summary.authored import Section, unquoted
from mailfilter.summary.japanese.boilerplate import is_self_introduction
from mailfilter.summary.links import LINK, hosts_only, remove_links, shorten_links
from mailfilter.summary.sentences import LONGEST, Sentence, split_sentences

CANDIDATES = 6
_SHORTEST = 16  # characters of a candidate
_SHORTEST_WITH_STOP = 13  # bytes
_LONGEST_JAPANESE = 300
_MOST_SENTENCES = 12
_MOST_LINES = 200
_MOST_CHARS = 4000
_MOST_FORWARDS = 4

_FORWARD_SUBJECT = re.compile(r"(?:\[[^]]*\] ?)?\[?(?:fwd?|転送|wg|tr) ?[:：]", re.IGNORECASE)
_REPLY_SUBJECT = re.compile(r"(?:\[[^]]*\] ?)?(?:re|aw|sv) ?[:：]", re.IGNORECASE)
_SIGNED_PREAMBLE = re.compile(r"\s*-----BEGIN PGP SIGNED MESSAGE-----\s*(?:Hash:.*\s*)*")
_CODE_OR_FIELD = re.compile(r"^#|[={}|\\]|<-|\w_\w|;$|^[^:：]{1,20}[:：] ?(?:\d|[^ ]+(?: [^ ]+)?$)")
_HAS_GRAMMAR = re.compile("[ ぁ-ん，]")  # more than one word
_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def candidates(message: Message, spam: bool, enough: int) -> list[Sentence]:
    """The first few sentences worth reading; failing those, whatever the sender did write.

    Reading stops once they hold `enough` bytes, which are about as telling in either language.
    """
    return (
        _best_of(_sections(message), message.subject, spam, enough)
        or _first_words(message, spam)
        or _best_of(_sections(message, wrote_nothing=True), message.subject, spam, enough)
    )


def all_sentences(message: Message, spam: bool) -> list[Sentence]:
    """Every sentence that the sender wrote, courtesies apart."""
    sentences = []
    for section in _sections(message):
        sentences = [s for s in _cleaned(section, spam) if not boilerplate.is_courtesy(s.text, s.japanese)]
        if any(len(sentence.text) >= _SHORTEST for sentence in sentences):
            break
    return sentences


def _best_of(sections: Iterable[Section], subject: str, spam: bool, enough: int) -> list[Sentence]:
    fallback: list[Sentence] = []
    for section in sections:
        prose, scraps = _sort(_cleaned(_opening(section), spam), subject, enough)
        if prose:
            return prose
        fallback = scraps or fallback
    return fallback[:CANDIDATES]


def _first_words(message: Message, spam: bool) -> list[Sentence]:
    """For a sender who wrote only a greeting, a link or what looks like a footer."""
    for section in islice(_sections(message), 1):
        for sentence in split_sentences(_opening(section)):
            text = sentence.text[:LONGEST]
            return [sentence._replace(text=(remove_links(text) or LINK) if spam else hosts_only(text))]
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
    forward = wrote_nothing or _FORWARD_SUBJECT.match(message.subject) is not None
    if forward and not section.rest:
        yield (section := Section(unquoted(text)))
    for _ in range(_MOST_FORWARDS):
        forward = forward or section.forwards or not _REPLY_SUBJECT.match(message.subject)
        if not (forward and section.rest):
            return
        yield (section := Section(section.rest))


def _cleaned(lines: Iterable[str], spam: bool) -> Iterator[Sentence]:
    for sentence in split_sentences(_without_greetings(lines)):
        if sentence.japanese and len(sentence.text) > _LONGEST_JAPANESE:  # its predicate is at its end
            sentence = sentence._replace(text="…" + sentence.text[-_LONGEST_JAPANESE:])
        elif len(sentence.text) > LONGEST:
            sentence = sentence._replace(text=sentence.text[:LONGEST] + "…")
        if not boilerplate.is_footer(sentence.text, sentence.japanese):
            text = remove_links(sentence.text) if spam else shorten_links(sentence.text)
            if text == sentence.text:
                yield sentence
            elif text.replace(LINK, "").strip(" .<>"):
                yield sentence._replace(text=text)


def _without_greetings(lines: Iterable[str]) -> Iterator[str]:
    lines = iter(lines)
    for line in islice(filter(None, lines), 3):
        rest = boilerplate.without_greeting(line)
        yield rest
        if rest:
            break
    yield from lines


def _sort(sentences: Iterable[Sentence], subject: str, enough: int) -> tuple[list[Sentence], list[Sentence]]:
    """Candidates, and the short lines, list items or courtesies to make do with when there are none."""
    prose: list[Sentence] = []
    scraps: list[Sentence] = []
    courtesies: list[Sentence] = []
    size = 0
    for sentence in islice(sentences, _MOST_SENTENCES):
        text = sentence.text
        introduces = sentence.japanese and not prose and is_self_introduction(text)
        if introduces or boilerplate.is_courtesy(text, sentence.japanese):
            courtesies.append(sentence)
        elif _is_candidate(sentence) and text not in subject and not (prose and text.endswith(":")):
            prose.append(sentence)
            size += len(text.encode()) // (1 if sentence.has_stop else 2)
            if len(prose) == CANDIDATES or size > enough:
                break
        else:
            scraps.append(sentence)
    return prose, scraps or courtesies


def _is_candidate(sentence: Sentence) -> bool:
    """A bullet in front of a whole sentence is only decoration."""
    text = sentence.text
    if sentence.has_stop:
        return (
            text[0] != "#"
            and len(text.encode()) >= _SHORTEST_WITH_STOP
            and _HAS_GRAMMAR.search(text) is not None
        )
    if len(text) < _SHORTEST or sentence.listed or _CODE_OR_FIELD.search(text):
        return False
    return sentence.japanese or text.count(" ") > 1
