"""The control socket: `learn`, `forget` and `filter` for accounts that cannot open the state.

Anyone on the machine may connect. The kernel says who it is, and no message is read before that
account's rights are checked.
"""

import asyncio
import os
import socket
import struct
from contextlib import suppress

import msgspec

from mailfilter.doors.control_rights import owner_to_filter_for, owner_to_teach
from mailfilter.doors.control_wire import VERSION, Reply, Request, line
from mailfilter.doors.desk import Desk
from mailfilter.doors.log import log_fields
from mailfilter.doors.streams import HUNG_UP, read_chunks, send, spool_in
from mailfilter.engine.headers import render, subject_tag
from mailfilter.errors import Failure
from mailfilter.learning.direct import forget_messages, teach_messages

_CREDENTIALS = struct.Struct("iII")  # struct ucred: pid, uid, gid


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, desk: Desk) -> None:
    uid = _caller(writer)
    with suppress(*HUNG_UP):
        async with asyncio.timeout(desk.config.serve.idle_seconds):
            first_line = await reader.readuntil(b"\n")
            try:
                request = _read_request(first_line, desk.config.serve.max_message_bytes)
                rights = owner_to_filter_for if request.action == "filter" else owner_to_teach
                owner = rights(desk.config, uid, request.user)
                await send(writer, line(Reply()))
                with desk.busy():
                    act = _filter if request.action == "filter" else _teach
                    reply = await act(request, owner, reader, desk)
            except Failure as failure:
                log_fields({"door": "control", "uid": str(uid), "refused": str(failure)})
                reply = Reply(failure.status, str(failure))
            await send(writer, line(reply))


def _caller(writer: asyncio.StreamWriter) -> int:
    connection = writer.get_extra_info("socket")
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    uid: int = _CREDENTIALS.unpack(credentials)[1]
    return uid


def _read_request(data: bytes, limit: int) -> Request:
    try:
        request = msgspec.json.decode(data, type=Request)
    except (msgspec.DecodeError, UnicodeError):
        request = None
    if request is None or request.version != VERSION or _lacks_label(request):
        raise Failure("serve does not know this request; restart it after an upgrade", os.EX_PROTOCOL)
    if sum(request.sizes) > limit:
        raise Failure(f"the message is larger than serve.max_message_bytes ({limit})", os.EX_DATAERR)
    return request


def _lacks_label(request: Request) -> bool:
    return request.action == "learn" and request.spam is None and request.folder is None


async def _filter(request: Request, owner: str, reader: asyncio.StreamReader, desk: Desk) -> Reply:
    with spool_in(desk.config.state) as message:
        async for chunk in read_chunks(reader, sum(request.sizes)):
            message.write(chunk)
        assessment = await desk.assess(message, [owner])
        desk.record(assessment, [owner], "pipe", "scanned", size=len(message))
    return Reply(headers=render(assessment, desk.config), subject_tag=subject_tag(assessment, desk.config))


async def _teach(request: Request, owner: str, reader: asyncio.StreamReader, desk: Desk) -> Reply:
    """Only records the lessons. The service's follower fits and publishes the models."""
    raws = [await reader.readexactly(size) for size in request.sizes]
    if request.action == "forget":
        changes = await asyncio.to_thread(forget_messages, desk.config, owner, raws, publish=False)
    else:
        changes = await asyncio.to_thread(
            teach_messages, desk.config, owner, raws, spam=request.spam, folder=request.folder, publish=False
        )
    log_fields({"door": "control", "action": request.action, "user": owner, "messages": str(len(raws))})
    return Reply(changes=msgspec.structs.asdict(changes))
