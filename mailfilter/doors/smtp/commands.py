"""The arguments of MAIL, RCPT and XFORWARD.

Addresses and parameters are kept as the client wrote them, for the next hop to judge. Nothing that
could end or add a command line gets through.
"""

import re

from msgspec import Struct

from mailfilter.doors.smtp.reply import Refusal

XFORWARD_ATTRIBUTES = ("NAME", "ADDR", "PORT", "PROTO", "HELO", "IDENT", "SOURCE")

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
# Postfix's before-queue proxy repeats its client's command, so allow what Postfix allows:
# a space after the colon, and no angle brackets.
_PATH = re.compile(
    rf'\s*(?:<(?:@[^:<>"\s]*:)?(?P<enclosed>(?:{_QUOTED}|[^"<>])*+)>|(?P<bare>(?:{_QUOTED}|[^"<>\s])++))'
    r"(?P<parameters>(?: .*)?)",
    re.ASCII,
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_PARAMETER = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]*(?:=.+)?")
_QUOTING = re.compile(r'\\(.)|"')
_XTEXT_ESCAPE = re.compile(r"\+([0-9A-F]{2})")


class Party(Struct, frozen=True):
    """A sender or a recipient."""

    address: str  # without angle brackets or source route; "" is the null sender
    parameters: dict[str, str]  # by upper-case keyword; "" where there is no value

    @property
    def mailbox(self) -> str:
        """The address without its quoting: "ann"@example.org is ann@example.org."""
        return _QUOTING.sub(r"\1", self.address) if '"' in self.address else self.address

    def __str__(self) -> str:
        if not self.parameters:
            return f"<{self.address}>"
        words = [f"{keyword}={value}" if value else keyword for keyword, value in self.parameters.items()]
        return " ".join([f"<{self.address}>", *words])


def parse_party(text: str, keyword: str) -> Party:
    """What follows MAIL (keyword "FROM:") or RCPT ("TO:")."""
    match = _PATH.fullmatch(text, len(keyword))
    if not match or text[: len(keyword)].upper() != keyword or _CONTROL.search(text):
        raise Refusal(f"501 5.5.4 Syntax: {keyword}<address> [parameters]")
    return Party(match["bare"] or match["enclosed"], _parameters(match["parameters"]))


def parse_xforward(argument: str) -> dict[str, str]:
    """Attributes by name. Values stay in xtext, ready to be replayed."""
    attributes = _parameters(argument)
    if not attributes or _CONTROL.search(argument) or not all(attributes.values()):
        raise Refusal("501 5.5.4 Syntax: XFORWARD attribute=value ...")
    return {name: value for name, value in attributes.items() if name in XFORWARD_ATTRIBUTES}


def queue_id_of(attributes: dict[str, str]) -> str:
    ident = attributes.get("IDENT", "[UNAVAILABLE]")
    if ident.upper() == "[UNAVAILABLE]":
        return ""
    return _XTEXT_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), ident)


def _parameters(text: str) -> dict[str, str]:
    parameters = {}
    for word in filter(None, text.split(" ")):
        if not _PARAMETER.fullmatch(word):
            raise Refusal("501 5.5.4 Syntax: parameters are KEYWORD or KEYWORD=value")
        keyword, _, value = word.partition("=")
        parameters[keyword.upper()] = value
    return parameters
