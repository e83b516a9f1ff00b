"""Putting our headers on a raw message.

Incoming copies of them are dropped, in any case or folding. Every other byte stays as it is, unless
a subject tag is asked for.
"""

import re
from collections.abc import Iterable

from stringzilla import find

_OUR_NAME = rb"(?:x-spam-flag|x-spam-status|x-mailfilter-[!-9;-~]*+)(?![!-9;-~])"
_IS_OURS = re.compile(_OUR_NAME, re.IGNORECASE)
# Starts with a line feed rather than "^", because a literal is much quicker to find.
_OUR_FIELDS = re.compile(rb"\n(?=x)(?:" + _OUR_NAME + rb"[^\n]*+(?:\n[ \t][^\n]*+)*+\n?)++", re.IGNORECASE)
_SUBJECT = re.compile(rb"^subject[ \t]*:[ \t]*(?:\r?\n[ \t]+)?", re.IGNORECASE | re.MULTILINE)
_MBOX_LINE = re.compile(rb"From (?![ \t]*:)[^\n]*\n")


def is_ours(header_name: str) -> bool:
    return _IS_OURS.match(header_name.encode(errors="replace")) is not None


def header_length(raw: bytes) -> int:
    """Where the first empty line starts. Dovecot, and so Sieve, reads headers that far, however odd."""
    if raw.startswith((b"\n", b"\r\n")):
        return 0
    end = len(raw)
    for empty_line in b"\n\n", b"\n\r\n":
        if (found := find(raw, empty_line, 0, end)) >= 0:
            end = found + 1
    return end


def stamp(raw: bytes, headers: Iterable[tuple[str, str]], subject_tag: str | None = None) -> bytes:
    """A stored or piped message with our headers: it keeps its line ends, and an mbox From line on top."""
    mbox_line = _MBOX_LINE.match(raw)
    start = mbox_line.end() if mbox_line else 0
    message = raw[start:]
    newline = b"\r\n" if message[: message.find(b"\n") + 1].endswith(b"\r\n") else b"\n"
    end = header_length(message)
    return raw[:start] + stamp_header(message[:end], headers, subject_tag, newline) + message[end:]


def stamp_header(
    block: bytes, headers: Iterable[tuple[str, str]], subject_tag: str | None, newline: bytes = b"\r\n"
) -> bytes:
    """A header block with ours in front. Values and the tag are ASCII, folded with "\\n"."""
    block = _OUR_FIELDS.sub(b"\n", b"\n" + block)[1:]
    ours = "".join([f"{name}: {value}\n" for name, value in headers])
    if subject_tag:
        if subject := _SUBJECT.search(block):
            block = block[: subject.end()] + tag_subject(block[subject.end() :], subject_tag)
        else:
            ours += f"Subject: {subject_tag}\n"
    if block.startswith((b" ", b"\t")):
        ours += "X-Mailfilter-Stray:\n"  # or the sender's text would continue our last header
    return ours.encode("ascii").replace(b"\n", newline) + block


def tag_subject(value: bytes, subject_tag: str) -> bytes:
    """A raw Subject value that starts with the tag, once."""
    tag = subject_tag.encode("ascii")
    return value if value.startswith(tag) else tag + b" " + value
