"""Delivery to an SMTP or LMTP server, live: its answer to each command is ours.

A failed connection is a 451. Only MAIL is ever tried again, so no message can go twice.
"""

from contextlib import suppress

from mailfilter.doors.smtp.client import Client
from mailfilter.doors.smtp.commands import Party
from mailfilter.doors.smtp.data import encode_data
from mailfilter.doors.smtp.hop import Content, FolderOf
from mailfilter.doors.smtp.pool import Pool
from mailfilter.doors.smtp.reply import Refusal, code_of

# The extension that a server must offer before it is sent each parameter, or it would bounce the mail.
# Parameters that are not here go through, for it to judge.
_EXTENSIONS = {
    "SIZE": "SIZE",
    "BODY": "8BITMIME",
    "SMTPUTF8": "SMTPUTF8",
    "AUTH": "AUTH",
    "RET": "DSN",
    "ENVID": "DSN",
    "NOTIFY": "DSN",
    "ORCPT": "DSN",
}
_MAX_COMMAND = 510  # RFC 5321 section 4.5.3.1.4, less the line end


class ServerHop:
    def __init__(self, pool: Pool, lmtp: bool) -> None:
        self._pool = pool
        self.replies_per_recipient = lmtp
        self.honours_dsn = not lmtp  # Dovecot sends no notices, so our client has to

    def delivery(self) -> "ServerDelivery":
        return ServerDelivery(self._pool, self.replies_per_recipient)

    def close(self) -> None:
        self._pool.close()


class ServerDelivery:
    def __init__(self, pool: Pool, lmtp: bool) -> None:
        self._pool, self._lmtp = pool, lmtp
        self._client: Client | None = None
        self._recipients = 0
        self._in_data = False

    async def start(self, sender: Party, forwarded: dict[str, str]) -> str:
        if kept := self._pool.take():
            with suppress(OSError):
                return await self._mail(kept, sender, forwarded)
            kept.abort()
        try:
            return await self._mail(await self._pool.open(), sender, forwarded)
        except OSError as error:
            raise Refusal(_failure(error)) from None

    async def add(self, recipient: Party) -> str:
        assert self._client is not None
        try:
            reply = _expect(2, await self._client.ask(f"RCPT TO:{_for(self._client, recipient)}"))
        except OSError as error:
            self._client.abort()
            raise Refusal(_failure(error)) from None
        self._recipients += 1
        return reply

    async def send(self, content: Content, folder_of: FolderOf) -> list[str]:
        client = self._client
        assert client is not None
        replies: list[str] = []
        try:
            self._in_data = True
            _expect(3, await client.ask("DATA"))
            await client.write(encode_data(content()))
            for _ in range(self._recipients if self._lmtp else 1):
                replies.append(_final(await client.reply()))
        except OSError as error:
            return replies + [_failure(error)] * (self._recipients - len(replies))
        self._in_data = False
        # Servers count refusals against a connection, so only one that went well is used again.
        if all(reply.startswith("2") for reply in replies):
            self._client = None
            self._pool.keep(client)
        return replies if self._lmtp else replies * self._recipients

    def close(self) -> None:
        if self._client and self._in_data:
            self._client.abort()
        elif self._client:
            self._client.quit()

    async def _mail(self, client: Client, sender: Party, forwarded: dict[str, str]) -> str:
        self._client = client
        reply = await client.ask_after(_xforward(client, forwarded), f"MAIL FROM:{_for(client, sender)}")
        return _expect(2, reply)


def _for(client: Client, party: Party) -> Party:
    """The party with the parameters that this server can take."""
    if not party.parameters:
        return party
    offered = {
        keyword: value
        for keyword, value in party.parameters.items()
        if keyword not in _EXTENSIONS or _EXTENSIONS[keyword] in client.extensions
    }
    return Party(party.address, offered)


def _xforward(client: Client, forwarded: dict[str, str]) -> list[str]:
    commands: list[str] = []
    for name, value in forwarded.items():
        if name not in client.extensions.get("XFORWARD", ()):
            continue
        word = f" {name}={value}"
        if not commands or len(commands[-1]) + len(word) > _MAX_COMMAND:
            commands.append("XFORWARD")
        commands[-1] += word
    return commands


def _expect(digit: int, reply: str) -> str:
    """The reply, if its code starts with this digit."""
    code = code_of(reply)
    if code // 100 == digit:
        return reply
    if code < 400 or code == 421:  # a 421 ends its connection, not our client's
        raise ConnectionError(f"it answered {reply}")
    raise Refusal(reply)


def _final(reply: str) -> str:
    try:
        return _expect(2, reply)
    except Refusal:
        return reply


def _failure(error: OSError) -> str:
    cause = " ".join((error.strerror or str(error) or "it did not answer in time").split())
    return f"451 4.4.1 The next hop failed: {cause[:400]}"
