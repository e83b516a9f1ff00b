"""The two things that systemd and a service tell each other: sd_notify(3) and sd_listen_fds(3)."""

import os
import socket
from itertools import zip_longest

from mailfilter.doors.log import log

_FIRST_DESCRIPTOR = 3


def notify(*assignments: str) -> None:
    if not (address := os.environ.get("NOTIFY_SOCKET")):
        return
    if address.startswith("@"):
        address = "\0" + address[1:]
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto("\n".join(assignments).encode(), address)
    except OSError as error:
        log(f"cannot notify systemd: {error}")


def activated_sockets() -> list[tuple[str, socket.socket]]:
    """The listening sockets that systemd handed over, each with its FileDescriptorName."""
    if os.environ.pop("LISTEN_PID", "") != str(os.getpid()):
        return []
    descriptors = range(_FIRST_DESCRIPTOR, _FIRST_DESCRIPTOR + int(os.environ.pop("LISTEN_FDS", "0")))
    names = os.environ.pop("LISTEN_FDNAMES", "").split(":")[: len(descriptors)]
    sockets = [socket.socket(fileno=descriptor) for descriptor in descriptors]
    for listener in sockets:
        listener.set_inheritable(False)
    return [(name or "", listener) for name, listener in zip_longest(names, sockets)]
