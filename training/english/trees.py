"""Dependency trees from spaCy, the teacher. Labels are those of its English models."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

Row = tuple[int, str, str, str, int]  # offset, lemma, part of speech, relation, head


@dataclass(eq=False, slots=True)
class Node:
    index: int
    offset: int
    lemma: str
    part: str
    relation: str
    head: "Node" = field(init=False, repr=False)  # the root is its own
    children: list["Node"] = field(default_factory=list)
    start: int = 0  # of its subtree
    stop: int = 0

    @property
    def is_verb(self) -> bool:
        return self.part.startswith(("VB", "MD"))

    @property
    def is_noun(self) -> bool:
        return self.part.startswith("NN")

    @property
    def later_children(self) -> list["Node"]:
        return [child for child in self.children if child.index > self.index and child.relation != "punct"]

    def child(self, *relations: str) -> "Node | None":
        return next((child for child in self.children if child.relation in relations), None)

    def upward(self) -> Iterator["Node"]:
        node = self
        yield node
        while node.head is not node:
            yield (node := node.head)


def tree_of(rows: list[Row]) -> list[Node]:
    nodes = [Node(index, *row[:4], start=index, stop=index + 1) for index, row in enumerate(rows)]
    for node, row in zip(nodes, rows, strict=True):
        node.head = nodes[row[4]]
        if node.head is not node:
            node.head.children.append(node)
    for node in nodes:
        for above in node.upward():
            above.start, above.stop = min(above.start, node.index), max(above.stop, node.index + 1)
    return nodes


def parse_all(sentences: set[str], teacher: str, cache: Path) -> dict[str, list[Row]]:
    known: dict[str, list[Row]] = pickle.loads(cache.read_bytes()) if cache.exists() else {}
    if missing := sorted(sentences - known.keys()):
        known.update(zip(missing, _parsed(missing, teacher), strict=True))
        cache.write_bytes(pickle.dumps(known))
    return known


def _parsed(sentences: list[str], teacher: str) -> Iterator[list[Row]]:
    import spacy  # slow to load, and not needed once the cache is full

    @spacy.Language.component("one_sentence")
    def one_sentence(doc: spacy.tokens.Doc) -> spacy.tokens.Doc:
        for token in doc[1:]:
            token.is_sent_start = False
        return doc

    pipeline = spacy.load(teacher, exclude=["ner"])
    pipeline.add_pipe("one_sentence", before="parser")
    for doc in pipeline.pipe(sentences, batch_size=128, n_process=-1):
        yield [(token.idx, token.lemma_.lower(), token.tag_, token.dep_, token.head.i) for token in doc]
