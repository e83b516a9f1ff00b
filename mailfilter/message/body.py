"""Walks a MIME tree as a mail client would, gathering the text, links and attachments."""

import re

from stringzilla import count

from mailfilter.message import charsets, html
from mailfilter.message.message import Attachment, Link
from mailfilter.message.mime import Part

MAX_TEXT_CHARS = 64_000
MAX_HTML_BYTES = 256 * 1024
_MAX_MARKUP_CHARS = 2000

_URL = re.compile(r"https?://[!#-&*-;=?-Z^-~\xc0-\u04ff]{1,300}")
_TAG = re.compile(r"<[^<>]*>")


class Body:
    def __init__(self, root: Part, defects: list[str]) -> None:
        """Appends to `defects` the limits that were passed."""
        self._defects = defects
        self.texts: list[str] = []
        self.hidden_texts: list[str] = []
        self.headings: list[str] = []
        self.markup = ""
        self.links: list[Link] = []
        self.attachments: list[Attachment] = []
        self.part_types: list[str] = []
        self._html_allowance = MAX_HTML_BYTES
        self._read(root, shown=True)

    def _read(self, part: Part, shown: bool) -> None:
        self.part_types.append(part.media_type[:100])
        if part.media_type == "multipart/alternative":
            # Clients show the last alternative (RFC 2046, 5.1.4); the others are free room for padding.
            before = len(self.texts)
            for child in reversed(part.children):
                self._read(child, shown and len(self.texts) == before)
        elif part.children:
            for child in part.children:
                self._read(child, shown)
        elif part.content is None:
            self.attachments.append(Attachment(part.media_type[:100], part.filename[-200:]))
        elif shown and sum(map(len, self.texts)) < MAX_TEXT_CHARS:
            self._read_text(part, part.content)

    def _read_text(self, part: Part, content: bytes) -> None:
        is_html = part.media_type == "text/html"
        content = content[: self._html_allowance if is_html else MAX_HTML_BYTES]
        label = charsets.declared(part.headers, content if is_html else b"")
        text = charsets.decode(content, label)
        if "\r" in text:
            text = text.replace("\r\n", "\n")
        if is_html:
            self._html_allowance -= len(content)
            text = self._render(text)
        else:
            self.links += map(Link, _URL.findall(text, 0, MAX_TEXT_CHARS)[: html.MAX_LINKS])
        if text := text.strip("\n").rstrip():
            self.texts.append(text)

    def _render(self, source: str) -> str:
        if count(source, "<") > html.MAX_TAGS:
            self._defects.append("too-many-tags")
            source = "<".join(source.split("<", html.MAX_TAGS)[:-1])
        page = html.render(source)
        self.hidden_texts.append(page.hidden_text)
        self.headings += page.headings
        self.links += page.links
        self.markup = self.markup or "".join(_TAG.findall(source, 0, _MAX_MARKUP_CHARS))
        return page.text
