"""SPF, DKIM and DMARC results. Anyone can write the header, so only the trusted server's counts."""

import re

from mailfilter.message.message import Message

_COMMENT_OR_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"|\((?:[^()\\]|\\.)*\)')
_RESULT = re.compile(r";\s*(spf|dkim|dmarc)\s*=\s*(\w{1,20})")


def trusted_results(message: Message, authserv_id: str | None) -> dict[str, str]:
    """Results by method. The topmost wins: one further down may have come with the message (RFC 8601, 5)."""
    results: dict[str, str] = {}
    if authserv_id:
        for header in message.headers.get("authentication-results", ()):
            plain = _COMMENT_OR_QUOTED.sub("", header[:2000].lower())
            if plain.partition(";")[0].split()[:1] == [authserv_id.lower()]:
                found = _RESULT.findall(plain)
                # Of several signatures, one that verifies is enough.
                results = (
                    dict(found) | {method: result for method, result in found if result == "pass"} | results
                )
    return results


def has_failed(results: dict[str, str]) -> bool:
    """Whether the From address is, by these results, not to be believed."""
    if results.get("dmarc") in ("pass", "fail"):
        return results["dmarc"] == "fail"
    outcomes = set(results.values())
    return "pass" not in outcomes and bool(outcomes & {"fail", "softfail"})
