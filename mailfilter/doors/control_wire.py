"""What goes over the control socket. A connection carries one request:

client: a Request, as a line of JSON
server: a Reply, as a line of JSON; the end, if it is a refusal
client: the messages' bytes
server: a Reply with the result
"""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

VERSION = 1
MAX_MESSAGES = 200

Action = Literal["filter", "learn", "forget"]


class Request(msgspec.Struct, frozen=True):
    version: int
    action: Action
    user: str | None  # as the caller typed it; who the caller is, the server asks the kernel
    sizes: Annotated[list[Annotated[int, Meta(ge=0)]], Meta(min_length=1, max_length=MAX_MESSAGES)]
    spam: bool | None = None
    folder: str | None = None


class Reply(msgspec.Struct, frozen=True):
    status: int = 0  # sysexits
    refusal: str = ""
    changes: dict[str, int] = msgspec.field(default_factory=dict)
    headers: Sequence[tuple[str, str]] = ()
    subject_tag: str | None = None


def line(item: Request | Reply) -> bytes:
    return msgspec.json.encode(item) + b"\n"
