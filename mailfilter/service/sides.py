"""The processes beside the workers. They do all the service's slow work, so that mail never waits."""

import os
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from mailfilter.config.schema import Config
from mailfilter.counters import Counters
from mailfilter.errors import Failure
from mailfilter.learning.follower import catch_up, follow
from mailfilter.store.history_keeper import keep

_NICENESS = 5


def run_follower(config: Config, on_caught_up: Callable[[], None]) -> None:
    """Keeps the models current and the history tidy."""
    with suppress(Failure):  # following will log it, and mail flows meanwhile
        catch_up(config)
    on_caught_up()
    os.nice(_NICENESS)
    stop = threading.Event()
    # From a thread, since the signal may interrupt `stop.wait` while that holds the event's lock.
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=stop.set).start())
    threading.Thread(target=keep, args=(config, stop), daemon=True).start()
    follow(config, stop)


def run_web(config: Config, sockets: list[socket.socket], counters: Counters) -> None:
    from mailfilter.web.server import serve  # here, so that the workers do not carry its libraries

    serve(config, sockets, counters)
