"""A corpus is a folder with an `index` of `label<TAB>path` lines, oldest first."""

import sys
from pathlib import Path

from mailfilter.config.spam import SpamSettings
from mailfilter.features.extract import Extractor
from mailfilter.features.groups import Vector
from mailfilter.message.parse import parse
from mailfilter.parallel import parallel_map


def read_index(corpus: Path) -> list[tuple[str, Path]]:
    """Each message's label and file."""
    index = corpus / "index"
    try:
        rows = [line.split("\t") for line in index.read_text("utf-8-sig").split("\n") if line.strip()]
        return [(label, corpus / path) for label, path in rows]
    except (OSError, ValueError) as error:
        sys.exit(f"{index} must have a label, a tab and a path on each line: {error}")


def read_vectors(corpus: Path) -> tuple[list[Vector], list[str]]:
    """The messages' features, and their labels."""
    labels, files = zip(*read_index(corpus), strict=True)
    extract = Extractor(SpamSettings())
    return list(parallel_map(lambda file: extract(parse(file.read_bytes())).vector, files)), list(labels)
