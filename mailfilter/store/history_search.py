"""Keyword-in-context search over the history's subjects and summaries."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from mailfilter.errors import Failure
from mailfilter.store import history_index
from mailfilter.store.history import Entry, History
from mailfilter.store.history_terms import fold, pattern
from mailfilter.text.display import printable

MAX_QUERY_CHARS = 100


class Hit(NamedTuple):
    entry: Entry
    left: str
    keyword: str  # as the mail wrote it
    right: str


def search(history: History, query: str, limit: int, before: int | None = None) -> list[Hit]:
    """The newest entries that hold all the query's words, each with the first word in its context."""
    if len(query) > MAX_QUERY_CHARS:
        raise Failure(f"a search may have at most {MAX_QUERY_CHARS} characters", os.EX_USAGE)
    words = fold(printable(query)).split()
    if not words:
        raise Failure("give a word to search for", os.EX_USAGE)
    keyword = pattern(words[0])
    ids = list(islice(_matches(history, words, before), limit))
    return [_hit(entry, keyword) for entry in history.entries(ids)]


def _matches(history: History, words: list[str], before: int | None) -> Iterator[int]:
    database, scope = history.database, history.scope
    ranges = history_index.key_ranges(words, scope)
    patterns = [pattern(word) for word in words]
    for segment in history_index.segments(database):
        ids = history_index.candidates(database, segment, ranges)
        rows = database.execute_in(
            f"SELECT id, subject, summary FROM history WHERE {scope.condition('history')} AND id IN",
            scope.parameters,
            ids if before is None else [number for number in ids if number < before],
        )
        for number, subject, summary in sorted(rows, reverse=True):
            text = history_index.searched_text(subject, summary)
            if all(word in text for word in words) and all(each.search(text) for each in patterns):
                yield number


def _hit(entry: Entry, keyword: re.Pattern[str]) -> Hit:
    found = ((text, keyword.search(fold(text))) for text in (entry.summary, entry.subject))
    text, match = next((text, match) for text, match in found if match)

    # Folding changes lengths (ｶﾞ, ㈱, ß), so the match is placed by how long each prefix is once folded.
    def folded_length(end: int) -> int:
        return len(fold(text[:end]))

    places = range(len(text) + 1)
    start = bisect_right(places, match.start(), key=folded_length) - 1
    end = max(
        bisect_left(places, match.end(), key=folded_length),
        bisect_right(places, match.end(), key=folded_length) - 1,
    )
    return Hit(entry, text[:start], text[start:end], text[end:])
