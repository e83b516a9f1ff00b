"""How the config and the flags write a socket's address, a next hop and a domain."""

import re
from contextlib import suppress
from typing import NamedTuple

Address = tuple[str, int] | str  # a host and port, or a Unix socket's path

_HOST_AND_PORT = re.compile(r"(?:\[(?P<v6>[0-9a-fA-F:.]+)\]|(?P<host>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?")
_SERVER_URL = re.compile(
    r"(?P<scheme>smtp|lmtp)(?:(?:\+unix:|:(?://)?unix:|:(?=///))(?://(?=/))?(?P<path>.+)|://(?P<server>[^/]+)/?)",
    re.IGNORECASE,
)
_DEFAULT_PORTS = {"smtp": 25, "lmtp": 24}


class HopUrl(NamedTuple):
    scheme: str  # "smtp", "lmtp" or "maildir"
    address: Address  # for a Maildir, its path


def parse_address(text: str, default_port: int | None = None) -> Address:
    if text.startswith("unix:") and (path := text.removeprefix("unix:")):
        return path
    if match := _HOST_AND_PORT.fullmatch(text):
        port = int(match["port"]) if match["port"] else default_port
        if port is not None and port < 65536:
            return match["v6"] or match["host"], port
    raise ValueError("write it as HOST:PORT, [IPv6]:PORT or unix:PATH")


def parse_hop(text: str) -> HopUrl:
    if text.lower().startswith("maildir:") and (path := text[len("maildir:") :]):
        return HopUrl("maildir", path)
    if match := _SERVER_URL.fullmatch(text):
        scheme = match["scheme"].lower()
        return HopUrl(scheme, match["path"] or parse_address(match["server"], _DEFAULT_PORTS[scheme]))
    raise ValueError("write it as smtp://HOST:PORT, lmtp://HOST:PORT, lmtp://unix:PATH or maildir:PATH")


def show_address(address: Address) -> str:
    if isinstance(address, str):
        return f"unix:{address}"
    host, port = address[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def ascii_domain(domain: str) -> str:
    """The one spelling of a domain: lower case, international names as xn--, and no final dot."""
    if not domain.isascii():
        with suppress(UnicodeError):
            domain = domain.encode("idna").decode()
    return domain.lower().removesuffix(".")
