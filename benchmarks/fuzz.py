"""Fuzzes the relay's protocol and header code with atheris (`pip install atheris`).

    python -m benchmarks.fuzz TARGET [-max_total_time=60] [other libFuzzer options]

`session` talks to a whole relay, whose next hop talks back with fuzzed bytes too. The other targets
check one piece against a plain model of it: data, stamp, header_value, command, reply.
"""

import asyncio
import logging
import os
import re
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(
    include=["mailfilter.doors", "mailfilter.message.stamp", "mailfilter.engine.headers"]
):
    from mailfilter.config.load import load_config
    from mailfilter.counters import Counters
    from mailfilter.doors.board import Board
    from mailfilter.doors.desk import Desk
    from mailfilter.doors.smtp.door import RelayDoor
    from mailfilter.doors.smtp.route import Route
    from mailfilter.engine.engine import Engine
    from tests.support import invariants

# An input's bytes from 0x80 up stand for these, so that the fuzzer soon gets deep into a dialogue.
WORDS = [
    *(b"\r\n", b"\r\n.\r\n", b"\r\n\r\n", b"\n.", b"Subject: ", b"X-Spam-Flag", b"\nX-Mailfilter-Score:"),
    *(b"EHLO a\r\n", b"LHLO a\r\n", b"MAIL FROM:", b"RCPT TO:", b"<a@b>", b" SIZE=", b" BODY=", b"RSET\r\n"),
    *(b"MAIL FROM:<>\r\nRCPT TO:<a@b>\r\n", b"RCPT TO:<c@d>\r\n", b"DATA\r\n", b"XFORWARD ADDR=", b"=?"),
    *(b"250 Ok\r\n", b"250-", b"354 Go\r\n", b"421 Bye\r\n", b"550 No\r\n", "予算".encode(), b"\xff"),
]
REPLY_LINES = re.compile(rb"(?:[2-5][0-9][0-9](?:[ -][^\r\n]*)?\r\n)+")
SIGN_OFF = b"\r\n.\r\n" * 2 + b"QUIT\r\n"


def expand(data: bytes) -> bytes:
    return re.sub(rb"[\x80-\xff]", lambda byte: WORDS[byte[0][0] % len(WORDS)], data)


class Dialogues(logging.Handler):
    """An input is what the client says, then NUL, then the next hop's answers, also parted by NUL.

    The relay must not fail inside, must answer in SMTP, must leave nothing open, and must never count
    as delivered more messages than the next hop has read to their end.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(logging.ERROR)
        logging.getLogger().addHandler(self)
        self.errors: list[logging.LogRecord] = []
        self.answers: list[bytes] = []
        self.received = 0
        flags = {"serve.next_hop": f"smtp://unix:{folder}/hop", "serve.next_hop_seconds": 0.02}
        config = load_config(None, flags | {"state": folder, "history.enabled": False})
        self.counters = Counters(1)
        self.desk = Desk(config, Engine(config), Board(1), 0, self.counters.row(0))
        self.door = RelayDoor(self.desk, Route(config))
        self.loop = asyncio.new_event_loop()
        self.loop.run_until_complete(asyncio.start_unix_server(self.next_hop, folder / "hop", limit=2**20))

    def emit(self, record: logging.LogRecord) -> None:
        self.errors.append(record)

    def check(self, data: bytes) -> None:
        said, *self.answers = data.split(b"\0")
        heard = self.loop.run_until_complete(asyncio.wait_for(self.converse(said + SIGN_OFF), 10))
        assert not self.errors, self.format(self.errors[0])
        assert REPLY_LINES.fullmatch(heard), heard
        assert self.desk.in_hand == 0
        assert self.counters.total("delivered") <= self.received

    async def converse(self, said: bytes) -> bytes:
        ours, theirs = socket.socketpair()
        await self.loop.connect_accepted_socket(self.door.session, theirs)
        reader, writer = await asyncio.open_connection(sock=ours)
        writer.write(said)
        heard = await reader.read()
        writer.close()
        while self.desk.connections:
            await asyncio.sleep(0)
        self.door.close()
        return heard

    async def next_hop(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        def answer(usual: bytes) -> bytes:
            words = (self.answers.pop(0) if self.answers else b"") or usual
            writer.write(words)
            return words

        with suppress(ConnectionError, asyncio.IncompleteReadError):
            answer(b"220 Hello\r\n")
            while line := await reader.readline():
                assert re.fullmatch(rb"(EHLO|XFORWARD|MAIL|RCPT|DATA|QUIT)[^\r\n]*\r\n", line), line
                if line != b"DATA\r\n":
                    answer(b"250-hop\r\n250-PIPELINING\r\n250 XFORWARD ADDR\r\n")
                elif answer(b"354 Go\r\n").startswith(b"3"):
                    await reader.readuntil(b"\r\n.\r\n")
                    self.received += 1
                    answer(b"250 Ok\r\n")
        writer.close()


def main() -> None:
    checks = {check.__name__.removeprefix("check_"): check for check in invariants.CHECKS}
    if len(sys.argv) < 2 or sys.argv[1] not in ("session", *checks):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        check = checks.get(sys.argv[1]) or Dialogues(Path(folder)).check
        # The relay's log would drown libFuzzer's.
        options = ["-close_fd_mask=2", "-max_len=100", "-len_control=0", "-max_total_time=60", *sys.argv[2:]]
        sys.stderr = os.fdopen(os.dup(2), "w")
        atheris.Setup([sys.argv[0], *options], lambda data: check(expand(data)))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
