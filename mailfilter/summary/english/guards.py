"""The cuts that would make a sentence false. No guess of the tagger overrides these.

Patterns are over the letters of `words`, unless they name words.
"""

import re

from mailfilter.summary.english.reading import Reading
from mailfilter.summary.english.tags import Tag

_CONDITION_AHEAD = re.compile("[^wi]*i")  # unless it belongs to an inner clause, which goes with it
_CONTRADICTION = re.compile("[^;u]*u[^;u]{0,8}n")  # "but I can't"
_EXCEPTION = re.compile(",[nl]")  # ", except on Monday"
_LIMIT_AHEAD = re.compile("[^,;uw]*[nl]")  # "on weekdays only"
_AFTER_AN_OPENER = re.compile("w[^xn]{0,2}$")  # "said that you"
_OPENING_PHRASE = re.compile("[cu][.q]*,[.s]$")  # "and a week ago, it"

# "Do not restart the server", "if the goods come", "delete all files"
_NEEDS_NARROWING = re.compile("n[^;u]*$|[li][^,;u]*$|q.{0,3}$")
_ORPHANED_VERB = re.compile("[.q(]*x")  # "I hear the lease", before "for the depot is cancelled"
_DESCRIBES_FURTHER = ((" and", " which"), (" and", " who"))
_CALLERS = {  # of a later word: "compare May with June"
    " with": "compar|replac|combin|provid",
    " to": "from|compar|mov|migrat|switch|upgrad|chang|convert|reduc|increas|limit|it possible",
    " at": "(?<=, )with|put",
    " from": "prevent|stop|remov|restrict",
    " and": "between|both",
}

_BINDS_WHAT_FOLLOWS = re.compile("i|^.?[nl]")  # "if it rains", "not yet"
_UNASSERTED = re.compile(  # what follows is only reported, one of two possibilities, or an aim
    r" (?:sa(?:id|ys?)|according|claim\w*|th(?:inks?|ought)|believes?|hear|told|either|or$|(?<!, )so$)\b",
    re.IGNORECASE,
)
_ONLY_A_SOURCE = re.compile(r"(?: \S+){1,6} sa(?:id|ys?)(?: on)?(?: \w+day)?")


def may_break_off(reading: Reading, stop: int) -> bool:
    """Whether the sentence may end here at all, if only with "…"."""
    texts, letters, *_ = reading.analysis.words
    next_clause = reading.tags[Tag.START].find(1, stop)
    return not (
        _CONDITION_AHEAD.match(letters, stop, len(letters) if next_clause < 0 else next_clause)
        or _CONTRADICTION.match(letters, stop)
        or (_EXCEPTION if reading.tags[Tag.LOOSE][stop] else _LIMIT_AHEAD).match(letters, stop)
        or _AFTER_AN_OPENER.search(letters, 0, stop)
        or (letters[stop - 2] in ",;" and texts[stop - 1].islower())  # ", usually"
        or _OPENING_PHRASE.search(letters, max(stop - 6, 0), stop + 2)
        or _is_in_brackets(reading.analysis.text, texts[:stop])
    )


def may_stop(reading: Reading, stop: int) -> bool:
    """Whether it then claims no more than the whole sentence does, and so needs no "…"."""
    texts, letters, *_ = reading.analysis.words
    clause = max(reading.tags[Tag.START].rfind(1, 0, stop), 0)
    if "nl" in letters[:stop] or _is_called_for(texts[stop], texts[clause:stop]):  # "not only"
        return False
    if texts[stop : stop + 2] in _DESCRIBES_FURTHER:
        return False
    return bool(reading.tags[Tag.LOOSE][stop]) or not (
        _NEEDS_NARROWING.search(letters, clause, stop) or _ORPHANED_VERB.match(letters, stop)
    )


def may_start(reading: Reading, start: int) -> bool:
    texts, letters, *_ = reading.analysis.words
    return not (
        _BINDS_WHAT_FOLLOWS.search(letters, 0, start)
        or _UNASSERTED.search("".join(texts[:start]))
        or _ONLY_A_SOURCE.fullmatch("".join(texts[start:]))
        or _is_in_brackets(reading.analysis.text, texts[:start])
    )


def may_skip(letters: str) -> bool:
    """Whether these words have no negation, limit or condition."""
    return {"n", "l", "i"}.isdisjoint(letters)


def _is_called_for(word: str, before: tuple[str, ...]) -> bool:
    """Unless the same word has already answered the call."""
    if word not in _CALLERS:
        return False
    unanswered = "".join(before).rpartition(f"{word} ")[2]
    return re.search(rf"\b(?i:{_CALLERS[word]})", unanswered) is not None


def _is_in_brackets(sentence: str, before: tuple[str, ...]) -> bool:
    if not ("(" in sentence or '"' in sentence or "“" in sentence):
        return False
    text = "".join(before)
    return text.count("(") > text.count(")") or text.count("“") > text.count("”") or text.count('"') % 2 > 0
