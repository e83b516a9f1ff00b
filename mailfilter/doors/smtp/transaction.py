"""One message's way from MAIL to the final replies: checked, assessed, stamped and handed on.

There is no queue. A positive final reply is only ever the next hop's own.
"""

import asyncio
from functools import partial
from itertools import chain

from mailfilter.assessment import Assessment
from mailfilter.counters import Door, Outcome
from mailfilter.doors.desk import REJECTION, Desk
from mailfilter.doors.smtp.commands import Party, queue_id_of
from mailfilter.doors.smtp.hop import NextHop
from mailfilter.doors.smtp.loops import count_pass
from mailfilter.doors.smtp.maildir_hop import storage_refusal
from mailfilter.doors.smtp.reply import Refusal
from mailfilter.doors.spool import CHUNK_BYTES, Spool
from mailfilter.engine.headers import render, subject_tag
from mailfilter.message.stamp import header_length, stamp_header

MAX_HEADER_BYTES = 4 * 1024 * 1024
_HUNG_UP = "451 4.4.2 The client left before the next hop answered, so its retry may be a second copy"
_OUTCOMES: dict[str, Outcome] = {"2": "delivered", "4": "deferred", "5": "rejected"}


class Transaction:
    def __init__(self, desk: Desk, hop: NextHop, door: Door, trusted: bool) -> None:
        self.recipients: list[str] = []
        self.sender = ""
        self.queue_id = ""
        self._desk, self._door, self._trusted = desk, door, trusted
        self._settings = desk.config.serve
        # SMTP has one final reply, which could not say that some copies failed and others did not.
        self._max_recipients = (
            1 if hop.replies_per_recipient and door == "smtp" else self._settings.max_recipients
        )
        self._delivery = hop.delivery()
        desk.in_hand += 1

    def close(self) -> None:
        self._desk.in_hand -= 1
        self._delivery.close()

    async def start(self, sender: Party, forwarded: dict[str, str]) -> str:
        self.sender, self.queue_id = _as_text(sender), queue_id_of(forwarded)
        if sender.parameters:
            self._check_parameters(sender.parameters)
        return await self._delivery.start(sender, forwarded)

    async def add(self, recipient: Party) -> str:
        if not recipient.address:
            raise Refusal("501 5.1.3 The recipient's address is empty")
        if not self._trusted and not self._desk.access.is_local(recipient.address):
            raise Refusal("554 5.7.1 Relay access denied")
        if len(self.recipients) >= self._max_recipients:
            raise Refusal("452 4.5.3 Too many recipients; send the rest in another transaction")
        reply = await self._delivery.add(recipient)
        self.recipients.append(_as_text(recipient))
        return reply

    def check_size(self, size: int) -> None:
        if size > self._settings.max_message_bytes:
            raise Refusal(
                f"552 5.3.4 The message is over the limit of {self._settings.max_message_bytes} bytes"
            )

    async def finish(self, message: Spool) -> list[str]:
        """A final reply for each recipient."""
        assessment = await self._desk.assess(message, self.recipients, self.sender)
        try:
            if self._desk.rejects(assessment):
                raise Refusal(REJECTION)
            with Spool(self._desk.config.state) as header:
                body = self._stamp(message, assessment, header)
                replies = await self._delivery.send(
                    lambda: chain(header.chunks(), message.chunks(body)),
                    partial(self._desk.folder_of, assessment),
                )
        except Refusal as refusal:
            replies = [refusal.reply] * len(self.recipients)
        except asyncio.CancelledError:
            self._record(assessment, [_HUNG_UP] * len(self.recipients), len(message))
            raise
        self._record(assessment, replies, len(message))
        return replies

    def _stamp(self, message: Spool, assessment: Assessment, header: Spool) -> int:
        """Write the message's new header block, and return where its body starts."""
        config, block = self._desk.config, _header_of(message)
        ours = render(assessment, config) + count_pass(block)
        try:
            header.write(stamp_header(block, ours, subject_tag(assessment, config)))
        except OSError as error:
            raise storage_refusal(error) from None
        return len(block)

    def _check_parameters(self, parameters: dict[str, str]) -> None:
        size = parameters.get("SIZE", "0")
        if not (size.isascii() and size.isdigit()):
            raise Refusal("501 5.5.4 Syntax: SIZE=bytes")
        self.check_size(int(size))
        if parameters.get("BODY", "7BIT").upper() not in ("7BIT", "8BITMIME"):
            raise Refusal("501 5.5.4 Syntax: BODY=7BIT or BODY=8BITMIME")
        if "AUTH" in parameters and not self._trusted:
            parameters["AUTH"] = "<>"  # RFC 4954 section 5

    def _record(self, assessment: Assessment, replies: list[str], size: int) -> None:
        """One record for each outcome: LMTP's recipients may fare differently."""
        by_code: dict[str, list[int]] = {}
        for index, reply in enumerate(replies):
            by_code.setdefault(reply[0], []).append(index)
        for digit, indexes in by_code.items():
            self._desk.record(
                assessment,
                [self.recipients[index] for index in indexes],
                self._door,
                _OUTCOMES[digit],
                sender=self.sender,
                queue_id=self.queue_id,
                size=size,
                reply=replies[indexes[0]],
            )


def _header_of(message: Spool) -> bytes:
    for limit in (CHUNK_BYTES, MAX_HEADER_BYTES):
        start = message[:limit]
        length = header_length(start)
        if length < len(start) or length == len(message):
            return start[:length]
    raise Refusal(f"552 5.3.4 The message's header is over the limit of {MAX_HEADER_BYTES} bytes")


def _as_text(party: Party) -> str:
    """The address as valid Unicode, for everything but the wire."""
    return party.mailbox.encode(errors="surrogateescape").decode(errors="replace")
