"""Sentences as trees of phrases, and the best connected choice of them that fits a length."""

import numpy as np
from msgspec import Struct

ROOT = -1


class Phrase(Struct):
    text: str  # with the space in front of it, in a language that has spaces
    terms: list[bytes]  # its keywords
    head: int = ROOT  # the index of the phrase that it depends on
    optional: bool = False  # whether its head may stand without it
    in_full: str = ""  # a more natural wording, for when there is room


class Part(Struct, eq=False):
    """Phrases that stand or fall together."""

    phrases: list[int]
    terms: list[bytes]
    length: int
    children: list["Part"]
    score: float = 0.0


def cut_into_parts(phrases: list[Phrase]) -> list[Part]:
    """The parts of one sentence, the root first."""
    tops = []
    for index, phrase in enumerate(phrases):
        while not phrase.optional and phrase.head != ROOT:
            index = phrase.head
            phrase = phrases[index]
        tops.append(index)
    parts = {top: Part([], [], 0, []) for top in tops}
    for index, (phrase, top) in enumerate(zip(phrases, tops, strict=True)):
        part = parts[top]
        part.phrases.append(index)
        part.terms += phrase.terms
        part.length += len(phrase.text)
    root = next(top for top in parts if phrases[top].head == ROOT)
    for top, part in parts.items():
        if top != root:
            parts[tops[phrases[top].head]].children.append(part)
    return [parts.pop(root), *parts.values()]


def best_parts(root: Part, limit: int) -> list[Part]:
    """The parts with the highest total score within the limit, where none is without its parent.

    An exact knapsack over the parts in preorder: leaving one out skips its descendants too.
    """
    order: list[Part] = []
    after: list[int] = []

    def visit(part: Part, room: int) -> None:
        if part.length <= room:
            index = len(order)
            order.append(part)
            after.append(0)
            for child in part.children:
                visit(child, room - part.length)
            after[index] = len(order)

    visit(root, limit)
    if sum([part.length for part in order]) <= limit:
        return order

    # best[i][room] is the highest score that parts i and later can reach in that much room.
    best = [np.zeros(limit + 1)] * (len(order) + 1)
    for index in reversed(range(len(order))):
        part = order[index]
        row = best[index] = best[after[index]].copy()
        fitting = row[part.length :]
        np.maximum(fitting, best[index + 1][: len(fitting)] + part.score, out=fitting)

    chosen = []
    index = 0
    while index < len(order):
        if best[index][limit] > best[after[index]][limit]:
            chosen.append(order[index])
            limit -= order[index].length
            index += 1
        else:
            index = after[index]
    return chosen
