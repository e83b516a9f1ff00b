"""Light clients for each door, which take CRLF mail, and a next hop that only counts."""

import multiprocessing
import re
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from benchmarks.speed.table import expect
from tests.support.daemons import PATIENCE
from tests.support.milter import Mta, inserted
from tests.support.relay import RECIPIENT, SENDER
from tests.support.sink import Mail, Sink

_ENVELOPE = f"MAIL FROM:<{SENDER}>\r\nRCPT TO:<{RECIPIENT}>\r\nDATA\r\n".encode()
# Mail passes even when its analysis fails, but then its score goes on to give a reason.
_REAL_SCORE = re.compile(rb"X-Mailfilter-Score: \w+; p=[\d.]+; bayes=[\d.]+\r?\n")


def is_scored(text: bytes) -> bool:
    return _REAL_SCORE.search(text) is not None


def send_smtp(port: int, raw: bytes, hello: bytes = b"EHLO") -> None:
    """Pipelined, as Postfix sends. smtplib would take a good part of a core."""
    text = raw.replace(b"\n.", b"\n..") + b".\r\n"
    turns = [(b"", [220]), (hello + b" client.example.org\r\n", [250]), (_ENVELOPE, [250, 250, 354])]
    with _connect(port) as connection, connection.makefile("rb") as replies:
        for words, codes in [*turns, (text, [250])]:
            connection.sendall(words)
            for code in codes:
                while (reply := replies.readline())[3:4] == b"-":
                    pass
                expect(reply.startswith(b"%d" % code), f"the relay said {reply!r}")
        connection.sendall(b"QUIT\r\n")


def send_lmtp(port: int, raw: bytes) -> None:
    send_smtp(port, raw, b"LHLO")


def send_milter(port: int, raw: bytes) -> None:
    with Mta(port) as mta:
        mta.connect()
        mta.begin(SENDER)
        packets = mta.finish(raw, RECIPIENT)
        mta.send(b"Q")
    expect(is_scored(inserted(packets)), f"the milter said {packets}")


def send_spamd(port: int, raw: bytes) -> None:
    """Starting spamc for each message would cost more than the scan."""
    with _connect(port) as connection, connection.makefile("rb") as replies:
        connection.sendall(b"REPORT SPAMC/1.5\r\nContent-length: %d\r\n\r\n%b" % (len(raw), raw))
        reply = replies.read()
    expect(is_scored(reply), f"spamd said {reply!r}")


@contextmanager
def counting_sink() -> Iterator[tuple[int, Callable[[], int]]]:
    """Its port, and how many scored messages it has had. In its own process, it holds up no client."""
    forking = multiprocessing.get_context("fork")
    scored = forking.Value("q")

    def count(mail: Mail) -> None:
        with scored.get_lock():
            scored.value += is_scored(mail.data)

    with Sink(("127.0.0.1", 0)) as sink:
        sink.keep = count  # type: ignore[method-assign]
        sink.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit this
        process = forking.Process(target=sink.serve_forever)
        process.start()
        try:
            yield sink.port, lambda: scored.value
        finally:
            process.kill()
            process.join()


def _connect(port: int) -> socket.socket:
    connection = socket.socket()
    connection.settimeout(PATIENCE)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.connect(("127.0.0.1", port))
    return connection
