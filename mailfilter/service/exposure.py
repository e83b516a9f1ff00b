"""Where each door is to listen, and whether it may.

A door that takes mail never listens beyond this machine unless the config says who may use it.
"""

import ipaddress
import os
import socket

from mailfilter.config.addresses import Address, parse_address, show_address
from mailfilter.config.schema import Config
from mailfilter.errors import Failure

DOOR_KEYS = {
    "smtp": "serve.listen",
    "milter": "serve.milter",
    "spamd": "serve.spamd",
    "web": "serve.web",
    "control": "doors.control",
}


def check_addresses(config: Config) -> dict[Address, str]:
    """The door at each numeric address or path that the config names. Listens on none of them."""
    serve = config.serve
    control = f"unix:{config.doors.control}" if config.doors.control else None
    texts = (serve.relay_address, serve.milter, serve.spamd, serve.web, control)
    doors: dict[Address, str] = {}
    for door, text in zip(DOOR_KEYS, texts, strict=True):
        for address in _resolve(door, parse_address(text)) if text else ():
            if address in doors:
                keys = f"{DOOR_KEYS[doors[address]]} and {DOOR_KEYS[door]}"
                raise Failure(f"{keys} have the same address; change one", os.EX_CONFIG)
            check_exposure(door, address, config)
            doors[address] = door
    return doors


def check_exposure(door: str, address: Address, config: Config) -> None:
    """`address` is numeric. The web pages ask for a token, so they may listen anywhere."""
    if door == "web" or isinstance(address, str) or ipaddress.ip_address(address[0]).is_loopback:
        return
    if not (config.serve.trusted_networks or (door == "smtp" and config.serve.local_domains)):
        mend = "serve.trusted_networks" + (" or serve.local_domains" if door == "smtp" else "")
        raise Failure(
            f"{DOOR_KEYS[door]}: {show_address(address)} is beyond loopback, and the config does not say "
            f"who may use it; set {mend}",
            os.EX_CONFIG,
        )


def _resolve(door: str, address: Address) -> list[Address]:
    if isinstance(address, str):
        return [address]
    try:
        found = socket.getaddrinfo(*address, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise Failure(f"{DOOR_KEYS[door]}: {address[0]} is not a known host; mend it", os.EX_CONFIG) from None
    hosts = sorted({str(name[0]) for *_, name in found})
    # "localhost" is ::1 too, even where IPv6 is switched off.
    spare = {"::1"} if len(hosts) > 1 and not _has_ipv6() else set()
    return [(host, address[1]) for host in hosts if host not in spare]


def _has_ipv6() -> bool:
    try:
        with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as probe:
            probe.bind(("::1", 0))
    except OSError:
        return False
    return True
