"""SPF, DKIM and DMARC results. Anyone can write the header, so only the trusted server's counts.

Headers are read from the top: one further down may have come with the message (RFC 8601, 5).
"""

import re
from collections.abc import Iterator

from mailfilter.message.message import Message

_COMMENT_OR_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"|\((?:[^()\\]|\\.)*\)')
_RESULT = re.compile(r";\s*(spf|dkim|dmarc)\s*=\s*(\w{1,20})")


def trusted_results(message: Message, authserv_id: str | None) -> dict[str, str]:
    """The topmost result of each method."""
    results: dict[str, str] = {}
    for reported in _trusted_headers(message, authserv_id):
        results = reported | results
    return results


def has_failed(message: Message, authserv_id: str | None) -> bool:
    """Only DMARC vouches for the From address, so only its pass outweighs another method's failure."""
    for reported in _trusted_headers(message, authserv_id):
        if reported.get("dmarc") == "pass":
            return False
        if {"fail", "softfail"} & set(reported.values()):
            return True
    return False


def _trusted_headers(message: Message, authserv_id: str | None) -> Iterator[dict[str, str]]:
    if authserv_id is None:
        return
    for header in message.headers.get("authentication-results", ()):
        plain = _COMMENT_OR_QUOTED.sub("", header[:2000].lower())
        if plain.partition(";")[0].split()[:1] == [authserv_id.lower()]:
            found = _RESULT.findall(plain)
            # Of several signatures, one that verifies is enough.
            yield dict(found) | {
                method: "pass" for method, result in found if (method, result) == ("dkim", "pass")
            }
