"""The milter door, for Postfix and Sendmail.

It changes nothing but our own headers and, when asked, the subject. Mail that the site itself sends
is left alone. On any fault the connection closes, and the MTA's default action applies.
"""

import asyncio
import ipaddress
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack

from mailfilter.assessment import Assessment
from mailfilter.counters import Outcome
from mailfilter.doors import milter_wire as wire
from mailfilter.doors.desk import REJECTION, Desk
from mailfilter.doors.log import log
from mailfilter.doors.milter_wire import Client, Command, Option
from mailfilter.doors.spool import Spool
from mailfilter.doors.streams import HUNG_UP, send
from mailfilter.engine.headers import render, subject_tag
from mailfilter.message.stamp import is_ours, tag_subject
from mailfilter.text.display import printable

# The MTA is silent while its client uploads a message, which may take long. This is libmilter's wait.
_IDLE_SECONDS = 7210
_TOO_LARGE = "552 5.3.4 This message is larger than the filter's limit"
_UNSAFE_IN_TRACE = re.compile(rb"[^!-~]|[()<>\\\";@]")


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, desk: Desk) -> None:
    session = _Session(desk)
    try:
        while session.in_message or not desk.draining:
            async with asyncio.timeout(_IDLE_SECONDS):
                length = wire.read_length(await reader.readexactly(wire.LENGTH.size))
                command, data = wire.read_command(await reader.readexactly(length))
            if command is Command.QUIT:
                return
            if reply := await session.answer(command, data):
                await send(writer, reply)
    except wire.Malformed as fault:
        log(f"milter: {fault}")
    except HUNG_UP:
        pass
    except OSError as error:
        log(f"milter: cannot keep the message in {desk.config.state}: {error.strerror}")
    finally:
        session.end_message()


class _Transaction:
    """One inbound message, put together again from the MTA's packets."""

    def __init__(self, sender: str, origin: bytes, spool: Spool, limit: int) -> None:
        self.sender = sender
        self.recipients: list[str] = []
        self.spool = spool
        self.too_large = False
        self.subject: bytes | None = None
        self.copies_of_ours: Counter[bytes] = Counter()
        self._origin, self._limit = origin, limit

    def add_header(self, name: bytes, value: bytes) -> None:
        self.add(name + b":" + re.sub(rb"\r?\n", b"\r\n", value) + b"\r\n")
        if self.too_large:
            return
        if is_ours(name.decode("latin-1")):
            self.copies_of_ours[name.lower()] += 1
        elif self.subject is None and name.lower() == b"subject":
            self.subject = value

    def add(self, data: bytes) -> None:
        if not self.spool:
            data = self._trace_header() + data
        self.too_large |= len(self.spool) + len(data) > self._limit
        if not self.too_large:
            self.spool.write(data)

    def _trace_header(self) -> bytes:
        """The MTA's own Received header, which the other doors see and a milter is not shown."""
        sole = f" for <{printable(self.recipients[0])}>" if len(self.recipients) == 1 else ""
        return b"Received: from %s by milter%s;\r\n" % (self._origin, sole.encode())


class _Session:
    """One connection, which may carry many messages from many of the MTA's clients."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._options = Option(0)
        self._client = Client()
        self._helo = b""
        self._macros: dict[bytes, bytes] = {}
        self._message: _Transaction | None = None
        self._held = ExitStack()  # for as long as the message lasts

    @property
    def in_message(self) -> bool:
        return self._message is not None

    async def answer(self, command: Command, data: bytes) -> bytes:
        match command:
            case Command.NEGOTIATE:
                self._options, reply = wire.negotiate(data)
                return reply
            case Command.MACROS:
                self._note_macros(data)
            case Command.MAIL:
                return self._begin_message(_address(data))
            case Command.END_OF_MESSAGE:
                reply = await self._judge(self._message, data) if self._message else wire.ACCEPT
                self.end_message()
                return reply
            case Command.ABORT:
                self.end_message()
            case Command.NEXT_CLIENT:
                self.end_message()
                self._macros, self._client = {}, Client()
            case _:
                self._note(command, data)
                return b"" if wire.SILENCED_BY[command] in self._options else wire.CONTINUE
        return b""

    def end_message(self) -> None:
        self._held.close()
        self._message = None

    def _note_macros(self, data: bytes) -> None:
        if data.startswith(Command.MAIL.value):  # the others were about the previous message
            self._macros = {b"daemon_name": self._macros.get(b"daemon_name", b"")}
        sent = wire.read_macros(data)
        self._macros |= {name: sent[name] for name in (b"i", b"auth_authen", b"daemon_name") if name in sent}

    def _note(self, command: Command, data: bytes) -> None:
        message = self._message
        match command:
            case Command.CONNECT:
                self._client, self._helo = wire.read_client(data), b""
            case Command.HELO:
                self._helo = wire.read_strings(data)[0]
            case Command.RECIPIENT if message:
                self._add_recipient(message, _address(data))
            case Command.HEADER if message:
                name, value, *_ = wire.read_strings(data, at_least=2)
                message.add_header(name, value if Option.LEADING_SPACE in self._options else b" " + value)
            case Command.END_OF_HEADERS if message:
                message.add(b"\r\n")
            case Command.BODY if message:
                message.add(data)

    def _begin_message(self, sender: str) -> bytes:
        self.end_message()
        if self._is_from_site():
            return wire.ACCEPT
        self._held.enter_context(self._desk.busy())
        spool = self._held.enter_context(Spool(self._desk.config.state))
        origin = _origin(self._client, self._helo)
        self._message = _Transaction(sender, origin, spool, self._desk.config.serve.max_message_bytes)
        return wire.CONTINUE

    def _add_recipient(self, message: _Transaction, address: str) -> None:
        # The MTA limits recipients. Past our own limit, the message is simply nobody's in particular.
        if len(message.recipients) < self._desk.config.serve.max_recipients:
            message.recipients.append(address)
        else:
            message.recipients[-1] = ""

    def _is_from_site(self) -> bool:
        # ORIGINATING is the name that Postfix's stock master.cf gives its submission services.
        if self._macros.get(b"auth_authen") or self._macros.get(b"daemon_name") == b"ORIGINATING":
            return True
        try:
            address = ipaddress.ip_address(self._client.address.decode("latin-1"))
        except ValueError:
            return self._client.family == b"L"
        own_hosts = self._desk.config.doors.milter_own_hosts
        return any(address in ipaddress.ip_network(hosts, strict=False) for hosts in own_hosts)

    async def _judge(self, message: _Transaction, last_chunk: bytes) -> bytes:
        message.add(last_chunk)
        if message.too_large:
            log(f"milter: refused a message from <{message.sender}>: over serve.max_message_bytes")
            return wire.refuse(_TOO_LARGE)
        assessment = await self._desk.assess(message.spool, message.recipients, message.sender)
        outcome: Outcome = "rejected" if self._desk.rejects(assessment) else "scanned"
        self._desk.record(
            assessment,
            message.recipients,
            "milter",
            outcome,
            sender=message.sender,
            queue_id=self._macros.get(b"i", b"").decode(errors="replace"),
            size=len(message.spool),
        )
        if outcome == "rejected":
            return wire.refuse(REJECTION)
        return b"".join(self._changes(message, assessment)) + wire.CONTINUE

    def _changes(self, message: _Transaction, assessment: Assessment) -> Iterator[bytes]:
        # Last copy first, since a deletion may renumber those after it.
        for name, copies in message.copies_of_ours.items():
            yield from (wire.change_header(name, number, b"") for number in range(copies, 0, -1))

        space = b" " if Option.LEADING_SPACE in self._options else b""
        headers = render(assessment, self._desk.config)
        if tag := subject_tag(assessment, self._desk.config):
            if message.subject is None:
                headers.append(("Subject", tag))
            else:
                yield wire.change_header(b"Subject", 1, space + tag_subject(message.subject.lstrip(), tag))
        for field, value in reversed(headers):
            yield wire.insert_header(field.encode(), space + value.encode())


def _address(data: bytes) -> str:
    return wire.read_strings(data)[0].decode(errors="replace").removeprefix("<").removesuffix(">")


def _origin(client: Client, helo: bytes) -> bytes:
    """The client, as Postfix describes it in a Received header."""
    name = b"unknown" if client.name.startswith(b"[") else client.name
    address = b"IPv6:" + client.address if client.family == b"6" else client.address
    fields = (_UNSAFE_IN_TRACE.sub(b"?", field[:255]) for field in (helo or name, name, address))
    return b"%s (%s [%s])" % tuple(fields)
