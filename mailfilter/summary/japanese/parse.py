"""A sentence's bunsetsu with their heads, and the questions that cutting asks of them."""

from collections.abc import Iterator

from mailfilter.summary.japanese.attachment import ROOT
from mailfilter.summary.japanese.bunsetsu import Bunsetsu, Role
from mailfilter.summary.japanese.wording import is_polite


class Parse:
    def __init__(self, chunks: list[Bunsetsu], heads: list[int]) -> None:
        self.chunks, self.heads = chunks, heads
        self.root = len(chunks) - 1
        self.roles: list[list[Role]] = [[] for _ in chunks]  # of each one's dependents
        for index in range(self.root):
            self.roles[heads[index]].append(chunks[index].role)
        self.doubled = {
            head
            for head, roles in enumerate(self.roles)
            if len(roles) > 1 and max(map(roles.count, (Role.TOPIC, Role.SUBJECT, Role.OBJECT))) > 1
        }
        self.polite = is_polite(chunks[-1].text)  # mail, in which the writer and reader go unnamed
        self.general = self.polite and not chunks[-1].text.endswith("た")  # a rule or request, not an event

    def upward(self, index: int) -> Iterator[int]:
        while index != ROOT:
            yield index
            index = self.heads[index]

    def has_subject(self, index: int) -> bool:
        return Role.TOPIC in self.roles[index] or Role.SUBJECT in self.roles[index]

    def finds_subject(self, index: int) -> bool:
        """Its own, or that of the clause which it runs on into."""
        while not self.has_subject(index) and self.chunks[index].role in (Role.CLAUSE, Role.QUOTE):
            index = self.heads[index]
        return self.has_subject(index)


def is_name(chunk: Bunsetsu) -> bool:
    classes = chunk.classes
    is_place = "Lg" in classes or ("L" in classes and len(chunk.noun) > 3)
    return "P" in classes or "N" in classes or "[" in classes or is_place
