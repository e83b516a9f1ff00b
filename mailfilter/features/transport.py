"""The hosts that passed a message on, and the habits of the program that wrote it.

Only the headers named here are read, so nothing that delivery or another filter adds is a feature.
"""

import re
from itertools import islice

from mailfilter.features.groups import Group
from mailfilter.features.hashing import Field, Passage
from mailfilter.message.message import Message

CLIENT = Field("client", Group.ROUTE)
RECEIVED = Field("received", Group.ROUTE, pairs=Group.ROUTE)
RECEIVED_FOR = Field("received-for", Group.RECIPIENT)
HEADER_ORDER = Field("headers", Group.MAILER, pairs=Group.MAILER)
MAILER = Field("mailer", Group.MAILER, pairs=Group.MAILER)
SHAPE = Field("shape", Group.MAILER, pairs=Group.MAILER)
PARTS = Field("parts", Group.MAILER, pairs=Group.MAILER)

_MAILER_HEADERS = (
    *("x-mailer", "user-agent", "x-mimeole", "mime-version", "content-transfer-encoding", "content-language"),
    *("x-priority", "x-msmail-priority", "importance", "precedence", "auto-submitted", "organization"),
)
_SENDERS_HEADERS = frozenset(
    (
        *_MAILER_HEADERS,
        *("from", "to", "cc", "reply-to", "sender", "subject", "date", "message-id", "in-reply-to"),
        *("references", "content-type", "content-disposition", "dkim-signature", "errors-to", "thread-index"),
        *("list-id", "list-post", "list-unsubscribe", "list-unsubscribe-post", "feedback-id"),
    )
)
_EARLIER_HOPS = 4

_CLIENT = re.compile(r"from ([^\s()]+)([^;]{0,300}?)[\[( ](\d+\.\d+\.\d+\.\d+|ipv6:[\da-f:]+)[\])]")
_FOR = re.compile(r"for <?([^\s<>@]+@[\w.-]+)")
_PRIVATE = re.compile(r"10\.|127\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|ipv6:(?:::1|f[cde])")

_SPACED = bytes.maketrans(b'()[]<>;,="', b" " * 10)
_DOTS_SPACED = bytes.maketrans(b'()[]<>;,=".@', b" " * 12)
_SHAPES = bytes.maketrans(
    bytes([*range(ord("0"), ord("9") + 1), *range(ord("a"), ord("z") + 1), *range(ord("A"), ord("Z") + 1)]),
    b"0" * 10 + b"a" * 26 + b"A" * 26,
)


def route_passages(message: Message) -> list[Passage]:
    """The route starts at the topmost hop from a public address: those above it are the site's own."""
    hops = (hop[:400].lower().partition(";")[0] for hop in message.headers.get("received", ()))
    for hop in hops:
        client = _CLIENT.match(hop)
        if client and not _PRIVATE.match(client[3]) and " with lmtp" not in hop:
            helo, name, address = client.groups()
            networks = f"{address} {address.rpartition('.')[0]} {address.rsplit('.', 2)[0]}"
            earlier = " ".join(islice(hops, _EARLIER_HOPS))
            return [
                (CLIENT, networks.encode()),
                (CLIENT, f"{helo} {name}".encode().translate(_DOTS_SPACED)),
                (RECEIVED, earlier.encode().translate(_DOTS_SPACED)),
                (RECEIVED_FOR, " ".join(_FOR.findall(f"{hop} {earlier}")).encode()),
            ]
    return []


def mailer_passages(message: Message) -> list[Passage]:
    headers = message.headers
    order = [name for name in headers if name in _SENDERS_HEADERS]
    habits = [headers[name][0][:100] for name in _MAILER_HEADERS if headers.get(name)]
    content_type, _, boundary = message.header("content-type")[:200].partition("boundary=")
    identifier = message.header("message-id")[:100].partition("@")[0]
    date = message.header("date")[:50]
    habits += content_type, date.rpartition(":")[2][2:]  # the time zone
    return [
        (HEADER_ORDER, " ".join(order).encode()),
        (MAILER, " ".join(habits).encode().translate(_SPACED)),
        (SHAPE, f"{identifier} {boundary} {date}".encode().translate(_SHAPES)),
        (PARTS, " ".join(message.part_types).encode()),
    ]
