"""Text to words, for English, Japanese, Chinese and Korean, also mixed in one line."""

import re
import unicodedata

from mailfilter.text import japanese

INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")

_FOREIGN_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
_UNSPACED_RUN = re.compile(f"([{japanese.KANA}{japanese.KANJI}]+)")
# Korean stems are mostly two syllables, and particles follow them without a space.
_HANGUL_STEM = re.compile("([\uac00-\ud7a3]{1,2})")
_WORD_BYTES = bytes(
    byte if byte > 127 else ord(chr(byte).lower() if chr(byte).isalnum() else " ") for byte in range(256)
)


def normalize(text: str) -> str:
    """One spelling for full- and half-width forms, without the characters that cannot be seen."""
    return text if text.isascii() else unicodedata.normalize("NFKC", INVISIBLE.sub("", text))


def spaced_words(text: str) -> bytes:
    """The words of a text in lower case and UTF-8, with spaces between them."""
    if not text.isascii():
        text = _FOREIGN_PUNCTUATION.sub(" ", normalize(text).replace("’", "'").lower())
        text = " ".join(_HANGUL_STEM.split(_segment(text)))
    return text.encode().translate(_WORD_BYTES)


def split_words(text: str) -> list[bytes]:
    return spaced_words(text).split()


def _segment(text: str) -> str:
    """Chinese comes out of MeCab in pieces of a character or two, which serve as its words."""
    pieces = _UNSPACED_RUN.split(text)
    if len(pieces) > 1:
        pieces[1::2] = japanese.tagger("-Owakati").parse("|".join(pieces[1::2])).split("|")
    return " ".join(pieces)
