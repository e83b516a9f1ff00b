"""A corpus as feature vectors. It is a folder with an `index` of `label<TAB>path` lines, oldest first."""

from pathlib import Path

from mailfilter.config.spam import SpamSettings
from mailfilter.features.extract import Extractor
from mailfilter.features.groups import Vector
from mailfilter.message.parse import parse
from mailfilter.parallel import parallel_map


def read_corpus(corpus: Path) -> tuple[list[Vector], list[str]]:
    labels, paths = zip(
        *(line.split("\t") for line in (corpus / "index").read_text().splitlines()), strict=True
    )
    extract = Extractor(SpamSettings())
    vectors = parallel_map(lambda path: extract(parse((corpus / path).read_bytes())).vector, paths)
    return list(vectors), list(labels)
