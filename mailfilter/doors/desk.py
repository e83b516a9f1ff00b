"""What every door of a worker shares: the guarded engine call, the access rules, and the books."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from mailfilter.assessment import Assessment
from mailfilter.config.schema import Config
from mailfilter.counters import Door, Outcome, Tally
from mailfilter.doors.access import Access
from mailfilter.doors.board import Board
from mailfilter.doors.guard import Guard, Raw
from mailfilter.doors.log import log_fields
from mailfilter.engine.engine import Engine
from mailfilter.errors import Failure
from mailfilter.folder_names import INBOX
from mailfilter.store.history_recorder import Recorder

REJECTION = "550 5.7.1 This message was refused as spam"


class Desk:
    def __init__(self, config: Config, engine: Engine, board: Board, seat: int, tally: Tally) -> None:
        self.config = config
        self.access = Access(config.serve)
        self.connections = 0  # this worker's
        self.in_hand = 0  # messages that a drain must wait for
        self.draining = False  # once set, no door should start on another message
        self._engine, self._board, self._seat, self._tally = engine, board, seat, tally
        self._guard = Guard(engine, board, seat, config.serve.analysis_seconds, lambda: self.in_hand)
        self._history = Recorder(config, tally)

    def admits(self, peer: object) -> bool:
        """Is this socket peer in a trusted network?"""
        return self.access.trusts(peer)

    def enter(self, welcome: bool = True) -> bool:
        """Count a new connection, unless it is unwelcome or one too many. Pair True with `leave`."""
        if not welcome or self._board.connections() >= self.config.serve.max_connections:
            self._tally.bump("connections_refused")
            return False
        self.connections += 1
        self._board.count_connection(self._seat, +1)
        return True

    def leave(self) -> None:
        self.connections -= 1
        self._board.count_connection(self._seat, -1)

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Makes a drain wait for the block."""
        self.in_hand += 1
        try:
            yield
        finally:
            self.in_hand -= 1

    async def assess(self, raw: Raw, recipients: Sequence[str], sender: str | None = None) -> Assessment:
        """Never raises. `recipients` are addresses or user names; `sender` is the envelope's."""
        owner = self.config.users.owner_of(recipients)
        began = time.perf_counter()
        assessment = await self._guard.run(raw, owner, sender)
        self._tally.analysis(time.perf_counter() - began)
        if assessment.message is None:
            self._tally.bump("analysis_failures")
        return assessment

    def folder_of(self, assessment: Assessment, recipient: str) -> str:
        """Users who share a message share its verdict, but each has a junk folder of their own."""
        if assessment.verdict == "spam":
            with suppress(Failure):  # their models cannot be read
                return self._engine.junk_of(self.config.users.owner_of([recipient]))
        return assessment.folder

    def rejects(self, assessment: Assessment) -> bool:
        """Should the door answer REJECTION?"""
        threshold = self.config.spam.reject_threshold
        return threshold is not None and assessment.verdict == "spam" and assessment.probability >= threshold

    def record(
        self,
        assessment: Assessment,
        recipients: Sequence[str],
        door: Door,
        outcome: Outcome,
        *,
        sender: str | None = None,
        queue_id: str = "",
        size: int = 0,
        reply: str = "",
    ) -> None:
        """The message's log line, history and metrics. Call it once the outcome is known."""
        self._tally.message(door, assessment.verdict, outcome)
        if outcome != "deferred" and assessment.verdict != "spam" and assessment.folder != INBOX:
            self._tally.bump("routed")
        self._history.record(assessment, recipients, door, outcome, queue_id)
        log_fields(
            {
                "queue_id": queue_id,
                "door": door,
                "from": "<>" if sender == "" else sender or "",
                "to": ",".join(recipients),
                "size": str(size or ""),
                "verdict": assessment.verdict,
                "score": f"{assessment.log_odds:.1f}",
                "folder": assessment.folder,
                "outcome": outcome,
                "reason": assessment.reason,
                "reply": reply,
            }
        )

    def close(self) -> None:
        self._history.close()
