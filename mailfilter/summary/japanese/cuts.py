"""What it costs to leave a bunsetsu out, with all that depends on it, while its head stays.

A cut is ruled out if what remains could be false or ungrammatical, and is dear if that would be vague.
"""

from mailfilter.summary.japanese.attachment import ROOT, are_alike
from mailfilter.summary.japanese.bunsetsu import ADNOMINAL, SUBJECTS, Bunsetsu, Role
from mailfilter.summary.japanese.parse import Parse, is_name
from mailfilter.summary.japanese.prices import DEAR, EXCEPTION, LIMIT, NEVER, price
from mailfilter.summary.japanese.wording import NEGATION


def costs(chunks: list[Bunsetsu], heads: list[int]) -> list[float]:
    return _Appraisal(chunks, heads).costs


class _Appraisal:
    def __init__(self, chunks: list[Bunsetsu], heads: list[int]) -> None:
        self._chunks, self._heads, self._parse = chunks, heads, Parse(chunks, heads)
        self.costs = [NEVER] * len(chunks)
        self._price_all_that_narrow_nothing()
        self._keep_verbs_supported()
        for index, chunk in enumerate(chunks):
            if chunk.role is Role.CONDITION or (self._parse.general and LIMIT.search(chunk.text)):
                for above in self._parse.upward(index):  # whichever head it really has
                    self.costs[above] = NEVER
            elif self._restricts(index):
                self._keep_with_verb(index)
            elif chunk.role is Role.PARTNER and not are_alike(chunk, chunks[heads[index]]):
                self._keep_partners(heads[index])
            elif chunk.role in SUBJECTS and not self._parse.polite:
                self._guard_subject(heads[index])

    def _price_all_that_narrow_nothing(self) -> None:
        """Under a negation or in a condition, a modifier narrows the claim, which is false without it."""
        chunks = self._chunks
        narrowed = [chunk.role is Role.CONDITION or bool(NEGATION.search(chunk.text)) for chunk in chunks]
        for index in reversed(range(self._parse.root)):
            chunk, head = chunks[index], self._heads[index]
            describes = chunk.role in ADNOMINAL and not self._parse.polite
            if chunk.role is Role.CONJUNCTION or (chunk.role is Role.CLAUSE and chunk.comma):
                self.costs[index] = price(self._parse, index)  # it goes as a whole, negation and all
            elif narrowed[head] and not (describes and is_name(chunks[head])):
                narrowed[index] = True
            elif describes or not narrowed[index]:
                self.costs[index] = price(self._parse, index)

    def _keep_verbs_supported(self) -> None:
        """ "起きた地震" says nothing without its when or where."""
        supported = {
            head
            for chunk, head, cost in zip(self._chunks, self._heads, self.costs, strict=True)
            if cost == NEVER and chunk.role is not Role.TOPIC
        }
        for index, head in enumerate(self._heads):
            if head == index + 1 and (verb := self._chunks[head]).verb:
                is_bound = (
                    verb.role is Role.RELATIVE and not verb.noun and self._chunks[index].role is Role.SETTING
                )
                if is_bound or head not in supported:
                    self.costs[index] = NEVER

    def _restricts(self, index: int) -> bool:
        """Whether its phrase must stay with its verb: "県を除く各地で", "未納の方に", "Aが銀、Bが銅を"."""
        chunk = self._chunks[index]
        if chunk.text in ("別の", "他の") and self._chunks[index + 1].role is Role.GENITIVE:
            return True
        if chunk.role in ADNOMINAL and self._chunks[self._heads[index]].role is not Role.CLAUSE:
            return bool(EXCEPTION.search(chunk.text) or (self._parse.polite and NEGATION.search(chunk.text)))
        return chunk.role is Role.LISTED and index > 0 and self._heads[index - 1] in self._parse.doubled

    def _keep_with_verb(self, index: int) -> None:
        for above in self._parse.upward(index):
            if above != index and self._chunks[above].verb:
                return
            self.costs[above] = NEVER

    def _keep_partners(self, index: int) -> None:
        """The partner of A in "AとBのC" may be B or C."""
        while self._chunks[index].role in ADNOMINAL:
            self.costs[index], index = NEVER, self._heads[index]

    def _guard_subject(self, clause: int) -> None:
        """A clause takes its subject away with it, and verbs further on may have no other."""
        for index in self._parse.upward(clause):
            head = self._heads[index]
            if head == ROOT or self._parse.finds_subject(head):
                return
            if self._chunks[head].verb:
                self.costs[index] += 3 * DEAR if head == self._parse.root else DEAR
