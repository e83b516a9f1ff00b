"""`mailfilter`, with an engine that fails in the way that a message's text asks for."""

import ctypes
import resource
import signal
import sys
import time

from mailfilter.cli.main import main
from mailfilter.doors.smtp import transaction
from mailfilter.engine import engine

PROGRAM = [sys.executable, "-P", __file__]


def _parse(raw, *rest, parse=engine.parse, **options):
    if b"please raise" in raw:
        raise ZeroDivisionError
    if b"please crash" in raw:
        ctypes.string_at(0)
    if b"please stick" in raw:  # as native code does, which never looks for signals
        if signal.getsignal(signal.SIGALRM) != signal.SIG_DFL:
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
        ctypes.PyDLL(None).sleep(600)
    if b"please dawdle" in raw:
        time.sleep(600)
    return parse(raw, *rest, **options)


def _stamp_header(block, *rest, stamp_header=transaction.stamp_header):
    if b"please break the relay" in block:
        raise ZeroDivisionError
    return stamp_header(block, *rest)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    engine.parse, transaction.stamp_header = _parse, _stamp_header
    main()
