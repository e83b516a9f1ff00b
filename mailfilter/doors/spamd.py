"""The spamd door, for spamc, Exim and whatever else talks to SpamAssassin.

As in spamd, a client that may connect may name any user. It may teach only where the config allows.
"""

import asyncio
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain

from mailfilter.assessment import Assessment, log_odds_of
from mailfilter.config.schema import Config
from mailfilter.doors import spamd_wire as wire
from mailfilter.doors.control_rights import named_user
from mailfilter.doors.desk import Desk
from mailfilter.doors.log import log
from mailfilter.doors.spamd_wire import Request
from mailfilter.doors.spool import Spool
from mailfilter.doors.streams import HUNG_UP, read_chunks, send, spool_in
from mailfilter.engine.headers import render, subject_tag
from mailfilter.errors import Failure
from mailfilter.learning.direct import forget_messages, teach_messages
from mailfilter.message.stamp import header_length, stamp
from mailfilter.text.display import printable

_MAX_REQUEST_HEADERS = 30
_MAX_HEADER_BYTES = 2**20

# Exim puts the envelope in front of the message.
_EXIM_SENDER = re.compile(rb"From [^\n]*\nX-Envelope-From: <([^\n]*)>\r?\n")


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, desk: Desk) -> None:
    with suppress(*HUNG_UP):
        async with asyncio.timeout(desk.config.serve.idle_seconds):
            first_line = await reader.readuntil(b"\n")
            try:
                with desk.busy(), spool_in(desk.config.state) as message:
                    for piece in await _answer(wire.read_request_line(first_line), reader, message, desk):
                        await send(writer, piece)
            except Failure as failure:
                log(f"spamd: {failure}")
                await send(writer, wire.refusal(failure.status, printable(str(failure))))
            # Closing over unread input would reset the connection, and the client could lose the reply.
            if not writer.is_closing():
                writer.write_eof()
            async for _ in read_chunks(reader):
                pass


async def _answer(
    request: Request, reader: asyncio.StreamReader, message: Spool, desk: Desk
) -> Iterable[bytes]:
    if request.method == "PING":
        return [wire.PONG]
    if request.method == "SKIP":
        return []
    if request.minor_version > 0:
        await _read_headers(reader, request)
    limit = desk.config.serve.max_message_bytes
    unpacker = wire.Unpacker(request, limit)
    async for chunk in read_chunks(reader, request.length(limit)):
        for piece in unpacker.feed(chunk):
            message.write(piece)
    unpacker.finish()
    if request.method == "TELL":
        return [await _tell(request, message, desk.config)]
    return _result(request, message, await _scan(request, message, desk), desk.config)


async def _read_headers(reader: asyncio.StreamReader, request: Request) -> None:
    for _ in range(_MAX_REQUEST_HEADERS):
        line = await reader.readuntil(b"\n")
        if line.isspace():
            return
        name, value = wire.read_header(line)
        request.headers[name] = value
    raise Failure("too many headers", os.EX_PROTOCOL)


async def _scan(request: Request, message: Spool, desk: Desk) -> Assessment:
    users = [request.headers.get("user", "")]
    envelope = _EXIM_SENDER.match(message[:2000])
    sender = envelope[1].decode(errors="replace") if envelope else None
    assessment = await desk.assess(message, users, sender)
    desk.record(assessment, users, "spamd", "scanned", sender=sender, size=len(message))
    return assessment


def _result(request: Request, message: Spool, assessment: Assessment, config: Config) -> Iterable[bytes]:
    # Exim wants this header first, and in version 1.2, which it speaks, no other.
    headers: dict[str, object] = {"Spam": spam_header(assessment, config)}
    if request.method == "CHECK":
        return [wire.reply(headers)]

    ours = render(assessment, config)
    rest = len(message)  # where the part of the message starts that goes back unread
    if request.method in ("PROCESS", "HEADERS"):
        start = _start_of(message)
        text = stamp(start, ours, subject_tag(assessment, config))
        if request.method == "PROCESS":
            rest = len(start)
        else:
            text = text[: text.find(b"\n", header_length(text)) + 1 or None]  # with the empty line
    elif request.method == "SYMBOLS":
        text = f"MAILFILTER_{assessment.verdict.upper()}".encode()
    elif request.method == "REPORT" or assessment.verdict == "spam":
        text = "".join(f"{name}: {value}\n" for name, value in ours).encode()
    else:
        text = b""

    if request.minor_version > 2 or request.method in ("PROCESS", "HEADERS"):
        headers["Content-length"] = len(text) + len(message) - rest
    return chain([wire.reply(headers) + text], message.chunks(rest))


def spam_header(assessment: Assessment, config: Config) -> str:
    """Clients compare the two numbers themselves, so the score must stay on its verdict's side."""
    threshold = round(log_odds_of(config.spam.threshold), 1)
    if assessment.verdict == "spam":
        return f"True ; {max(assessment.log_odds, threshold):.1f} / {threshold:.1f}"
    return f"False ; {min(assessment.log_odds, threshold - 0.1):.1f} / {threshold:.1f}"


def _start_of(message: Spool) -> bytes:
    """Enough of the message to hold all its headers."""
    start = message[:_MAX_HEADER_BYTES]
    if header_length(start) == len(start) < len(message):
        raise Failure(f"the message's headers are larger than {_MAX_HEADER_BYTES} bytes", os.EX_DATAERR)
    return start


async def _tell(request: Request, message: Spool, config: Config) -> bytes:
    if not config.doors.spamd_tell:
        raise Failure("TELL is off; set doors.spamd_tell to allow it", os.EX_UNAVAILABLE)
    learn, forget = request.names_local("set"), request.names_local("remove")
    label = request.headers.get("message-class", "").lower()
    if learn and (forget or label not in ("spam", "ham")):
        raise Failure("Set needs a Message-class of spam or ham, and no Remove", os.EX_PROTOCOL)
    if not (learn or forget):
        return wire.reply({})

    owner, raws = named_user(config, request.headers.get("user")), [message[:]]
    if learn:
        changes = await asyncio.to_thread(
            teach_messages, config, owner, raws, spam=label == "spam", publish=False
        )
    else:
        changes = await asyncio.to_thread(forget_messages, config, owner, raws, publish=False)
    return wire.reply({} if changes.unchanged else {"DidSet" if learn else "DidRemove": "local"})
