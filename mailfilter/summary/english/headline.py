"""A sentence's words as a headline has them: without asides, or the small words that a reader supplies."""

import re
from collections.abc import Iterator

from mailfilter.summary.english.guards import may_skip
from mailfilter.summary.english.reading import Reading
from mailfilter.summary.english.tags import Tag

# The tagger says where, and only these can go.
_SMALL = "the a an that is are please i'm i've we're we've also just very really actually basically currently"
_SHORT_FORMS = {f" {word}": "" for word in f"{_SMALL} simply indeed".split()} | {" and": " &"}
_OWN_ACT = {(" I", " am"), (" I", " have"), (" We", " are"), (" We", " have")}
_BETWEEN_COMMAS = re.compile(",[^,;]+(?=,.)")
_SURE_ASIDE = 0.5  # log odds


def as_headline(reading: Reading) -> list[str]:
    """The text of each word; "" for those that are left out."""
    texts, letters, _, keys = reading.analysis.words
    short = list(texts)
    for place in reading.places(Tag.SMALL):
        if place == 1 and texts[:2] in _OWN_ACT:
            short[:2] = ("", "") if reading.tags[Tag.SMALL][0] else texts[:2]
        else:
            short[place] = _SHORT_FORMS.get(texts[place].lower(), texts[place])
    place = 0
    while (place := letters.find("(", place + 1)) > 0:
        if keys[place - 1] or place == len(texts) - 1:  # not "the (old) one" or "of (a)"
            short[place] = ""
    if 1 in reading.tags[Tag.ASIDE]:
        for start, stop in _asides(reading):
            short[start:stop] = [""] * (stop - start)
    return short


def _asides(reading: Reading) -> Iterator[tuple[int, int]]:
    """The stretches from one comma to the next that the tagger, on the whole, takes for a comment."""
    letters = reading.analysis.words.letters
    for stretch in _BETWEEN_COMMAS.finditer(letters):
        start, stop = stretch.start(), stretch.end() + 1
        if reading.odds[Tag.ASIDE, start:stop].mean() > _SURE_ASIDE and may_skip(stretch[0]):
            yield start, stop
