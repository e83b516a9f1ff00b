"""Where a parsed sentence can stop or start and still be grammatical.

Whether it is then still true is for the product's guards to say, which go by the words themselves.
"""

from training.english.habits import Habits, link
from training.english.trees import Node

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_PAUSES = (",", ";", ":", "-", "--", "–", "—")
_REPORTS = {"say", "tell", "add", "report", "note", "think", "believe", "write", "claim", "suppose", "guess"}
_SETS_A_CONDITION = {"if", "unless", "until", "till", "once", "when", "whenever", "provide", "assume", "long"}
_COMMENTS = {"because", "since", "so", "although", "though", "while", "whereas", "as"}
_BOUND_PREPOSITIONS = {"of", "than", "like", "per", "versus", "vs", "without", "except", "until", "but"}
_ENDS_A_RANGE = {"to", "through", "thru", "till", "into"}
_CORE = ("please", "here", "there")
_OPENERS = {"advcl", "prep", "advmod", "npadvmod", "intj", "cc", "punct", "dep", "meta"}


class Cuts:
    """A place is the index of the node behind it."""

    def __init__(self, tree: list[Node], habits: Habits) -> None:
        self._tree, self._habits = tree, habits
        self.root = next(node for node in tree if node.head is node)
        self.clauses = self._main_clauses(self.root) if self.root.is_verb else []

    def stops(self) -> tuple[set[int], set[int]]:
        """All of them; and the loose ones, where what follows does not narrow what stands before."""
        stops = {node.index + 1 for node in self._tree if not self._waits(node)}
        loose = set(stops)
        for node in self._tree:
            head = node.head
            if node.relation == "punct" or node is head:
                continue
            if node.index < head.index:
                earlier = [c.stop for c in head.children if c.index < head.index and c in self.clauses]
                begin = max([node.index, *earlier]) if node.index < max(earlier, default=0) else node.index
                stops -= set(range(begin + 1, head.index + 1))
            elif not self._is_optional(node):
                stops -= set(range(head.index + 1, node.index + 1))
            elif not self._is_loose(node):
                loose -= set(range(head.index + 1, node.index + 1))
        return stops, loose & stops

    def starts(self) -> set[int]:
        """Of each main clause that has a subject of its own, before and after its opening phrases."""
        places = set()
        for verb in self.clauses:
            before = [c for c in verb.children if c.index < verb.index and c not in self.clauses]
            if verb is not self.root and not verb.child(*SUBJECTS):
                continue
            core = [child for child in before if child.relation not in _OPENERS or child.lemma in _CORE]
            subject = min([verb.index, *(child.start for child in core)])
            openers = [c for c in before if c.index < subject and c.relation not in ("punct", "cc")]
            if not any(self._binds_what_follows(opener) for opener in openers):
                places.add(subject)
            places.update(opener.start for opener in openers[:1] if opener.lemma != "so")
        return places

    def asides(self) -> set[int]:
        """The nodes of each comment between commas, with its commas."""
        found: set[int] = set()
        for node in self._tree:
            start, stop = self._without_pauses(node)
            is_comment = node.relation in ("appos", "relcl", "acl", "parataxis", "prep", "advcl")
            enclosed = start > 0 and self._lemma(start - 1) == self._lemma(stop) == ","
            interrupts = any(above.head.index > stop for above in node.upward() if above not in self.clauses)
            is_opener = node.head.is_verb and not any(
                child.relation in SUBJECTS and child.index < node.index for child in node.head.children
            )
            if is_comment and enclosed and interrupts and not is_opener and self._may_go(node):
                found.update(range(start - 1, stop + 1))
        return found

    def subject_tail(self) -> set[int]:
        """The nodes of the phrases that stand between the subject's noun and its verb."""
        subject = self.root.child(*SUBJECTS)
        if not (self.clauses and subject and subject.is_noun and subject.stop <= self.root.index):
            return set()
        tails = (
            node.start
            for node in self._tree[subject.index : subject.stop]
            if node.relation in ("prep", "acl", "relcl") and node.lemma != "of" and node.head.is_noun
        )
        return set(range(next(tails, subject.stop), subject.stop))

    def _main_clauses(self, verb: Node) -> list[Node]:
        """In "she said that X and Y", the last clause is no claim of its own."""
        found = [verb]
        takes_clause = any(child.relation == "ccomp" for child in verb.later_children)
        for child in verb.children:
            joined = child.relation == "conj" and child.is_verb and not takes_clause
            if joined or self._runs_on(child):
                found += self._main_clauses(child)
        return found

    def _runs_on(self, clause: Node) -> bool:
        """Whether only punctuation joins it to its head, which the parser takes for subordination."""
        if clause.relation not in ("ccomp", "parataxis") or clause.head.lemma in _REPORTS:
            return False
        start, stop = self._without_pauses(clause)
        is_whole = clause.is_verb and not clause.child("mark") and not self._tree[start].part.startswith("W")
        if clause.index < clause.head.index:
            return is_whole and self._lemma(stop) in (*_PAUSES, "so")
        return is_whole and self._lemma(start - 1) in _PAUSES and len(clause.head.later_children) > 1

    def _is_optional(self, node: Node) -> bool:
        if node in self.clauses and node.relation != "conj":
            return True
        if not self._may_go(node):
            return False
        head = node.head
        if node.relation in ("cc", "conj", "appos"):
            return True
        if node is head.later_children[0] and not self._can_stand_bare(head):
            return head.is_noun and self._is_loose(node)
        if node.relation in ("relcl", "acl") and head.part != "NNP" and not head.child("compound", "amod"):
            return self._is_loose(node)  # "servers", without "that are down"
        return self._is_loose(node) or not (self._is_called_for(node) or self._is_in_a_bound_phrase(node))

    def _may_go(self, node: Node) -> bool:
        """By its own kind, whatever its head needs."""
        first = self._tree[self._without_pauses(node)[0]]
        match node.relation:
            case "prep":
                in_a_name = node.head.part == "NNP" and self._tree[node.stop - 1].part == "NNP"
                return node.lemma not in _BOUND_PREPOSITIONS and not (in_a_name and node.lemma == "for")
            case "advcl":
                return not _sets_a_condition(node)
            case "appos":
                return node.head.is_noun and first.part in ("DT", "PRP$") and self._is_loose(node)
            case "conj":
                return self._is_another_item(node)
            case "npadvmod" | "advmod":
                return node.head.is_verb and self._is_loose(node) and first.part != "CD"
        return node.relation in ("agent", "relcl", "acl", "cc", "intj", "parataxis")

    def _is_another_item(self, node: Node) -> bool:
        """Half of a list or of a choice would pass for the whole."""
        head = node.head
        joint = head.child("cc")
        if head.child("preconj") or (joint and joint.lemma in ("or", "nor", "/", "&")):
            return False
        if node.is_verb and head.is_verb:
            has_object = any(child.relation not in ("cc", "conj") for child in head.later_children)
            return has_object or bool(node.child(*SUBJECTS))
        is_pair = joint is not None and head.relation != "conj" and head.head.lemma != "between"
        return is_pair and head.is_noun and head.part != "NNP" and node.stop - node.start > 1

    def _is_loose(self, node: Node) -> bool:
        start, _ = self._without_pauses(node)
        if node.relation == "cc" or self._lemma(start - 1) in _PAUSES:
            return True
        if node.relation == "conj":
            joint = node.head.child("cc")
            return bool(node.child(*SUBJECTS) or (joint and joint.lemma == "but"))
        return node.relation == "advcl" and self._lemma(start) in _COMMENTS

    def _can_stand_bare(self, head: Node) -> bool:
        if head.is_noun:
            return bool(head.child("compound")) or self._habits.can_stand_bare(head)
        is_main = head in self.clauses or head.relation in ("xcomp", "ccomp")
        return (
            head.is_verb and is_main and head.lemma not in ("be", "do") and self._habits.can_stand_bare(head)
        )

    def _is_called_for(self, node: Node) -> bool:
        """By its head or by the verb above that, since the parser often hangs a phrase on the wrong one."""
        for above in node.head.upward():
            others = [link(child) for child in above.later_children if child.index < node.index]
            if node.lemma in _ENDS_A_RANGE and "from" in (*others, above.lemma):
                return True
            may_call = above is node.head or (above.is_verb and node.relation == "prep")
            if may_call and link(node) not in others and self._habits.calls_for(above, node):
                return True
            if above.is_verb:
                break
        return False

    def _is_in_a_bound_phrase(self, node: Node) -> bool:
        """A condition is kept whole, and so is ", with sales at 40"."""
        return any(
            (above.relation == "advcl" and _sets_a_condition(above))
            or (above.lemma == "with" and self._lemma(above.index - 1) == ",")
            for above in node.head.upward()
        )

    def _binds_what_follows(self, opener: Node) -> bool:
        is_question_word = any(node.part.startswith("W") for node in self._tree[opener.start : opener.stop])
        if opener.relation == "advcl":
            return _sets_a_condition(opener)
        return is_question_word or opener.lemma in ("accord", "maybe", "perhaps", "hopefully", "apparently")

    def _waits(self, node: Node) -> bool:
        """Whether something must follow it."""
        is_in_a_word = node.part in ("HYPH", "-LRB-", "``")
        return is_in_a_word or node.lemma in _PAUSES or node.relation in ("cc", "mark", "preconj")

    def _without_pauses(self, node: Node) -> tuple[int, int]:
        start, stop = node.start, node.stop
        while start < node.index and self._lemma(start) in _PAUSES:
            start += 1
        while stop > node.index + 1 and self._lemma(stop - 1) in _PAUSES:
            stop -= 1
        return start, stop

    def _lemma(self, index: int) -> str:
        return self._tree[index].lemma if 0 <= index < len(self._tree) else ""


def _sets_a_condition(clause: Node) -> bool:
    """ "When it rained" only tells the time."""
    openers = {child.lemma for child in clause.children if child.relation in ("mark", "advmod")}
    if clause.part == "VBD":
        openers.discard("when")
    return bool(_SETS_A_CONDITION & {clause.lemma, *openers})
