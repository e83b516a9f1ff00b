"""A worker: one event loop that serves every mail door until SIGTERM, and then drains."""

import asyncio
import logging
import signal
import socket
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial
from importlib import import_module

import uvloop

from mailfilter.doors.desk import Desk
from mailfilter.doors.log import log, log_refusal
from mailfilter.doors.smtp.door import RelayDoor
from mailfilter.doors.smtp.route import Route
from mailfilter.service.listeners import BACKLOG, Doors

Serve = Callable[[asyncio.StreamReader, asyncio.StreamWriter, Desk], Awaitable[None]]

MAIL_DOORS = ("smtp", "milter", "spamd", "control")
_GRACE_SECONDS = 1  # for a client that has only just connected to begin its message
_POLL_SECONDS = 0.02


def work(desk: Desk, route: Route, doors: Doors) -> None:
    with closing(desk):
        uvloop.run(_serve(desk, route, doors))


async def _serve(desk: Desk, route: Route, doors: Doors) -> None:
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    relay = RelayDoor(desk, route)
    servers = [await _open(door, listener, desk, relay) for door in doors for listener in doors[door]]
    await stop.wait()

    for server in servers:
        server.close()
    await asyncio.sleep(_POLL_SECONDS)  # the connections accepted last have yet to be counted
    await _until(lambda: not desk.connections, _GRACE_SECONDS)
    desk.draining = True
    await _until(lambda: not desk.in_hand, desk.config.serve.drain_seconds)
    if desk.in_hand:
        log(f"stopped waiting for {desk.in_hand} unfinished messages; their clients will try again")
    relay.close()
    await asyncio.sleep(_POLL_SECONDS)  # lets the last replies out


async def _open(door: str, listener: socket.socket, desk: Desk, relay: RelayDoor) -> asyncio.AbstractServer:
    # `create_server` takes a Unix socket as well, and unlike its sibling never removes the file.
    if door == "smtp":
        return await asyncio.get_running_loop().create_server(relay.session, sock=listener, backlog=BACKLOG)
    serve: Serve = import_module(f"mailfilter.doors.{door}").serve  # a closed door's code is never loaded
    return await asyncio.start_server(partial(_attend, door, serve, desk), sock=listener, backlog=BACKLOG)


async def _attend(
    door: str, serve: Serve, desk: Desk, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    with closing(writer):
        peer = writer.get_extra_info("peername")
        welcome = desk.admits(peer)  # always, on a Unix socket
        if not desk.enter(welcome):
            log_refusal(peer, "too many connections" if welcome else "access denied", {"door": door})
            return
        try:
            with suppress(ConnectionError, asyncio.CancelledError):  # the client has gone, or we are going
                await serve(reader, writer, desk)
        except Exception:
            logging.getLogger(__name__).exception("internal error at the %s door", door)
        finally:
            desk.leave()


async def _until(condition: Callable[[], bool], seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not condition():
                await asyncio.sleep(_POLL_SECONDS)
