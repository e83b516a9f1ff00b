"""The teacher's tags for the product's words."""

from bisect import bisect_left

import numpy as np

from mailfilter.summary.english.analysis import EnglishAnalysis
from mailfilter.summary.english.tags import Tag
from training.english.cuts import SUBJECTS, Cuts
from training.english.habits import Habits
from training.english.phrases import small_words, topics
from training.english.trees import Node


def first_nodes(analysis: EnglishAnalysis, tree: list[Node]) -> list[int]:
    """The node with which each word begins, and then the mark. The teacher splits words more finely."""
    offsets = [node.offset for node in tree]
    found, offset = [], 0
    for word in analysis.words.texts:
        offset = analysis.text.index(word.strip(), offset)
        found.append(min(bisect_left(offsets, offset), len(tree) - 1))
        offset += len(word.strip())
    return [*found, bisect_left(offsets, offset)]


def labels(analysis: EnglishAnalysis, tree: list[Node], habits: Habits) -> np.ndarray:
    """A row for each word and for the mark, and a column for each tag. TITLE is left to the caller."""
    cuts = Cuts(tree, habits)
    nodes = first_nodes(analysis, tree)
    stops, loose = cuts.stops()
    phrases = list(topics(tree))
    root = cuts.root
    has_verb = root.is_verb and (root.child(*SUBJECTS) or root.part not in ("VBG", "VBN"))
    places = {
        Tag.STOP: stops,
        Tag.LOOSE: loose,
        Tag.START: cuts.starts(),
        Tag.ASIDE: cuts.asides(),
        Tag.TAIL: cuts.subject_tail(),
        Tag.SMALL: small_words(tree),
        Tag.TOPIC: {phrase.start for phrase in phrases},
        Tag.IN_TOPIC: {index for phrase in phrases for index in phrase[1:]},
        Tag.CLAUSE: {nodes[-1]} if has_verb else set(),
    }
    return np.array([[node in places.get(tag, ()) for tag in Tag] for node in nodes], np.float32)
