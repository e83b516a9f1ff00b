"""The service's first process. It holds the listeners, touches no mail, and keeps its children alive.

SIGTERM drains. SIGHUP starts a new crew on the new config and drains the old one, or, if that config
is bad, changes nothing.
"""

import gc
import multiprocessing
import os
import queue
import resource
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.process import BaseProcess

from mailfilter.config.schema import Config
from mailfilter.config.serve import MAX_WORKERS
from mailfilter.counters import Counters
from mailfilter.doors.board import Board
from mailfilter.doors.desk import Desk
from mailfilter.doors.log import log
from mailfilter.doors.smtp.route import Route
from mailfilter.engine.engine import Engine
from mailfilter.errors import Failure
from mailfilter.parallel import cores
from mailfilter.service.children import SUPERVISORS_SIGNALS, Nursery
from mailfilter.service.listeners import Listeners
from mailfilter.service.sides import run_follower, run_web
from mailfilter.service.systemd import notify
from mailfilter.service.worker import MAIL_DOORS, work
from mailfilter.store.private import make_folder
from mailfilter.web.address import remember

_SEATS = 2 * MAX_WORKERS  # crews overlap during a reload
_TICK_SECONDS = 0.25
_HANG_SECONDS = 1  # this long past its alarm, an analysis is stuck in native code
_RESTART_SECONDS = 1  # the least time between starts of a child that keeps failing
_CATCH_UP_SECONDS = 10  # after this, start on the models that there are
_EXIT_SECONDS = 10  # what a child gets beyond the drain, to save its history


@dataclass
class _Child:
    role: str  # "worker", "follower" or "web"
    process: BaseProcess
    seat: int | None
    started: float
    kill_at: float | None = None  # set once it has been asked to stop


class Supervisor:
    def __init__(self, config: Config, require_next_hop: bool) -> None:
        self._require_next_hop = require_next_hop
        self._listeners = Listeners(config)
        self._board, self._counters = Board(_SEATS), Counters(_SEATS)
        self._nursery = Nursery()
        self._children: list[_Child] = []
        self._not_before: dict[str, float] = {}
        self._signals: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._caught_up, self._catching_up = multiprocessing.Pipe(duplex=False)  # only ever closed
        for number in SUPERVISORS_SIGNALS:
            signal.signal(number, lambda number, _: self._signals.put(number))
        _allow_many_files()
        self._adopt(config)

    def run(self, load_config: Callable[[], Config]) -> None:
        try:
            self._start("follower")
            self._catching_up.close()
            self._engine.warm_up()
            self._caught_up.poll(_CATCH_UP_SECONDS)
            self._announce("ready")
            while (number := self._next_signal()) not in (signal.SIGTERM, signal.SIGINT):
                if number == signal.SIGHUP:
                    self._reload(load_config)
                self._look_over()
                self._fill()
        finally:
            self._stop()

    def _adopt(self, config: Config) -> None:
        """Check the config against this machine, and make it the one that new children get."""
        relays = config.serve.relay_address or "smtp" in self._listeners.activated
        if self._require_next_hop and relays and not config.serve.next_hop:
            raise Failure("serve.next_hop is not set; set it to where filtered mail goes", os.EX_CONFIG)
        route, engine = Route(config), Engine(config)
        make_folder(config.state)
        self._listeners.update(config)
        self._config, self._route, self._engine = config, route, engine

    def _reload(self, load_config: Callable[[], Config]) -> None:
        notify("RELOADING=1", f"MONOTONIC_USEC={time.monotonic_ns() // 1000}")
        try:
            self._adopt(load_config())
        except Exception as error:
            log(f"not reloaded, so the old config stays: {error}")
            notify("READY=1")
            return
        self._engine.warm_up()
        self._retire_all()
        self._announce("reloaded")

    def _announce(self, event: str) -> None:
        gc.freeze()  # or each worker's collector would copy the pages that it shares with us
        self._fill()
        if web := self._listeners.doors.get("web"):
            with suppress(OSError):  # a full disk must not keep mail from flowing
                remember(self._config, web[0])
        destination = f"; mail goes to {self._route.url}" if "smtp" in self._listeners.doors else ""
        log(f"{event}: {self._listeners}; workers: {self._wanted()['worker']}{destination}")
        notify("READY=1")

    def _stop(self) -> None:
        notify("STOPPING=1")
        self._listeners.close()
        self._retire_all()
        while self._children:
            self._next_signal()
            self._look_over()
        log("stopped")

    def _next_signal(self) -> int | None:
        with suppress(queue.Empty):
            return self._signals.get(timeout=_TICK_SECONDS)
        return None

    def _wanted(self) -> dict[str, int]:
        workers = self._config.serve.workers or min(cores(), MAX_WORKERS)
        return {"worker": workers, "follower": 1, "web": int("web" in self._listeners.doors)}

    def _fill(self) -> None:
        for role, wanted in self._wanted().items():
            if time.monotonic() >= self._not_before.get(role, 0):
                serving = sum(child.role == role and child.kill_at is None for child in self._children)
                for _ in range(wanted - serving):
                    self._start(role)

    def _start(self, role: str) -> None:
        seat = None
        if role == "worker":
            seat = min(set(range(_SEATS)) - {child.seat for child in self._children}, default=None)
            if seat is None:  # until an old worker has drained
                return
        try:
            process = self._nursery.start(role, partial(self._be, role, seat))
        except OSError as error:
            log(f"cannot start a {role}: {error}")
            self._not_before[role] = time.monotonic() + _RESTART_SECONDS
        else:
            self._children.append(_Child(role, process, seat, time.monotonic()))

    def _be(self, role: str, seat: int | None) -> None:
        """Runs in the child."""
        if seat is not None:
            desk = Desk(self._config, self._engine, self._board, seat, self._counters.row(seat))
            work(desk, self._route, self._listeners.keep_only(MAIL_DOORS))
        elif role == "web":
            run_web(self._config, self._listeners.keep_only(("web",))["web"], self._counters)
        else:
            self._listeners.keep_only(())
            run_follower(self._config, self._catching_up.close)

    def _retire_all(self) -> None:
        for child in self._children:
            if child.kill_at is None:
                drain = self._config.serve.drain_seconds if child.role == "worker" else 0
                child.kill_at = time.monotonic() + drain + _EXIT_SECONDS
                child.process.terminate()

    def _look_over(self) -> None:
        for child in list(self._children):
            if child.process.exitcode is not None:
                self._bury(child)
            elif child.seat is not None and self._board.seconds_overdue(child.seat) > _HANG_SECONDS:
                log(f"worker {child.process.pid} is stuck in an analysis; killing it")
                child.process.kill()
            elif child.kill_at is not None and time.monotonic() > child.kill_at:
                child.process.kill()

    def _bury(self, child: _Child) -> None:
        self._children.remove(child)
        in_analysis = child.seat is not None and self._board.vacate(child.seat)
        if child.kill_at is None:
            cause = " in an analysis, so its mail will be analysed apart" if in_analysis else ""
            log(f"{child.role} {child.process.pid} {_ending(child.process)}{cause}; replacing it")
            if child.seat is not None:
                self._counters.row(_SEATS).bump("worker_restarts")
            if not in_analysis:
                self._not_before[child.role] = child.started + _RESTART_SECONDS
        child.process.close()


def _ending(process: BaseProcess) -> str:
    code = process.exitcode or 0
    return f"was ended by signal {-code}" if code < 0 else f"exited with status {code}"


def _allow_many_files() -> None:
    """A message takes up to four descriptors, and the usual soft limit is only 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65536)), hard))
