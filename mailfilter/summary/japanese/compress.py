"""One sentence, made to fit a length by leaving out the subtrees that say least.

A Japanese head follows all that depends on it, so a subtree is a run of bunsetsu, and one exact
knapsack from left to right serves every length and every place at which the sentence can end.
"""

from operator import itemgetter
from typing import Self

import numpy as np
from msgspec import Struct

from mailfilter.summary.japanese.attachment import attach
from mailfilter.summary.japanese.bunsetsu import ADNOMINAL, SUBJECTS, Bunsetsu, Role
from mailfilter.summary.japanese.cuts import costs
from mailfilter.summary.japanese.endings import as_headline, as_topic, early_ends
from mailfilter.summary.japanese.importance import Body, worths
from mailfilter.summary.japanese.prices import NEVER
from mailfilter.summary.japanese.wording import is_polite

_EARLY_END = 0.2  # the cost of leaving out the last clause, where a sentence makes its point
_BEFORE_A_REQUEST = 1.2
_TOPICS_TRIED = 4
_PARTICLES = ("は", "が", "を", "に", "で", "も", "の", "と", "から", "ついて")
_IN_A_NOUN_PHRASE = (*ADNOMINAL, Role.PARTNER, Role.LISTED)


class _End(Struct):
    start: int  # the first bunsetsu that the text stands for
    stop: int
    text: str
    in_full: str
    worth: float
    cost: float


class Cut(Struct):
    tree: "Tree"
    text: str
    kept: list[int]
    cost: float

    @property
    def lacks_subject(self) -> bool:
        """Whether it tells of an act and not of who did it."""
        for chunk in map(self.tree.chunks.__getitem__, self.kept):
            if chunk.role in SUBJECTS:
                return False
            if chunk.verb and chunk.role is not Role.RELATIVE:
                break
        return not self.text.endswith("について")


class Tree:
    def __init__(self, chunks: list[Bunsetsu], heads: list[int], worths: list[float], limit: int) -> None:
        self.chunks, self.heads, self.worths = chunks, heads, worths
        self.costs = costs(chunks, heads)
        self._texts = [_spelling(chunk, heads[index] == index + 1) for index, chunk in enumerate(chunks)]
        self._ends = [self._end(len(chunks) - 1, chunks[-1].text, 0)]
        cost = _BEFORE_A_REQUEST if "くださ" in chunks[-1].text else _EARLY_END
        for index, text in early_ends(chunks, heads):
            self._ends.append(self._end(index, text, 0 if chunks[index].role is Role.QUOTE else cost))

        self._starts = list(range(len(chunks)))  # of each subtree
        # best[i, room] is the most that the bunsetsu before i can be worth in that much room.
        self._best = best = np.full((len(chunks), limit + 1), -np.inf)
        best[0] = 0
        for index, head in enumerate(heads[:-1]):
            start, length, row = self._starts[index], len(self._texts[index]), best[index + 1]
            self._starts[head] = min(self._starts[head], start)
            if length <= limit:
                np.add(best[index, : limit + 1 - length], worths[index], out=row[length:])
            if (cost := self.costs[index]) != NEVER:
                np.maximum(row, best[start] - cost if cost else best[start], out=row)

    @classmethod
    def of(cls, chunks: list[Bunsetsu], weights: dict[bytes, float], body: Body, limit: int) -> Self:
        heads = attach(chunks)
        return cls(chunks, heads, worths(chunks, heads, weights, body), limit)

    def worth(self, room: int) -> float:
        """Of the best cut that fits, less its cost; minus infinity if none does."""
        return max([self._worth_ending_at(end, room) for end in self._ends])

    def cut(self, room: int) -> Cut | None:
        end = max(self._ends, key=lambda end: self._worth_ending_at(end, room))
        if self._worth_ending_at(end, room) == -np.inf:
            return None
        room -= len(end.text)
        kept, index, cost = [], end.start - 1, end.cost
        while index >= 0:
            start = self._starts[index]
            if self._best.item(index + 1, room) > self._best.item(start, room) - self.costs[index]:
                kept.append(index)
                room -= len(self._texts[index])
                index -= 1
            else:
                cost += self.costs[index]
                index = start - 1
        kept.reverse()
        ending = end.in_full if len(end.in_full) - len(end.text) <= room else end.text
        text = "".join([self._texts[index] for index in kept]) + ending
        return Cut(self, text, [*kept, *range(end.start, end.stop)], cost)

    def topic(self, room: int) -> Cut | None:
        """The noun phrase that is worth most, as "〜について"."""
        found = [
            (sum(self.worths[self._starts[index] : index + 1]), index, last)
            for index, chunk in enumerate(self.chunks)
            if (last := as_topic(chunk)) and self._is_noun_phrase(index)
        ]
        best, best_worth = None, -np.inf
        for most, index, last in sorted(found, key=itemgetter(0), reverse=True)[:_TOPICS_TRIED]:
            if most <= best_worth:
                break
            start = self._starts[index]
            chunks = [*self.chunks[start:index], last]
            tree = Tree(chunks, attach(chunks), self.worths[start : index + 1], room)
            if (cut := tree.cut(room)) and (worth := tree.worth(room) + cut.cost / 2) > best_worth:
                best, best_worth = cut, worth
        return best

    def _is_noun_phrase(self, index: int) -> bool:
        """Not if a subject in it has no verb there: it then belongs to a later one."""
        inner = range(self._starts[index], index)
        has_stray_subject = any(
            self.chunks[place].role in SUBJECTS and not self.chunks[self.heads[place]].verb for place in inner
        )
        return not inner or (self.chunks[index - 1].role in _IN_A_NOUN_PHRASE and not has_stray_subject)

    def _worth_ending_at(self, end: _End, room: int) -> float:
        room -= len(end.text)
        return self._best.item(end.start, room) + end.worth - end.cost if room >= 0 else -np.inf

    def _end(self, index: int, predicate: str, cost: float) -> _End:
        start, text = as_headline(self.chunks, index, predicate)
        in_full = (
            "".join(self._texts[start:index]) + predicate if start < index or is_polite(predicate) else text
        )
        return _End(start, index + 1, text, in_full, sum(self.worths[start : index + 1]), cost)


def _spelling(chunk: Bunsetsu, beside_its_head: bool) -> str:
    """A headline has no comma after a particle. A bare date needs one, lest it run into what is left."""
    after_particle = chunk.role is Role.QUOTE or (chunk.text.endswith(_PARTICLES) and not chunk.predicate)
    needs_no_comma = after_particle or (chunk.role is Role.RELATIVE and beside_its_head)
    bare_date = chunk.role is Role.TIME and chunk.text == chunk.noun and not beside_its_head
    return chunk.text + "、" if (chunk.comma and not needs_no_comma) or bare_date else chunk.text
