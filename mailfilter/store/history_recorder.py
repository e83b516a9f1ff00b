"""Records messages in the history without ever delaying them.

`record` only queues. A thread writes the queue at least once a second, in a handful of statements, because
each call into the database or the compressor hands the interpreter back and forth. While the database fails,
entries wait in bounded memory; past that bound they are dropped, and counted.
"""

import logging
import math
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import msgspec
import zstandard

from mailfilter.assessment import Assessment, Verdict
from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.counters import Door, Outcome, Tally
from mailfilter.store.connection import Database
from mailfilter.store.history import (
    HIGHEST_SCORE,
    LOWEST_SCORE,
    MAX_BATCH,
    Details,
    day_of,
    last_id,
    open_history,
)
from mailfilter.text.display import printable

log = logging.getLogger(__name__)

MAX_WAITING_BYTES = 32 * 2**20
_ENTRY_OVERHEAD_BYTES = 2000
_MAX_FIELD_CHARS = 300
_MAX_RECIPIENTS = 10
_WRITE_EVERY_SECONDS = 1.0
_WORTH_WRITING = 64  # entries; a longer queue would keep taking fresh memory
_CLOSE_SECONDS = 5.0
_MAX_REFUSALS = 10

_encode = msgspec.msgpack.Encoder().encode


class _Waiting(NamedTuple):
    """The columns of an entry, all but its id, and then its extract."""

    owner: str
    time: float
    verdict: Verdict
    log_odds: float
    folder: str
    sender: str
    subject: str
    summary: str
    details: bytes
    extract: bytes


class Recorder:
    """Make it after any fork, and call it from one thread."""

    def __init__(self, config: Config, tally: Tally) -> None:
        self._config = config
        self._tally = tally
        self._queue: deque[_Waiting] = deque()
        # Two sums, so that each has one thread that writes it.
        self._bytes_queued = self._bytes_written = 0
        self._database: Database | None = None
        self._failing = False
        self._refusals = 0
        self._closing = False
        self._due = threading.Event()
        self._writer = threading.Thread(target=self._run, name="history", daemon=True)
        self._writer.start()

    def record(
        self,
        assessment: Assessment,
        recipients: Sequence[str],
        door: Door,
        outcome: Outcome,
        queue_id: str = "",
    ) -> None:
        """Never blocks or raises. A deferred message is left out, because it will come again."""
        if not self._config.history.enabled or outcome == "deferred":
            return
        try:
            self._enqueue(assessment, recipients, door, outcome, queue_id)
        except Exception:
            log.exception("history: a message was not recorded")
            self._tally.bump("history_dropped")

    def close(self) -> None:
        """Writes what is waiting, if the database takes it within a few seconds."""
        self._closing = True
        self._due.set()
        self._writer.join(_CLOSE_SECONDS)

    def _enqueue(
        self, assessment: Assessment, recipients: Sequence[str], door: Door, outcome: Outcome, queue_id: str
    ) -> None:
        message = assessment.message
        extract = _encode(message) if message and self._config.history.extract_days else b""
        sender, subject = (message.header("from"), message.subject) if message else ("", "")
        for owner, addresses in self._by_owner(recipients).items():
            if self._bytes_queued - self._bytes_written > MAX_WAITING_BYTES:
                self._tally.bump("history_dropped")
                continue
            details = Details(
                door,
                outcome,
                queue_id,
                addresses[:_MAX_RECIPIENTS],
                assessment.reason,
                assessment.evidence,
                assessment.folders,
                assessment.keywords,
            )
            waiting = _Waiting(
                owner,
                time.time(),
                assessment.verdict,
                assessment.log_odds,
                printable(assessment.folder),
                printable(sender[:_MAX_FIELD_CHARS]),
                printable(subject[:_MAX_FIELD_CHARS]),
                printable(assessment.summary),
                _encode(details),
                extract,
            )
            self._bytes_queued += _size(waiting)
            self._queue.append(waiting)
            if len(self._queue) == _WORTH_WRITING:
                self._due.set()

    def _by_owner(self, recipients: Sequence[str]) -> dict[str, list[str]]:
        users = self._config.users
        owners: dict[str, list[str]] = {}
        for recipient in recipients:
            owner = users.owner_of((recipient,))
            owners.setdefault(printable(owner[:_MAX_FIELD_CHARS]), []).append(
                printable(recipient[:_MAX_FIELD_CHARS])
            )
        return owners or {SITE: []}

    def _run(self) -> None:
        while not self._closing:
            self._due.wait(_WRITE_EVERY_SECONDS)
            self._due.clear()
            self._flush()
        self._flush()
        self._disconnect()

    def _flush(self) -> None:
        waiting = list(self._queue.copy())
        for start in range(0, len(waiting), MAX_BATCH):
            batch = waiting[start : start + MAX_BATCH]
            if not self._try_to_write(batch):
                # The database answers, yet never takes this batch. It must not hold up all later ones.
                if self._refusals < _MAX_REFUSALS:
                    return
                self._tally.bump("history_dropped", len(batch))
            self._refusals = 0
            self._bytes_written += sum(_size(self._queue.popleft()) for _ in batch)

    def _try_to_write(self, batch: list[_Waiting]) -> bool:
        try:
            self._database = self._database or open_history(self._config)
            _write(self._database, batch)
        except Exception as error:
            if not self._failing:
                log.warning("history: not being written, while mail flows on: %s", error)
            self._failing = True
            self._refusals += self._database is not None
            self._tally.bump("history_write_failures")
            self._disconnect()
            return False
        if self._failing:
            log.info("history: being written again")
        self._failing = False
        return True

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = None


def _size(waiting: _Waiting) -> int:
    return len(waiting.extract) + _ENTRY_OVERHEAD_BYTES


def _write(database: Database, batch: list[_Waiting]) -> None:
    moment = batch[-1].time
    bundles, tallies = _bundles(batch), _tallies(batch)
    with database.transaction():
        first = last_id(database) + 1
        head = [(SITE, first + len(batch) - 1)]
        _insert(database, "history_head", head, "ON CONFLICT (owner) DO UPDATE SET last = excluded.last")
        _insert(database, "history", [(number, *waiting[:-1]) for number, waiting in enumerate(batch, first)])
        _insert(database, "history_extracts", [(first, owner, moment, bundle) for owner, bundle in bundles])
        _insert(
            database,
            "history_tallies",
            tallies,
            """ON CONFLICT (owner, day, verdict, score)
            DO UPDATE SET messages = history_tallies.messages + excluded.messages""",
        )


def _bundles(batch: list[_Waiting]) -> list[tuple[str, bytes]]:
    extracts: defaultdict[str, dict[int, msgspec.Raw]] = defaultdict(dict)
    for place, waiting in enumerate(batch):
        if waiting.extract:
            extracts[waiting.owner][place] = msgspec.Raw(waiting.extract)
    compress = zstandard.ZstdCompressor(level=-3).compress
    return [(owner, compress(msgspec.msgpack.encode(bundle))) for owner, bundle in extracts.items()]


def _tallies(batch: list[_Waiting]) -> list[tuple[object, ...]]:
    counts = Counter((entry.owner, int(entry.time), entry.verdict, _band(entry.log_odds)) for entry in batch)
    by_day: Counter[tuple[object, ...]] = Counter()
    for (owner, second, verdict, band), count in counts.items():
        by_day[owner, day_of(second), verdict, band] += count
    return [(*key, count) for key, count in by_day.items()]


def _band(log_odds: float) -> int:
    return math.floor(min(max(log_odds, LOWEST_SCORE), HIGHEST_SCORE))


def _insert(database: Database, table: str, rows: Sequence[Sequence[object]], on_conflict: str = "") -> None:
    if rows:
        values = ", ".join([f"({', '.join('?' * len(rows[0]))})"] * len(rows))
        database.execute(
            f"INSERT INTO {table} VALUES {values} {on_conflict}", list(chain.from_iterable(rows))
        )
