"""Sentences as arrays: what the tagger is told, and what it should answer."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from mailfilter.summary.english.clues import prominence, spelling
from mailfilter.summary.english.tagger import UNKNOWN
from mailfilter.summary.english.tags import Tag
from training.english.habits import Habits
from training.english.labels import first_nodes, labels
from training.english.passages import Passage
from training.english.trees import Node, Row, tree_of

UNASKED = -1  # an answer that does not count
_LEAST_PASSAGES = {"word": 16, "ending": 80, "shape": 30}

_spelling = cache(spelling)


class Example(NamedTuple):
    tokens: tuple[str, ...]
    rows: np.ndarray
    prominence: np.ndarray
    tags: np.ndarray
    grammar: np.ndarray  # each word's part of speech and relation, asked only so that the layers learn them


def common_clues(passages: Iterable[Passage]) -> list[str]:
    """Only words that were written in lower case count, which keeps out names and addresses."""
    counts: Counter[str] = Counter()
    for passage in passages:
        found = set()
        for token in {token.strip() for sentence in passage.sentences for token in sentence.tokens}:
            is_plain = token == token.lower() and (token.replace("'", "").isalpha() or len(token) < 5)
            found.update(_spelling(token)[0 if is_plain else 1 :])
        counts.update(found)
    return ["", *sorted(clue for clue, count in counts.items() if count >= _LEAST_PASSAGES[clue.split()[0]])]


class Examples:
    def __init__(self, clues: list[str], parses: dict[str, list[Row]]) -> None:
        self._row_of = {clue: row for row, clue in enumerate(clues)}
        self._parses = parses
        self._habits = Habits(map(tree_of, parses.values()))
        self.grammar: dict[str, int] = {}

    def of(self, passage: Passage) -> Iterator[Example]:
        is_telling = not passage.title.isdisjoint(passage.weights)  # else the subject teaches nothing
        prominent = prominence([(analysis.words, passage.weights) for analysis in passage.sentences]).T
        for analysis in passage.sentences:
            tokens, tree = analysis.tokens, tree_of(self._parses[analysis.text + analysis.mark])
            tags = labels(analysis, tree, self._habits)
            keys = (*analysis.words.keys, b"")
            tags[:, Tag.TITLE] = [key in passage.title if key and is_telling else UNASKED for key in keys]
            grammar = [self._grammar(tree[min(node, len(tree) - 1)]) for node in first_nodes(analysis, tree)]
            rows = np.array(
                [[self._row_of.get(clue, UNKNOWN) for clue in _spelling(token)] for token in tokens]
            )
            yield Example(tokens, rows, prominent[: len(tokens)], tags, np.array(grammar))
            prominent = prominent[len(tokens) :]

    def _grammar(self, node: Node) -> list[int]:
        names = (node.part, f"{node.relation} {node.head.index < node.index}")
        return [self.grammar.setdefault(name, len(self.grammar)) for name in names]
