"""The service's listening sockets. They outlive workers and reloads, so no connection is turned away."""

import errno
import os
import socket
from contextlib import ExitStack
from pathlib import Path

from mailfilter.config.addresses import Address, show_address
from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.service.exposure import DOOR_KEYS, check_addresses, check_exposure
from mailfilter.service.systemd import activated_sockets

Doors = dict[str, list[socket.socket]]  # by door: smtp, milter, spamd, control, web

BACKLOG = 1024
# As open as a loopback port. The folder that it is in decides who can reach it.
_UNIX_MODE = 0o666


class Listeners:
    def __init__(self, config: Config) -> None:
        self.doors: Doors = {}
        self.activated: Doors = {}  # systemd's, which take the place of a door's configured address
        self._bound: dict[Address, socket.socket] = {}
        for name, listener in activated_sockets():
            door = name if name in DOOR_KEYS else check_addresses(config).get(_address_of(listener), "smtp")
            self.activated.setdefault(door, []).append(listener)

    def update(self, config: Config) -> None:
        """Listen as this config says. On a Failure nothing has changed."""
        for door, listeners in self.activated.items():
            for listener in listeners:
                check_exposure(door, _address_of(listener), config)
        wanted = {
            address: door for address, door in check_addresses(config).items() if door not in self.activated
        }
        if not (wanted or self.activated):
            raise Failure("there is nothing to listen on; set serve.listen", os.EX_CONFIG)

        with ExitStack() as undo:
            new = {
                address: _listen(wanted[address], address, undo) for address in wanted.keys() - self._bound
            }
            undo.pop_all()
        for address in self._bound.keys() - wanted:
            _release(self._bound.pop(address))
        self._bound |= new

        self.doors = dict(self.activated)
        for address, door in wanted.items():
            self.doors.setdefault(door, []).append(self._bound[address])

    def close(self) -> None:
        for listener in self._bound.values():
            _release(listener)
        self.keep_only(())

    def keep_only(self, doors: tuple[str, ...]) -> Doors:
        """In a child: close the other doors' sockets, which it must not hold open."""
        for door in self.doors.keys() - doors:
            for listener in self.doors.pop(door):
                listener.close()
        return self.doors

    def __str__(self) -> str:
        return ", ".join(
            f"{door} on {show_address(_address_of(listener))}"
            for door, listeners in self.doors.items()
            for listener in listeners
        )


def _address_of(listener: socket.socket) -> Address:
    name = listener.getsockname()
    return (name[0], name[1]) if isinstance(name, tuple) else os.fsdecode(name)


def _listen(door: str, address: Address, undo: ExitStack) -> socket.socket:
    try:
        listener = _bind_unix(address) if isinstance(address, str) else _bind_tcp(address)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise Failure(
            f"cannot listen on {show_address(address)}: {cause}; change {DOOR_KEYS[door]}", os.EX_UNAVAILABLE
        ) from None
    undo.callback(_release, listener)
    return listener


def _bind_tcp(address: tuple[str, int]) -> socket.socket:
    family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
    return socket.create_server(address, family=family, backlog=BACKLOG)


def _bind_unix(path: str) -> socket.socket:
    with socket.socket(socket.AF_UNIX) as probe:
        if Path(path).is_socket() and probe.connect_ex(path) == errno.ECONNREFUSED:
            Path(path).unlink()  # left by a service that was killed
    listener = socket.create_server(path, family=socket.AF_UNIX, backlog=BACKLOG)
    Path(path).chmod(_UNIX_MODE)
    return listener


def _release(listener: socket.socket) -> None:
    if isinstance(address := _address_of(listener), str):
        Path(address).unlink(missing_ok=True)
    listener.close()
