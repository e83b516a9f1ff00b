"""Addresses, hosts and registered domains, as found in headers and links."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Struct
from publicsuffixlist import PSLFILE, PublicSuffixList

ADDRESS = re.compile(r"""(?<![^\s<>,;:"'()])[^\s<>,;:"'()@]{1,100}@[\w.-]{1,200}""")
_TRAILING_COMMENT = re.compile(r"\([^()]*\)\s*$")
_HOST_IN_TEXT = re.compile(r"(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,20}(?![\w@-])")


class Mailbox(Struct, frozen=True):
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


@lru_cache(maxsize=4096)
def registered_domain(host: str) -> str:
    """`example.co.jp` for `mail.example.co.jp`."""
    if host.count(".") < 2 or host[-1].isdigit():
        return host
    return _suffixes_under(host.rstrip(".").rpartition(".")[2]).privatesuffix(host) or host


def named_domain(text: str) -> str:
    """The registered domain of the first host that a display name or a link's text spells out."""
    found = _HOST_IN_TEXT.search(text.lower()) if "." in text else None
    return registered_domain(found[0]) if found and found[0].rpartition(".")[2] in _rules() else ""


@lru_cache(maxsize=2048)
def _suffixes_under(top_level: str) -> PublicSuffixList:
    """Loading the whole list would take a tenth of a one-message command's time."""
    return PublicSuffixList(_rules().get(top_level, []), accept_encoded_idn=False)


@cache
def _rules() -> dict[str, list[str]]:
    """The public suffix list, by top-level domain."""
    rules = defaultdict(list)
    for line in Path(PSLFILE).read_text("utf-8").split("\n"):
        if line and line[0] != "/":
            rules[line.rpartition(".")[2]].append(line)
    return rules
