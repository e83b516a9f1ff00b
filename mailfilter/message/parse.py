"""Bytes to Message. Bad mail never raises: it is read as far as it goes, and its defects are named."""

import hashlib
import re

from mailfilter.config.spam import SUBJECT_TAG
from mailfilter.message import html, mime, misencoded
from mailfilter.message.body import MAX_TEXT_CHARS, Body
from mailfilter.message.message import Link, Message
from mailfilter.message.stamp import header_length

MAX_HEADER_BYTES = 256 * 1024
_MAX_ATTACHMENTS = 50

_BEFORE_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?(?:[\r\n]*+(?=[!-9;-~]+: |From ))?(?:From [^\n]*\n)?")
_IDENTIFYING_HEADERS = ("message-id", "date", "from", "to")
_TRACE_HEADERS = ("received", "authentication-results")
_OUR_HEADER = b"\nX-Mailfilter-Score:"


def parse(raw: bytes, envelope_sender: str | None = None, *, to_keep: bool = True) -> Message:
    """Give the envelope's sender for mail that is arriving; delivered mail has it as Return-Path.

    Only a message `to_keep`, as a lesson or in the history, gets its fingerprint.
    """
    defects: list[str] = []
    raw, body_start = _from_first_header(raw, defects)
    root = mime.read_tree(raw, defects)
    body = Body(root, defects)

    headers, block = root.headers, b"\n" + raw[:body_start]
    if envelope_sender is None:
        _drop_later_hops(headers, block)
    else:
        headers["return-path"] = [f"<{envelope_sender}>"]
    misencoded.repair(headers, block)
    subject = SUBJECT_TAG.sub("", " ".join(headers.get("subject", ()))[:1000]).strip()

    text = "\n\n".join(body.texts)
    if len(text) > MAX_TEXT_CHARS:
        defects.append("long-text")
    return Message(
        fingerprint=_fingerprint(headers, subject, raw[body_start:], text) if to_keep else b"",
        headers=headers,
        subject=subject,
        text=text[:MAX_TEXT_CHARS],
        headings=tuple(heading[:200] for heading in body.headings[: html.MAX_HEADINGS]),
        hidden_text=" ".join(body.hidden_texts).strip()[:1000],
        markup=body.markup,
        links=tuple([Link(link.url[:300], link.text[:100]) for link in body.links[: html.MAX_LINKS]]),
        attachments=tuple(body.attachments[:_MAX_ATTACHMENTS]),
        part_types=tuple(body.part_types[:_MAX_ATTACHMENTS]),
        defects=tuple(defects),
    )


def _from_first_header(raw: bytes, defects: list[str]) -> tuple[bytes, int]:
    """The message without what saving it put in front (BOM, mbox From line), and where its body starts."""
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    if preamble := _BEFORE_HEADERS.match(raw):
        raw = raw[preamble.end() :]
    header_end = header_length(raw)
    if header_end <= MAX_HEADER_BYTES:
        return raw, header_end
    defects.append("long-header")
    return raw[:MAX_HEADER_BYTES] + b"\n" + raw[header_end:], MAX_HEADER_BYTES


def _drop_later_hops(headers: dict[str, list[str]], block: bytes) -> None:
    """What stands above our own headers was added after the filter saw the message."""
    if "x-mailfilter-score" in headers:
        above = block[: max(block.find(_OUR_HEADER), 0)].lower()
        for name in _TRACE_HEADERS:
            del headers.get(name, [])[: above.count(f"\n{name}:".encode())]


def _fingerprint(headers: dict[str, list[str]], subject: str, body: bytes, text: str) -> bytes:
    identity = [value for name in _IDENTIFYING_HEADERS for value in headers.get(name, ())]
    # Delivery refolds headers, changes line ends, and in an mbox puts ">" before "From ".
    digest = hashlib.sha256("\0".join([*identity, subject, ""]).encode().translate(None, b" \t\r\n"))
    # Dovecot serves NUL as 0x80. Text without an empty line before it is not in `body`.
    digest.update((body.strip() or text.encode()).translate(None, b" \t\r\n>\0\x80"))
    return digest.digest()[:16]
