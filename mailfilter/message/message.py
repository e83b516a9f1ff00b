"""A message as the filter sees it: decoded, bounded, and without attachment contents."""

import msgspec


class Link(msgspec.Struct, frozen=True, array_like=True):
    url: str
    text: str = ""


class Attachment(msgspec.Struct, frozen=True, array_like=True):
    media_type: str
    filename: str = ""


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    """Also the ledger's extract: a field may be added with a default, but never renamed or retyped."""

    fingerprint: bytes  # the same after delivery has added headers or changed line ends
    headers: dict[str, list[str]]  # by lower-case name; unfolded and decoded, topmost first
    subject: str = ""  # without any filter's tag
    text: str = ""  # what a reader sees; from HTML, blocks are paragraphs and quotes start with "> "
    headings: tuple[str, ...] = ()
    hidden_text: str = ""
    markup: str = ""  # the start of the HTML source's tags
    links: tuple[Link, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    part_types: tuple[str, ...] = ()  # the media type of every MIME part, containers too
    defects: tuple[str, ...] = ()  # how it is malformed, and which analysis limits it passed

    def header(self, name: str) -> str:
        """The topmost value of the header with this lower-case name, or ""."""
        values = self.headers.get(name)
        return values[0] if values else ""
