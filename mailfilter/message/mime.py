"""The MIME tree of a message, however it is broken, within limits of depth and parts."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import fast_mail_parser
from msgspec import Struct
from stringzilla import count

if TYPE_CHECKING:
    import email.message

MAX_DEPTH = 20
MAX_PARTS = 1000
MAX_READ_BYTES = 2 * 1024 * 1024  # text comes first; what lies further on is attachments
MAX_SALVAGED_BYTES = 256 * 1024

_BODY_TYPES = ("text/plain", "text/html", "text", "")
_BOUNDARY_LINE = re.compile(rb"\n--")


class Part(Struct, frozen=True):
    media_type: str
    headers: dict[str, list[str]]  # by lower-case name; may be empty for an inner part that is no text
    filename: str
    content: bytes | None  # of body text only: attachments are never decoded
    children: list[Part]


def read_tree(raw: bytes, defects: list[str]) -> Part:
    """Appends to `defects` what was wrong."""
    raw = _first_parts(raw[:MAX_READ_BYTES], defects)
    try:
        return _strict_part(fast_mail_parser.parse_email_tree(raw, mode="lazy"), 0)
    except fast_mail_parser.ParseError as error:
        defects.append("bad-encoding" if isinstance(error, fast_mail_parser.DecodeError) else "bad-structure")
    return _salvage(raw[:MAX_SALVAGED_BYTES])


def attached_messages(raw: bytes) -> list[bytes]:
    """The messages that were forwarded as attachments of this one."""
    try:
        attachments = fast_mail_parser.parse_email(raw, mode="lazy").attachments
        return [
            attachment.content
            for attachment in attachments
            if attachment.mimetype == "message/rfc822" or attachment.filename.lower().endswith(".eml")
        ]
    except fast_mail_parser.ParseError:
        return []


def _first_parts(raw: bytes, defects: list[str]) -> bytes:
    if count(raw, b"\n--") <= MAX_PARTS:
        return raw
    defects.append("too-many-parts")
    lines = _BOUNDARY_LINE.finditer(raw)
    return raw[: next(line for number, line in enumerate(lines) if number == MAX_PARTS).start()]


def _is_body(media_type: str, disposition: str | None) -> bool:
    return media_type in _BODY_TYPES and disposition != "attachment"


def _strict_part(node: fast_mail_parser.PyLazyMimePart, depth: int) -> Part:
    media_type, children = node.content_type, node.children
    if depth > MAX_DEPTH or (not children and media_type.startswith("multipart/")):
        raise fast_mail_parser.MimeStructureError(media_type)
    content = node.content if _is_body(media_type, node.disposition) else None
    headers = _by_lower_case_name(node.headers) if depth == 0 or content is not None else {}
    return Part(media_type, headers, node.filename, content, [_strict_part(c, depth + 1) for c in children])


def _salvage(raw: bytes) -> Part:
    """Mail clients show what they can of a broken message, so the filter has to read that too."""
    import email.parser

    parser = email.parser.BytesParser()
    try:
        return _lenient_part(parser.parsebytes(raw), 0)
    except RecursionError:
        return _lenient_part(parser.parsebytes(raw, headersonly=True), 0)


def _lenient_part(node: email.message.Message, depth: int) -> Part:
    fields = "".join(f"{name}: {value}\n" for name, value in node.raw_items())
    described = fast_mail_parser.parse_email(f"{fields}\n".encode(errors="surrogateescape"), mode="metadata")
    headers = _by_lower_case_name(described.headers)
    media_type, payload = node.get_content_type(), node.get_payload(decode=True)
    if not isinstance(payload, bytes):
        nested = node.get_payload() if depth < MAX_DEPTH else [n for n in node.walk() if not n.is_multipart()]
        children = [_lenient_part(child, depth + 1) for child in nested if not isinstance(child, str)]
        return Part(media_type, headers, "", None, children)
    if media_type.startswith(("multipart/", "message/")):
        media_type = "text/plain"
    if _is_body(media_type, node.get_content_disposition()):
        return Part(media_type, headers, "", payload, [])
    return Part(media_type, headers, "".join(each.filename for each in described.attachments), None, [])


def _by_lower_case_name(headers: dict[str, list[str]]) -> dict[str, list[str]]:
    lowered = dict(zip(map(str.lower, headers), headers.values(), strict=True))
    if len(lowered) < len(headers):  # one name in two spellings
        lowered = {}
        for name, values in headers.items():
            lowered.setdefault(name.lower(), []).extend(values)
    return lowered
