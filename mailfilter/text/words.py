"""Text to words, for English, Japanese, Chinese and Korean, also mixed in one line."""

import re
import unicodedata
from functools import lru_cache

from mailfilter.text import japanese

INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
_FOREIGN_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
_WORD_BYTES = bytes(
    byte if byte > 127 else ord(chr(byte).lower() if chr(byte).isalnum() else " ") for byte in range(256)
)

# Patterns with wide ranges take milliseconds to compile, so these wait until they are needed.
_UNSPACED_RUN = f"([{japanese.KANA}{japanese.KANJI}]+)"
_HANGUL_STEM = "([\uac00-\ud7a3]{1,2})"  # stems are mostly two syllables, and particles follow unspaced
_LONGEST_REMEMBERED = 100


def normalize(text: str) -> str:
    """One spelling for full- and half-width forms, without the characters that cannot be seen."""
    text = text.replace("\xa0", " ")
    return text if text.isascii() else unicodedata.normalize("NFKC", INVISIBLE.sub("", text))


def spaced_words(normalized: str) -> bytes:
    """The words of a normalized text in lower case and UTF-8, with spaces between them."""
    text = normalized if normalized.isascii() else _FOREIGN_PUNCTUATION.sub(" ", normalized)
    if not text.isascii():
        text = " ".join(re.split(_HANGUL_STEM, _segment(text.lower())))
    return text.encode().translate(_WORD_BYTES)


def split_words(text: str) -> list[bytes]:
    return spaced_words(normalize(text)).split()


def _segment(text: str) -> str:
    """Chinese comes out of MeCab in pieces of a character or two, which serve as its words."""
    pieces = re.split(_UNSPACED_RUN, text)
    # A bar stands for what lies between two runs, which sways MeCab as punctuation does.
    pieces[1::2] = map(_segment_run, "|\0|".join(pieces[1::2]).split("\0")) if len(pieces) > 1 else []
    return " ".join(pieces)


def _segment_run(run: str) -> str:
    return _remembered_words(run) if len(run) <= _LONGEST_REMEMBERED else _words(run)


def _words(run: str) -> str:
    words: str = japanese.tagger("-Owakati").parse(run)
    return words


_remembered_words = lru_cache(maxsize=8192)(_words)  # set phrases and footers come again and again
