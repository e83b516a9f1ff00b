"""Starting the supervisor's child processes. A child stops on SIGTERM, and when the supervisor dies."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.process import BaseProcess

SUPERVISORS_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGCHLD)


class Nursery:
    def __init__(self) -> None:
        # Only the supervisor holds the write end, so the pipe ends when it does, however it does.
        self._lifeline, self._held_end = os.pipe()

    def start(self, name: str, work: Callable[[], None]) -> BaseProcess:
        process = multiprocessing.get_context("fork").Process(target=self._live, args=(work,), name=name)
        # Until it has its own handlers, a child would take a signal as the supervisor does.
        signal.pthread_sigmask(signal.SIG_BLOCK, SUPERVISORS_SIGNALS)
        try:
            process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, SUPERVISORS_SIGNALS)
        return process

    def _live(self, work: Callable[[], None]) -> None:
        os.close(self._held_end)
        threading.Thread(target=self._stop_with_supervisor, daemon=True).start()
        for number in (signal.SIGTERM, signal.SIGCHLD):
            signal.signal(number, signal.SIG_DFL)
        for number in (signal.SIGINT, signal.SIGHUP):  # a terminal sends these to the whole group
            signal.signal(number, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, SUPERVISORS_SIGNALS)
        work()

    def _stop_with_supervisor(self) -> None:
        os.read(self._lifeline, 1)
        os.kill(os.getpid(), signal.SIGTERM)
