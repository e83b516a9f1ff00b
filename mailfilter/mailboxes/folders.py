"""What every kind of STORE offers: folders, their entries, and the entries' bytes. None of it writes."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from mailfilter.mailboxes.sources import Source

# Keywords that programs set for themselves, as opposed to a user's tags.
_NOT_A_TAG = re.compile(
    r"\\|\$?(?:no[nt]?-?)?junk|\$?(?:forwarded|redirected|mdnsent|phishing|submit(?:ted|pending))$"
    r"|\$(?:has|is|can|mailflagbit|notphishing|x-me-|recent|notify|muted|imported|autosent|new$)|unknown-\d+$",
    re.IGNORECASE,
)


class Entry(NamedTuple):
    """A message in a folder, as far as it is known without reading it."""

    key: str  # names these bytes in this folder, whatever happens to their flags
    seen: bool
    tags: tuple[str, ...]
    arrival: Callable[[], float | None]  # when it was delivered; may cost a system call
    source: Source


class Folder(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def attributes(self) -> Collection[str]: ...

    def stamp(self) -> str:
        """Cheap, and different whenever `entries` would be; "" if that cannot be promised."""

    def entries(self) -> Iterable[Entry]:
        """Without the messages that are marked as deleted."""


class Store(Protocol):
    @property
    def identity(self) -> str:
        """The same however the store was spelled on the command line."""

    def folders(self) -> Sequence[Folder]: ...

    def fetch(self, sources: Sequence[Source]) -> Iterator[Sequence[Source]]:
        """Its entries' sources, in order, as batches that forked workers can read."""


def tags_among(keywords: Iterable[str]) -> tuple[str, ...]:
    """In lower case: IMAP keywords ignore case, and clients differ in how they write them."""
    return tuple(sorted({word.lower() for word in keywords if not _NOT_A_TAG.match(word)}))
