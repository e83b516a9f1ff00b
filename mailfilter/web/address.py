"""Where browsers reach the pages. The service leaves its address in the state folder, for `signin`."""

import os
import socket

from mailfilter.config.addresses import parse_address, show_address
from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.store import private

_FILE = "web.address"
_EVERY_INTERFACE = ("0.0.0.0", "::")


def remember(config: Config, listener: socket.socket) -> None:
    """The socket knows better than the config: it may be systemd's, or have been given a free port."""
    with private.replacing(config.state / _FILE) as file:
        file.write(show_address(listener.getsockname()).encode())


def base_url(config: Config) -> str:
    if config.web.url:
        return config.web.url.rstrip("/")
    remembered = config.state / _FILE
    listening = remembered.read_text() if remembered.exists() else config.serve.web
    if not listening:
        raise Failure(
            "the web pages have no address; start `mailfilter serve --web 127.0.0.1:8025` first", os.EX_CONFIG
        )
    address = parse_address(listening)
    if isinstance(address, str):
        raise Failure("the web pages are on a Unix socket; set web.url to their proxy's URL", os.EX_CONFIG)
    host, port = address
    return f"http://{show_address((machine_name(config) if host in _EVERY_INTERFACE else host, port))}"


def machine_name(config: Config) -> str:
    return config.serve.hostname or socket.gethostname()
