"""What a word usually has behind it. A parse does not tell "put it in the box" from "buy it in May"."""

from collections import Counter
from collections.abc import Iterable

from training.english.trees import Node

_DOUBT = 4  # added to each count, so that a rare word has no habits
_CALLS_FOR = 0.17
_OFTEN_BARE_VERB, _OFTEN_BARE_NOUN = 0.2, 0.5


class Habits:
    def __init__(self, trees: Iterable[list[Node]]) -> None:
        self._counts: Counter[tuple[str, ...]] = Counter()
        for tree in trees:
            for node in tree:
                word, later = _word(node), _modifiers(node)
                self._counts.update([word, *{(*word, link(child)) for child in later}])
                self._counts[*word, "followed"] += bool(later)

    def calls_for(self, head: Node, phrase: Node) -> bool:
        return self._share(head, link(phrase)) > _CALLS_FOR

    def can_stand_bare(self, head: Node) -> bool:
        if head.is_noun:
            return 1 - self._share(head, "followed") > _OFTEN_BARE_NOUN
        return 1 - self._share(head, "followed", prior=1) > _OFTEN_BARE_VERB

    def _share(self, head: Node, link: str, prior: float = 0) -> float:
        word = _word(head)
        return (self._counts[*word, link] + prior * _DOUBT) / (self._counts[word] + _DOUBT)


def link(phrase: Node) -> str:
    """How a phrase hangs on its head: by a preposition, as an infinitive, or otherwise."""
    if phrase.relation in ("prep", "agent", "dative"):
        return phrase.lemma
    return "infinitive" if any(child.part == "TO" for child in phrase.children) else phrase.relation


def _word(node: Node) -> tuple[str, str]:
    return node.lemma, "passive" if node.part == "VBN" else node.part[:2]


def _modifiers(node: Node) -> list[Node]:
    return [child for child in node.later_children if child.relation not in ("cc", "conj", "appos")]
