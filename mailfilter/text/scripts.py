"""Which writing system a text is in."""

import re

from mailfilter.text.japanese import KANA, KANJI

LATIN = "Latin"

_SAMPLE_CHARS = 400
_KANA = re.compile(f"[{KANA}\uff66-\uff9f]")
_RUNS = re.compile(
    f"(?P<Chinese>[{KANA}{KANJI}\uff66-\uff9f]+)|(?P<Korean>[\uac00-\ud7a3]+)|(?P<Cyrillic>[\u0400-\u04ff]+)"
    "|(?P<Greek>[\u0370-\u03ff]+)|(?P<Hebrew>[\u0590-\u05ff]+)|(?P<Arabic>[\u0600-\u06ff]+)"
    "|(?P<Indic>[\u0900-\u0dff]+)|(?P<Thai>[\u0e00-\u0e7f]+)"
)


def main_script(text: str) -> str:
    """Latin, unless another script makes up a fifth of the start: all mail has some Latin in it."""
    sample = text[:_SAMPLE_CHARS]
    letters = {LATIN: len(sample) // 5}
    if not sample.isascii():
        for run in _RUNS.finditer(sample):
            script = run.lastgroup or LATIN
            letters[script] = letters.get(script, 0) + len(run[0])
    script = max(letters, key=letters.__getitem__)
    return "Japanese" if script == "Chinese" and _KANA.search(sample) else script
