"""Topics for the brackets behind a line. They claim only that the message mentions them."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import AnyStr

from mailfilter.summary.english.words import Words
from mailfilter.summary.sentences import bare_subject
from mailfilter.summary.weights import Weights

_MOST = 2  # more would be a heap of keywords
SHORTEST = 9  # characters
_DECAY = 0.4  # a sentence's topics count this much of the one before it

# "new rota", "Room 4", "May 5 review", "Smith & Sons", "roof and wall repairs"
_NOUNS = r"A?(?:[kN][kNV]{0,5}#?|T#?[kN]{1,4}|#[kN]{2,4})(?:(?<=N)cN{1,3}|(?<=[dpfA]k)ck{1,3}(?![dDmy]))?"
# Nouns, where a verb of unknown class is unlikely to stand, and a phrase that may belong to them.
_PHRASE = re.compile(
    rf"(?=[AkNT#])(?:(?<=[dpf])|(?<=[aveg])(?![kN]V)|(?<![^t,;x])(?=NN))({_NOUNS})(?![kNV#j]|c[kN])"
    rf"(?:[pf]d?({_NOUNS})(?![kNV#fj]|c[kN]))?"
)
_LINKS = (" of", " for", " on", " about", " regarding")
_NAMES_SOMETHING = re.compile(".*(?:[kNT][kNV]|[kN][pf].*[kN]|N#)")  # one noun is too vague
# What is no plain word, waits for its noun, or needs an owner.
_UNFIT = re.compile(r"[^\w '’&/.$%-]|['’]s?$| (?:its|their|his|her) ")
_SUBJECT_HEAD = re.compile(r"re: .{12,}\w\w(?= (?:in|on|for|with|from|about|using|-) |[,(]| \()")
_SAYS_NOTHING = re.compile(
    r"re: (?:hi|hello|hey|notes?|thanks|question|help|fyi|info|stuff)\W*", re.IGNORECASE
)
_NEGATION = re.compile(r"\bnot?\b|n't", re.IGNORECASE)
_WORD = re.compile(r"\w{3,}")


def left_out(sentences: list[tuple[Words, Weights]], line: str, room: int) -> str:
    """The weightiest noun phrases that are mostly new to the line; "" if none fits."""
    shown = line.lower().encode()
    found = []
    for place, (words, weights) in enumerate(sentences):
        for start, end in _noun_phrases(words):
            terms = list(chain(*words.terms[start:end]))
            if new := _new_terms(terms, shown):
                text = "".join(words.texts[start:end]).replace(" the ", " ")[1:]
                found.append((sum(map(weights.__getitem__, new)) * _DECAY**place, text, terms))

    chosen: list[str] = []
    for _, text, terms in sorted(found, reverse=True):
        if len(text) <= room and len(chosen) < _MOST and _new_terms(terms, shown) and not _UNFIT.search(text):
            chosen.append(text)
            room -= len(text) + len(", ")
            shown += b" " + text.lower().encode()
    return ", ".join(chosen)


def subject_topic(subject: str, line: str, room: int) -> str:
    """For a line that says too little without the subject; "" if that adds nothing or does not fit."""
    topic = f"re: {bare_subject(subject)}"
    if _SAYS_NOTHING.fullmatch(topic):
        return ""
    if len(topic) > room:
        head = _SUBJECT_HEAD.match(topic, 0, room + len(" about "))
        fits = head and len(head[0]) <= room and head[0].count("(") == head[0].count(")")
        topic = head[0] if head and fits and not _NEGATION.search(topic) else ""
    return topic if _new_terms(_WORD.findall(topic.lower()), line.lower()) else ""


def _new_terms(terms: list[AnyStr], shown: AnyStr) -> list[AnyStr]:
    """None, unless most of them are."""
    new = [term for term in terms if term not in shown]
    return new if 2 * len(new) > len(terms) else []


def _noun_phrases(words: Words) -> Iterator[tuple[int, int]]:
    """The start and end of each; never half of "Bank of Example"."""
    texts, letters, _ = words
    for phrase in _PHRASE.finditer(letters):
        link = phrase.end(1)
        if link < 4 and letters[0] == "d" and letters.startswith("p", link):  # "The flight arrives at"
            continue
        spans = [] if letters.startswith("f", link) else [phrase.span(1)]
        if phrase[2] and texts[link] in _LINKS and texts[link - 2] != " a":  # not "a hold of Kim"
            spans.append(phrase.span())
        if phrase[2] and not letters.startswith("NfN", link - 1):
            spans.append(phrase.span(2))
        yield from [span for span in spans if _NAMES_SOMETHING.match(letters, *span)]
