"""What it takes to run another program's daemon for a test."""

import socket
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

PATIENCE = 60  # seconds; only a failing test waits this long


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def public_folder():
    """A scratch folder that a daemon's own accounts can enter, with a path short enough for sockets."""
    with tempfile.TemporaryDirectory(prefix="mailfilter-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


def eventually(probe, explain=lambda: "timed out"):
    """The first true value that `probe` returns."""
    deadline = time.monotonic() + PATIENCE
    while not (result := probe()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.02)
    return result


@contextmanager
def running(process, port):
    """Waits until the process listens on the port, and ends it afterwards."""

    def listens():
        assert process.poll() is None, f"{process.args} ended with status {process.returncode}"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(listens)
        yield
    finally:
        process.terminate()
        process.wait(PATIENCE)
