"""The service's listening sockets. They outlive workers and reloads, so no connection is turned away.

A door that takes mail never listens beyond this machine unless the config says who may use it.
"""

import errno
import ipaddress
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from mailfilter.config.addresses import Address, parse_address, show_address
from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.service.systemd import activated_sockets

Doors = dict[str, list[socket.socket]]  # by door: smtp, milter, spamd, control, web

BACKLOG = 1024
_KEYS = {
    "smtp": "serve.listen",
    "milter": "serve.milter",
    "spamd": "serve.spamd",
    "web": "serve.web",
    "control": "doors.control",
}
# As open as a loopback port. The folder that it is in decides who can reach it.
_UNIX_MODE = 0o666


class Listeners:
    def __init__(self, config: Config) -> None:
        self._activated: Doors = {}
        self._bound: dict[Address, list[socket.socket]] = {}
        self.doors: Doors = {}
        configured = {address: door for door, address in _addresses(config)}
        for name, listener in activated_sockets():
            door = name if name in _KEYS else configured.get(_address_of(listener), "smtp")
            self._activated.setdefault(door, []).append(listener)

    def is_activated(self, door: str) -> bool:
        return door in self._activated

    def update(self, config: Config) -> None:
        """Listen as this config says. On a Failure nothing has changed."""
        doors = dict(self._activated)
        bound: dict[Address, list[socket.socket]] = {}
        with ExitStack() as undo:
            for door, address in _addresses(config):
                if door in doors:
                    continue
                if address in bound:
                    raise Failure(f"{_KEYS[door]} is another door's address too; change it", os.EX_CONFIG)
                doors[door] = bound[address] = self._bound.get(address) or _listen(
                    door, address, config, undo
                )
            if not doors:
                raise Failure("there is nothing to listen on; set serve.listen", os.EX_CONFIG)
            for door, listeners in doors.items():  # systemd's sockets, and those of an earlier config
                for listener in listeners:
                    _check_exposure(door, _address_of(listener), config)
            undo.pop_all()
        for address in self._bound.keys() - bound.keys():
            for listener in self._bound[address]:
                _release(listener)
        self.doors, self._bound = doors, bound

    def close(self) -> None:
        for listeners in self._bound.values():
            for listener in listeners:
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


def _addresses(config: Config) -> Iterator[tuple[str, Address]]:
    serve = config.serve
    texts = {"smtp": serve.listen, "milter": serve.milter, "spamd": serve.spamd, "web": serve.web}
    yield from ((door, parse_address(text)) for door, text in texts.items() if text)
    if config.doors.control:
        yield "control", str(config.doors.control)


def _address_of(listener: socket.socket) -> Address:
    name = listener.getsockname()
    return (name[0], name[1]) if isinstance(name, tuple) else os.fsdecode(name)


def _listen(door: str, address: Address, config: Config, undo: ExitStack) -> list[socket.socket]:
    listeners = []
    try:
        for listener in _bind_unix(address) if isinstance(address, str) else _bind_tcp(door, address, config):
            undo.callback(_release, listener)
            listeners.append(listener)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise Failure(
            f"cannot listen on {show_address(address)}: {cause}; change {_KEYS[door]}", os.EX_UNAVAILABLE
        ) from None
    return listeners


def _bind_tcp(door: str, address: tuple[str, int], config: Config) -> Iterator[socket.socket]:
    found = {(family, name) for family, *_, name in socket.getaddrinfo(*address, type=socket.SOCK_STREAM)}
    for family, name in sorted(found):
        _check_exposure(door, (str(name[0]), address[1]), config)
        try:
            yield socket.create_server(name, family=family, backlog=BACKLOG)
        except OSError as error:
            # "localhost" is ::1 too, even where IPv6 is switched off.
            spare = family == socket.AF_INET6 and any(other == socket.AF_INET for other, _ in found)
            if not (spare and error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT)):
                raise


def _bind_unix(path: str) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX) as probe:
        if Path(path).is_socket() and probe.connect_ex(path) == errno.ECONNREFUSED:
            Path(path).unlink()  # left by a service that was killed
    yield socket.create_server(path, family=socket.AF_UNIX, backlog=BACKLOG)
    Path(path).chmod(_UNIX_MODE)


def _release(listener: socket.socket) -> None:
    if isinstance(address := _address_of(listener), str):
        Path(address).unlink(missing_ok=True)
    listener.close()


def _check_exposure(door: str, address: Address, config: Config) -> None:
    """`address` is numeric. The web pages ask for a token, so they may listen anywhere."""
    if door == "web" or isinstance(address, str) or ipaddress.ip_address(address[0]).is_loopback:
        return
    if not (config.serve.trusted_networks or (door == "smtp" and config.serve.local_domains)):
        mend = "serve.trusted_networks" + (" or serve.local_domains" if door == "smtp" else "")
        raise Failure(
            f"{_KEYS[door]}: {show_address(address)} is beyond loopback, and the config does not say "
            f"who may use it; set {mend}",
            os.EX_CONFIG,
        )
