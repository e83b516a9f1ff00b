"""Summaries of plain texts, without the rest of the engine."""

from collections import Counter

from mailfilter.config.summary import SummarySettings
from mailfilter.message.parse import parse
from mailfilter.summary.summarize import summarize
from mailfilter.text.words import split_words
from tests.support.mail import letter


class Texts:
    """A corpus of these texts."""

    def __init__(self, *texts):
        self.documents = len(texts)
        self._frequencies = Counter(word for text in texts for word in set(split_words(text)))

    def frequencies(self, words):
        return [self._frequencies[word] for word in words]


def summarized(raw, chars=None, spam=False, corpus=None, **settings):
    message = parse(raw)
    words = b" ".join(split_words(message.text))
    return summarize(message, words, corpus or Texts(), SummarySettings(**settings), chars=chars, spam=spam)


def summary_of(text, chars=None, spam=False, subject="", **headers):
    return summarized(letter(text, subject=subject, **headers), chars, spam).text


def summaries_at_every_length(text):
    found = {summary_of(text, chars) for chars in range(1, len(text) + 1)} - {""}
    assert len(found) > 1
    return found
