"""What the relay asks of a next hop, be it a server or a Maildir."""

from collections.abc import Callable, Iterator
from typing import Protocol

from mailfilter.doors.smtp.commands import Party

Content = Callable[[], Iterator[bytes]]  # the stamped message, from its start, with CRLF line ends
FolderOf = Callable[[str], str]  # the folder for a recipient's copy


class Delivery(Protocol):
    """One transaction. Each step raises Refusal, or returns the next hop's own positive reply."""

    async def start(self, sender: Party, forwarded: dict[str, str]) -> str: ...

    async def add(self, recipient: Party) -> str: ...

    async def send(self, content: Content, folder_of: FolderOf) -> list[str]:
        """A reply for each added recipient, positive only if that copy is safe."""

    def close(self) -> None:
        """Ends the transaction at any step. What has not been sent whole is not delivered."""


class NextHop(Protocol):
    replies_per_recipient: bool  # may `send` succeed for some recipients and fail for others?
    honours_dsn: bool

    def delivery(self) -> Delivery: ...

    def close(self) -> None: ...
