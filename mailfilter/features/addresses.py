"""Addresses, hosts and registered domains, as found in headers and links."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

ADDRESS = re.compile(r"""(?<![^\s<>,;:"'()])[^\s<>,;:"'()@]{1,100}@[\w.-]{1,200}""")
_TRAILING_COMMENT = re.compile(r"\([^()]*\)\s*$")
_HOST_IN_TEXT = re.compile(r"(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,20}(?![\w@-])")


class Mailbox(NamedTuple):
    name: str
    address: str  # in lower case

    @property
    def host(self) -> str:
        return self.address.rpartition("@")[2]


def mailbox(header: str) -> Mailbox:
    """The address in angle brackets counts, not one that the display name shows (RFC 5322, 3.4)."""
    header = header[-1000:]
    name, bracket, rest = _TRAILING_COMMENT.sub("", header).rpartition("<")
    found = ADDRESS.search(rest)
    return Mailbox(
        name.strip(' "') if bracket else header.partition("(")[2], found[0].lower() if found else ""
    )


@cache
def public_suffixes() -> PublicSuffixList:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_encoded_idn=False)


@lru_cache(maxsize=4096)
def registered_domain(host: str) -> str:
    """`example.co.jp` for `mail.example.co.jp`."""
    if host.count(".") < 2 or host[-1].isdigit():
        return host
    return public_suffixes().privatesuffix(host) or host


def named_domain(text: str) -> str:
    """The registered domain of the first host that a display name or a link's text spells out."""
    found = _HOST_IN_TEXT.search(text.lower()) if "." in text else None
    if found and public_suffixes().publicsuffix(found[0], accept_unknown=False):
        return registered_domain(found[0])
    return ""
