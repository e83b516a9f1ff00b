"""The files that the project ships for other programs, moved to a test's ports and folders."""

import re
from pathlib import Path

PROJECT = Path(__file__).parents[2]


def recipe(name, places):
    """The file's text, with each key of `places` replaced by its value."""
    text = (PROJECT / name).read_text()
    return re.sub("|".join(map(re.escape, places)), lambda match: str(places[match[0]]), text)
