"""A Japanese sentence's tree, as rows for `explain`."""

from collections.abc import Iterator

from mailfilter.summary.japanese.attachment import ROOT
from mailfilter.summary.japanese.line import Line


def tree(line: Line) -> Iterator[str]:
    """Each bunsetsu with its worth, under the one that it depends on."""
    if line.cut is None:
        yield f"+ {line.ranked[0].score:7.2f}  {line.text}"
        return
    parsed, kept = line.cut.tree, line.cut.kept

    def rows(head: int, depth: int) -> Iterator[str]:
        for index, chunk in enumerate(parsed.chunks):
            if parsed.heads[index] == head:
                mark = "+" if index in kept else " "
                yield f"{mark} {parsed.worths[index]:7.2f}  {'  ' * depth}{chunk.text}"
                yield from rows(index, depth + 1)

    yield from rows(ROOT, 0)
