"""The SMTP and LMTP commands. A client chooses LMTP by greeting with LHLO."""

from aiosmtpd.smtp import syntax

from mailfilter.counters import Door
from mailfilter.doors.smtp.commands import XFORWARD_ATTRIBUTES, parse_party, parse_xforward
from mailfilter.doors.smtp.connection import Connection
from mailfilter.doors.smtp.data import DataDecoder
from mailfilter.doors.smtp.maildir_hop import storage_refusal
from mailfilter.doors.smtp.reply import Refusal
from mailfilter.doors.smtp.transaction import Transaction
from mailfilter.doors.spool import CHUNK_BYTES, Spool, give_way

_VERBS = "HELO EHLO LHLO STARTTLS XFORWARD MAIL RCPT DATA RSET NOOP VRFY HELP QUIT"
_XFORWARD_OFFER = f"250-XFORWARD {' '.join(XFORWARD_ATTRIBUTES)}\r\n"
SHUTTING_DOWN = "421 4.3.2 Shutting down; try again"
_NO_NEXT_HOP = (
    "451 4.3.5 mailfilter has no next hop, and will not keep a mail server's mail in its own Maildir; "
    "set serve.next_hop"
)


class Session(Connection):
    _door: Door = "smtp"
    _transaction: Transaction | None = None
    _forwarded: dict[str, str]  # XFORWARD's attributes, for the next transaction
    _is_mail_server = False

    @syntax("HELO hostname")
    async def smtp_HELO(self, hostname: str) -> None:
        self._greeted(hostname, "smtp")
        await self.push(f"250 {self.hostname}")

    @syntax("EHLO hostname")
    async def smtp_EHLO(self, hostname: str) -> None:
        self._greeted(hostname, "smtp")
        await self.push(self._extensions())

    @syntax("LHLO hostname")
    async def smtp_LHLO(self, hostname: str) -> None:
        self._greeted(hostname, "lmtp")
        await self.push(self._extensions())

    @syntax("STARTTLS", when="tls_context")
    async def smtp_STARTTLS(self, arg: str) -> None:
        if self._tls_protocol:
            raise Refusal("503 5.5.1 TLS is already active")
        self.patience.start()  # for the handshake
        await super().smtp_STARTTLS(arg)

    @syntax("XFORWARD attribute=value ...")
    async def smtp_XFORWARD(self, arg: str) -> None:
        if not self.trusted:
            raise Refusal("550 5.7.0 XFORWARD is for trusted networks only")
        if self._transaction:
            raise Refusal("503 5.5.1 XFORWARD must come before MAIL")
        self._is_mail_server = True
        self._check_next_hop()
        self._forwarded |= parse_xforward(arg)
        await self.push("250 2.0.0 Ok")

    @syntax("MAIL FROM:<address>", extended=" [parameters]")
    async def smtp_MAIL(self, arg: str) -> None:
        if not (self.session and self.session.host_name):
            raise Refusal("503 5.5.1 Send EHLO first")
        if self._transaction:
            raise Refusal("503 5.5.1 Nested MAIL command")
        if self.desk.draining:
            self.hang_up(SHUTTING_DOWN)
            return
        self._check_next_hop()  # Postfix carries on after a refused XFORWARD
        sender = parse_party(arg, "FROM:")
        self._transaction = Transaction(self.desk, self.route.hop, self._door, self.trusted)
        try:
            reply = await self._transaction.start(sender, self._forwarded)
        except Exception as error:
            reply = await self.handle_exception(error)
            self._set_rset_state()
        await self.push(reply)

    @syntax("RCPT TO:<address>", extended=" [parameters]")
    async def smtp_RCPT(self, arg: str) -> None:
        if not self._transaction:
            raise Refusal("503 5.5.1 Send MAIL first")
        await self.push(await self._transaction.add(parse_party(arg, "TO:")))

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        transaction = self._transaction
        if not (transaction and transaction.recipients):
            raise Refusal("503 5.5.1 No valid recipients")
        if arg:
            raise Refusal("501 5.5.4 Syntax: DATA")
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        try:
            with Spool(self.desk.config.state) as message:
                await self._receive(message, transaction)
                replies = await transaction.finish(message)
        except ConnectionError:
            raise
        except Exception as error:
            replies = [await self.handle_exception(error)] * len(transaction.recipients)
        self._set_rset_state()
        await self.push("\r\n".join(replies) if self._door == "lmtp" else replies[0])

    @syntax("QUIT")
    async def smtp_QUIT(self, arg: str) -> None:
        self.hang_up("221 Bye")

    def describe(self) -> dict[str, str]:
        mail = self._transaction
        return {"queue_id": mail.queue_id, "door": self._door, "from": mail.sender or "<>"} if mail else {}

    def _set_rset_state(self) -> None:
        if self._transaction:
            self._transaction.close()
        self._transaction = None
        self._forwarded = {}

    def _greeted(self, client_name: str, door: Door) -> None:
        assert self.session is not None
        if not client_name:
            raise Refusal("501 5.5.4 Syntax: EHLO hostname")
        self._set_rset_state()
        self.session.host_name, self._door = client_name, door

    def _extensions(self) -> str:
        size = self.desk.config.serve.max_message_bytes
        return (
            f"250-{self.hostname}\r\n250-PIPELINING\r\n250-SIZE {size}\r\n250-8BITMIME\r\n"
            + ("250-DSN\r\n" if self.route.hop.honours_dsn else "")
            + ("250-STARTTLS\r\n" if self.tls_context and not self._tls_protocol else "")
            + (_XFORWARD_OFFER if self.trusted else "")
            + "250 SMTPUTF8"
        )

    def _check_next_hop(self) -> None:
        if self._is_mail_server and self.desk.config.serve.next_hop is None:
            raise Refusal(_NO_NEXT_HOP)

    async def _receive(self, message: Spool, transaction: Transaction) -> None:
        """Read the whole text. After a refusal the rest is skipped, never taken for commands."""
        decoder = DataDecoder()
        try:
            while decoder.rest is None:
                if len(message) > CHUNK_BYTES:
                    await give_way()
                text = decoder.feed(await self._read())
                self.patience.reset()
                transaction.check_size(len(message) + len(text))
                try:
                    message.write(text)
                except OSError as error:
                    raise storage_refusal(error) from None
        except Exception:
            while decoder.rest is None:  # the idle timer runs on, so that this cannot last for ever
                await give_way()
                decoder.feed(await self._read())
            raise
        finally:
            self.unread[:0] = decoder.rest or b""  # pipelined commands

    async def _read(self) -> bytes:
        while not self.unread:
            await self.more_input()
        chunk = bytes(self.unread)
        self.unread.clear()
        return chunk


Session.commands = {verb: getattr(Session, f"smtp_{verb}") for verb in _VERBS.split()}
