"""Telling when mail is going round in circles.

A relay that is its own next hop knows its own greeting. A longer circle shows in the headers: in
Received lines if other servers add them, and in any case in a count that mail gets on coming back.
"""

import re
import secrets

from stringzilla import contains, count

from mailfilter.doors.smtp.reply import Refusal

INSTANCE = secrets.token_hex(6)  # made before the fork, so all of a service's workers share it

_MAX_PASSES = 10  # forwarding can bring a message back a few times with good reason
_MAX_RECEIVED = 100  # RFC 5321 section 6.3
_PASSES = re.compile(rb"\nx-mailfilter-passes: ([0-9]{1,4})")


def count_pass(header: bytes) -> list[tuple[str, str]]:
    """The header that counts this pass, for mail that has been here before. Refuses mail in a loop."""
    lines = b"\n" + header.lower()
    if count(lines, b"\nreceived:") > _MAX_RECEIVED:
        raise Refusal("554 5.4.6 Mail loop: too many Received headers")
    if not contains(lines, b"\nx-mailfilter-score:"):
        return []
    counted = _PASSES.search(lines)
    passes = (int(counted[1]) if counted else 1) + 1
    if passes > _MAX_PASSES:
        raise Refusal("451 4.4.6 Mail loop: the next hop sends this message back; check where it leads")
    return [("X-Mailfilter-Passes", str(passes))]
