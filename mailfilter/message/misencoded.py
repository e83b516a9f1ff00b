"""Headers that break RFC 2047 as real mailers do: raw JIS or Shift_JIS, or a character cut in two."""

import re

from mailfilter.message import charsets

_GARBLED = re.compile("[\x1b\ufffd]|=\\?|[\x80-\x9f]|[\xa0-\xff]{4}")
_SHOWN_TO_PEOPLE = ("subject", "from")


def repair(headers: dict[str, list[str]], block: bytes) -> None:
    """Reads garbled values again from the header `block`, taking raw bytes to be in the body's charset."""
    for name in _SHOWN_TO_PEOPLE:
        values = headers.get(name)
        if values and _GARBLED.search(values[0]):
            field = re.search(rb"(?im)^%b: *((?:.|\n[ \t]){1,2000})" % name.encode(), block)
            if field:
                values[0] = _decode(b" ".join(field[1].split()), charsets.declared(headers)) or values[0]


def _decode(value: bytes, body_charset: str) -> str:
    import email.errors
    import email.header

    try:
        pieces = email.header.decode_header(value.decode("latin-1"))
    except email.errors.HeaderParseError:
        return ""
    return "".join(
        charsets.decode(piece if isinstance(piece, bytes) else value, label or body_charset)
        for piece, label in pieces
    )
