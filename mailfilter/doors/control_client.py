"""Reaching `learn`, `forget` and `filter` through a running `serve`, for accounts that do not own the state.

This runs for every delivery and every move, so it imports little.
"""

import os
import pwd
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

import msgspec

from mailfilter.config.schema import Config
from mailfilter.doors.control_wire import MAX_MESSAGES, VERSION, Action, Reply, Request, line
from mailfilter.errors import Failure
from mailfilter.store.ledger import Changes
from mailfilter.store.private import require_access

_BATCH_BYTES = 4 * 2**20
_PATIENCE_SECONDS = 120


class Unreachable(Failure):
    """No service answered, as opposed to one that refused."""


def needed(config: Config) -> bool:
    """Does the state belong to another account? Even root then stays out: its files would be root's."""
    try:
        return config.state.stat().st_uid != os.geteuid()
    except FileNotFoundError:
        return False
    except PermissionError:
        return True


def require_own_state(config: Config) -> None:
    """For what the control socket does not offer."""
    require_access(config.state)
    if needed(config):
        owner = account_name(config.state.stat().st_uid)
        raise Failure(f"{config.state} belongs to {owner}; run this with `sudo -u {owner}`", os.EX_NOPERM)


def account_name(uid: int) -> str:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return f"#{uid}"


def teach(
    config: Config, user: str | None, raws: Iterable[bytes], *, spam: bool | None, folder: str | None
) -> Changes:
    return _change(config, "learn", user, raws, spam, folder)


def forget(config: Config, user: str | None, raws: Iterable[bytes]) -> Changes:
    return _change(config, "forget", user, raws)


def assess(config: Config, user: str | None, raw: bytes) -> Reply:
    """Only the headers come back, so nothing on the way can harm the message."""
    return _ask(config, Request(VERSION, "filter", user, [len(raw)]), [raw])


def _change(
    config: Config,
    action: Action,
    user: str | None,
    raws: Iterable[bytes],
    spam: bool | None = None,
    folder: str | None = None,
) -> Changes:
    changes = Changes()
    for batch in _batches(raws, min(_BATCH_BYTES, config.serve.max_message_bytes)):
        request = Request(VERSION, action, user, [len(raw) for raw in batch], spam, folder)
        changes += Changes(**_ask(config, request, batch).changes)
    return changes


def _batches(raws: Iterable[bytes], limit: int) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for raw in raws:
        if batch and (len(batch) == MAX_MESSAGES or size + len(raw) > limit):
            yield batch
            batch, size = [], 0
        batch.append(raw)
        size += len(raw)
    if batch:
        yield batch


def _ask(config: Config, request: Request, raws: list[bytes]) -> Reply:
    path = config.doors.control
    if path is None:
        raise Failure(
            f"{config.state} belongs to another account; run this as that one, or set doors.control",
            os.EX_NOPERM,
        )
    try:
        with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as replies:
            connection.connect(str(path))
            connection.settimeout(_PATIENCE_SECONDS)
            connection.sendall(line(request))
            _read_reply(replies)
            with suppress(BrokenPipeError):  # the server has stopped reading, and its reply says why
                for raw in raws:
                    connection.sendall(raw)
            return _read_reply(replies)
    except (OSError, msgspec.DecodeError) as error:
        cause = (error.strerror or error) if isinstance(error, OSError) else "no answer"
        raise Unreachable(f"{path}: {cause}; is `mailfilter serve` running?") from None


def _read_reply(replies: BinaryIO) -> Reply:
    reply = msgspec.json.decode(replies.readline(), type=Reply)
    if reply.status:
        raise Failure(reply.refusal, reply.status)
    return reply
