"""A client's connection: aiosmtpd's server, with our admission, idle timer and error handling.

The commands themselves are in `session`.
"""

import asyncio
import logging
import math
from collections import defaultdict
from collections.abc import Awaitable
from contextlib import suppress
from typing import ClassVar, TypeVar

from aiosmtpd.smtp import SMTP, TLSSetupException

from mailfilter.doors.desk import Desk
from mailfilter.doors.log import log_refusal
from mailfilter.doors.smtp.loops import INSTANCE
from mailfilter.doors.smtp.reply import Refusal, printable_lines
from mailfilter.doors.smtp.route import Route

T = TypeVar("T")

_MAX_COMMAND_BYTES = 4096  # room for long addresses with DSN and AUTH parameters
_LINGER_SECONDS = 5

logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd's own log repeats what clients send


class _Uninspected:
    """aiosmtpd looks over its server and handler for commands and hooks, anew for each connection.

    That would cost as much as all the rest of the protocol, so we show it nothing.
    """

    def __dir__(self) -> list[str]:
        return []


class Connection(_Uninspected, SMTP):
    methods: ClassVar[dict[str, str]]  # the method's name for each command that is understood
    command_size_limit = _MAX_COMMAND_BYTES
    command_size_limits = defaultdict(lambda: _MAX_COMMAND_BYTES)  # noqa: RUF012 (aiosmtpd's own shape)
    line_length_limit = 32 * 1024  # only the size of the read buffer: lines in DATA may be any length

    def __init__(self, desk: Desk, route: Route, everyone: "set[Connection]") -> None:
        super().__init__(
            _Uninspected(),  # no hooks: the commands are overridden
            enable_SMTPUTF8=True,
            hostname=route.host_name,
            ident=f"ESMTP mailfilter {INSTANCE}",
            tls_context=route.tls,
            loop=asyncio.get_running_loop(),
        )
        self.desk, self.route, self._everyone = desk, route, everyone
        self.trusted = False
        self._idle_at = math.inf

    async def push(self, status: str | bytes) -> None:
        """Some of aiosmtpd's replies repeat the client's words, control characters and all."""
        text = status.encode(errors="replace") if isinstance(status, str) else status
        self._writer.write(printable_lines(text + b"\r\n"))
        await self._writer.drain()

    def hang_up(self, reply: str) -> None:
        if self.transport and not self.transport.is_closing():
            self._writer.write(f"{reply}\r\n".encode())
            self.transport.close()
            self.loop.call_later(_LINGER_SECONDS, self._writer.transport.abort)  # if it never reads

    async def working(self, work: Awaitable[T]) -> T:
        """A client that is waiting for us is not idle."""
        self._idle_at = math.inf
        try:
            return await work
        finally:
            self._reset_timeout()

    async def handle_exception(self, error: Exception) -> str:
        """The reply to a failed command. Stock aiosmtpd answers 500, which would bounce the mail."""
        if isinstance(error, Refusal):
            reply = error.reply
        elif isinstance(error, TLSSetupException):
            reply = f"454 4.7.0 TLS failed: {error.__cause__}"
        else:
            reply = "451 4.3.0 Internal error; try again later"
            logging.getLogger(__name__).error("internal error in the relay", exc_info=error)
        self._log_refusal(reply)
        return reply

    def describe(self) -> dict[str, str]:
        """What the log should say of the transaction in hand."""
        return {}

    def _set_rset_state(self) -> None:
        """End the transaction in hand, if any."""

    def _log_refusal(self, reply: str) -> None:
        log_refusal(self.session.peer if self.session else None, reply, self.describe())

    async def _handle_client(self) -> None:
        assert self.session is not None
        self.trusted = self.desk.admits(self.session.peer)
        welcome = self.trusted or self.desk.access.open_to_strangers
        if not self.desk.enter(welcome):
            reply = "421 4.3.2 Too many connections" if welcome else "554 5.7.1 Access denied"
            self._log_refusal(reply)
            self.hang_up(reply)
            return
        self._everyone.add(self)
        self._smtp_methods = {verb: getattr(self, name) for verb, name in self.methods.items()}
        try:
            with suppress(OSError):  # the client has gone
                await super()._handle_client()
        finally:
            self._set_rset_state()
            self._smtp_methods = {}  # a cycle, which would wait for the collector
            self._everyone.discard(self)
            self.desk.leave()

    def _reset_timeout(self, duration: float | None = None) -> None:
        """Moves the deadline, but not the timer: setting one for every command costs more."""
        self._idle_at = self.loop.time() + self.desk.config.serve.idle_seconds
        if self._timeout_handle is None:
            self._timeout_cb()

    def _timeout_cb(self) -> None:
        remaining = self._idle_at - self.loop.time()
        if remaining <= 0:
            self.hang_up("421 4.4.2 Idle for too long")
        else:
            wait = min(remaining, self.desk.config.serve.idle_seconds)
            self._timeout_handle = self.loop.call_later(wait, self._timeout_cb)
