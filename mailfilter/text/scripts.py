"""Which writing system a text is in."""

import numpy as np

LATIN = "Latin"

_SAMPLE_CHARS = 400
_KANA = "kana"
# Each script runs from its code point up to the next one's.
_STARTS = {
    0x0000: LATIN,
    0x0370: "Greek",
    0x0400: "Cyrillic",
    0x0590: "Hebrew",
    0x0600: "Arabic",
    0x0900: "Indic",
    0x0E00: "Thai",
    0x0E80: LATIN,
    0x3041: _KANA,
    0x3100: LATIN,
    0x3400: "Chinese",
    0xAC00: "Korean",
    0xD7B0: LATIN,
    0xFF66: _KANA,
    0xFFA0: LATIN,
}
_BORDERS = np.array([*_STARTS, 0x110000], np.uint32)


def main_script(text: str) -> str:
    """Latin, unless another script makes up a fifth of the start: all mail has some Latin in it."""
    sample = text[:_SAMPLE_CHARS]
    enough = len(sample) // 5
    if len(sample.encode()) - len(sample) <= enough:
        return LATIN
    code_points = np.sort(np.frombuffer(sample.encode("utf-32-le"), np.uint32))
    letters = dict.fromkeys(_STARTS.values(), 0)
    for script, count in zip(
        _STARTS.values(), np.diff(code_points.searchsorted(_BORDERS)).tolist(), strict=True
    ):
        letters[script] += count
    letters[LATIN] = enough
    if kana := letters.pop(_KANA):
        letters["Japanese"] = kana + letters.pop("Chinese")
    return max(letters, key=letters.__getitem__)
