"""In a parsed sentence: the small words that a headline leaves out, and the phrases that can be a topic."""

import re
from collections.abc import Iterator

from training.english.cuts import SUBJECTS
from training.english.trees import Node

# "A few" and "few" are opposites, and "twice a day" or "a third" needs its article.
_NEEDS_ITS_ARTICLE = re.compile(
    "few|little|lot|bit|while|couple|number|day|week|month|year|hour|minute|second|third|half|quarter|dozen"
    "|hundred|thousand|[mb]illion|time|one|other|same|way|rest|good|great|most|least|following|above|latter"
    "|former|fact|case|moment|past|future|end"
)
_ADDS_NOTHING = {"also", "just", "very", "really", "actually", "basically", "currently", "simply", "indeed"}
_IN_A_NOUN = ("compound", "amod", "nmod", "nummod", "poss")
_HEADS_A_PHRASE = (*SUBJECTS, "dobj", "pobj", "attr", "conj", "appos", "dative", "ROOT")


def small_words(tree: list[Node]) -> set[int]:
    """With each "and" that can be "&"."""
    found = {node.index for node in tree[:-1] if _is_small(node, tree[node.index + 1])}
    for node in tree[:2]:
        if _is_own_act(node):
            found |= {node.index, node.index + 1}
    return found


def topics(tree: list[Node]) -> Iterator[range]:
    """Each noun with the words in front of it and its "of" phrase, in order and without overlap."""
    taken = 0
    for node in tree:
        if node.is_noun and node.relation in _HEADS_A_PHRASE and (stop := _end_of_phrase(node)):
            before = [c for c in node.children if c.index < node.index and c.relation in _IN_A_NOUN]
            start = min([node.index, *(child.start for child in before)])
            while tree[start].part in ("DT", "PRP$") and start < node.index:
                start += 1
            if start >= taken:
                taken = stop
                yield range(start, stop)


def _is_small(node: Node, following: Node) -> bool:
    head = node.head
    match node.relation:
        case "det":
            is_article = node.lemma in ("the", "a", "an") and head.is_noun and following.part != "JJS"
            return is_article and not any(map(_NEEDS_ITS_ARTICLE.fullmatch, (following.lemma, head.lemma)))
        case "mark":
            return node.lemma == "that" and head.relation == "ccomp" and head.head.lemma != "be"
        case "advmod":
            return node.lemma in _ADDS_NOTHING and not (head.child("neg") or head.head.child("neg"))
        case "intj":
            return node.lemma == "please" and node.index == 0 and following.part == "VB"
        case "cc":
            return node.lemma == "and" and head.is_noun
    subject = (head if node.relation == "aux" else node).child("nsubj")
    is_main_copula = node.lemma == "be" and node.part in ("VBZ", "VBP") and head.relation == "ROOT"
    says_a_state = following.part == "VBG" or (following.relation == "acomp" and following.later_children)
    return bool(
        is_main_copula and says_a_state and subject and subject.is_noun and subject.index < node.index
    )


def _is_own_act(node: Node) -> bool:
    """ "I am sending" is "Sending", and "We have sent" is "Sent"."""
    verb = node.head
    helpers = [child.lemma for child in verb.children if child.relation in ("aux", "auxpass", "neg")]
    is_writer = node.index == 0 and node.lemma in ("i", "we") and verb.relation == "ROOT"
    is_plain = verb.lemma not in ("be", "go", "get", "have", "do") and not verb.child("conj")
    return is_writer and is_plain and (helpers, verb.part) in ((["be"], "VBG"), (["have"], "VBN"))


def _end_of_phrase(noun: Node) -> int:
    """0 if it would end in "of" and something that is no noun."""
    for child in noun.later_children[:1]:
        if child.relation == "nummod" and child.index == noun.index + 1:
            return child.stop
        if child.lemma == "of":
            owner = child.child("pobj")
            return _end_of_phrase(owner) if owner and owner.is_noun else 0
    return noun.index + 1
