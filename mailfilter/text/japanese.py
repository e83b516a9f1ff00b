"""MeCab with unidic-lite, loaded when Japanese text first turns up."""

from __future__ import annotations

import shlex
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import MeCab

KANA = "\u3041-\u3096\u309d\u309e\u30a1-\u30fa\u30fc-\u30fe"
KANJI = "\u3005-\u3007\u3400-\u9fff"


@cache
def tagger(*options: str) -> MeCab.Tagger:
    """A tagger with these command-line options. One thread at a time may use it."""
    import MeCab
    import unidic_lite

    dictionary = unidic_lite.DICDIR
    return MeCab.Tagger(shlex.join(["-r", f"{dictionary}/mecabrc", "-d", dictionary, *options]))
