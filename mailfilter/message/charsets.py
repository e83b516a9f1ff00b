"""Bytes to text, by the WHATWG encodings: unlike Python's codecs they read what Japanese mailers write."""

import re

import fast_mail_parser
from stringzilla import contains

_JIS_ESCAPE = b"\x1b$"  # ISO-2022-JP announces itself, and older mailers add no label

# Labels in use that the WHATWG standard lacks. ASCII is read as its superset UTF-8 (RFC 6532).
_ALIASES = {
    "": "utf-8",
    "us-ascii": "utf-8",
    "cp932": "shift_jis",
    "x-ms-cp932": "shift_jis",
    "cp51932": "euc-jp",
    "eucjp": "euc-jp",
    "eucjp-ms": "euc-jp",
    "cp50220": "iso-2022-jp",
    "cp50221": "iso-2022-jp",
    "iso-2022-jp-1": "iso-2022-jp",
    "iso-2022-jp-2": "iso-2022-jp",
    "iso-2022-jp-3": "iso-2022-jp",
    "iso-2022-jp-ms": "iso-2022-jp",
    "cp936": "gbk",
    "cp949": "euc-kr",
    "cp950": "big5",
}


_LABEL = re.compile(r"""charset\s*=\s*["']?([\w.:-]{1,40})""", re.IGNORECASE | re.ASCII)


def declared(headers: dict[str, list[str]], html: bytes = b"") -> str:
    """The label in a part's Content-Type, or else at the start of its HTML."""
    found = _LABEL.search(" ".join(headers.get("content-type", ())))
    found = found or _LABEL.search(html[:1024].decode("latin-1"))
    return found[1] if found else ""


def decode(content: bytes, label: str) -> str:
    label = "iso-2022-jp" if contains(content, _JIS_ESCAPE) else label.lower()
    # The parser offers its decoders only for a whole message, so this wraps the bytes in one.
    header = f"Content-Type: text/plain; charset={_ALIASES.get(label, label)}\n\n"
    return "".join(fast_mail_parser.parse_email(header.encode() + content).text_plain)
