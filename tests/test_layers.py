"""Imports run one way, as docs/architecture.md says."""

import re
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "mailfilter"
LAYERS = [
    "errors folder_names",
    "parallel",
    "config",
    "text",
    "message",
    "assessment",
    "counters",
    "features",
    "models summary",
    "mailboxes store",
    "engine",
    "learning",
    "evaluation",
    "doors web",
    "service",
    "cli",
    "__main__",
]
HEIGHT = {name: height for height, layer in enumerate(LAYERS) for name in layer.split()}


def test_no_package_imports_from_one_above_it():
    upward = []
    for file in SOURCE.rglob("*.py"):
        package = file.relative_to(SOURCE).parts[0].removesuffix(".py")
        for imported in re.findall(r"(?:from|import) mailfilter(?:\.| import )(\w+)", file.read_text()):
            if HEIGHT[imported] > HEIGHT[package]:
                upward.append(f"{file.relative_to(SOURCE)} imports {imported}")
    assert not upward, "\n".join(upward)
