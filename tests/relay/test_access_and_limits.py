"""Who may use the relay, and how much of it."""

import smtplib

import pytest

from tests.support.daemons import PATIENCE, eventually
from tests.support.mail import letter
from tests.support.relay import RECIPIENT, SENDER, begin, crlf, headers_of, outcome

MESSAGE = crlf(letter())
TRUSTED = {"trusted_networks": ["127.0.0.1/32"]}


def stranger(relay):
    return smtplib.SMTP("127.0.0.1", relay.port, "far.example.com", PATIENCE, ("127.0.0.2", 0))


def test_only_trusted_networks_may_connect(relay_with):
    relay = relay_with(TRUSTED)
    with pytest.raises(smtplib.SMTPConnectError, match="554"):
        stranger(relay)
    assert outcome(relay, MESSAGE)[0] == 250
    assert relay.logged("client=127.0.0.2 outcome=refused")


class TestLocalDomains:
    @pytest.fixture
    def relay(self, relay_with):
        return relay_with(TRUSTED | {"local_domains": ["Example.net", "例え.jp"]})

    def test_strangers_may_write_only_to_them(self, relay, sink):
        local = ["me@example.net", "Me@EXAMPLE.NET", "me@xn--r8jz45g.jp", "Postmaster"]
        foreign = [
            "you@example.com",
            "you@sub.example.net",
            "you@example.net.example.com",
            "you%example.com@example.net",
            "example.com!you@example.net",
            '"you@example.com"@example.net',
            "you@example.com@example.net",
            "@example.net:you@example.com",
            "you@[127.0.0.1]",
            "you",
        ]
        with stranger(relay) as client:
            assert begin(client, *local, *foreign) == [250] * len(local) + [554] * len(foreign)
            client.docmd(".")
        assert sink.mail[0].recipients == local

    def test_trusted_peers_may_write_anywhere(self, relay):
        assert outcome(relay, MESSAGE, to="you@example.com")[0] == 250

    def test_strangers_cannot_vouch_for_others(self, relay, sink):
        with stranger(relay) as client:
            client.ehlo()
            assert not client.has_extn("xforward")
            assert client.docmd("XFORWARD ADDR=192.0.2.7")[0] == 550
            client.sendmail(SENDER, RECIPIENT, MESSAGE, ["AUTH=boss@example.net"])
        assert sink.mail[0].commands[0].endswith(" AUTH=<>")


class TestLimits:
    @pytest.fixture
    def relay(self, relay_with):
        return relay_with({"max_message_bytes": 1000, "max_recipients": 2})

    def test_a_declared_size_is_refused_at_once(self, relay, sink):
        code, text = outcome(relay, b"x" * 999 + b"\n")
        assert (code, sink.connections) == (552, [])
        assert b"1000 bytes" in text

    @pytest.mark.parametrize(("size", "code"), [(1000, 250), (1001, 552), (3_000_000, 552)])
    def test_an_undeclared_size_is_counted(self, relay, sink, size, code):
        with relay.client() as client:
            begin(client, "ann@example.net", "bob@example.net", hello="LHLO")
            client.send(b"x" * (size - 8) + b"\r\nQUIT\r\n.\r\n")
            assert [client.getreply()[0] for _ in range(2)] == [code, code]
            assert client.docmd("VRFY me")[0] == 252
        assert len(sink.mail) == (code == 250)

    def test_further_recipients_are_asked_to_come_again(self, relay):
        refused = relay.send(MESSAGE, ["a@example.net", "b@example.net", "c@example.net"])
        assert [(address, code) for address, (code, _) in refused.items()] == [("c@example.net", 452)]


def test_connections_are_limited_across_workers(relay_with):
    relay = relay_with({"max_connections": 4, "workers": 2})
    clients = [relay.client() for _ in range(4)]
    assert outcome(relay, MESSAGE) == (421, b"4.3.2 Too many connections")
    for client in clients:
        client.close()
    eventually(lambda: outcome(relay, MESSAGE)[0] == 250)


def test_an_idle_client_is_dismissed_but_not_one_that_waits_for_us(relay_with, sink):
    relay = relay_with({"idle_seconds": 0.4, "analysis_seconds": 0.6})
    idle = relay.client()
    begin(idle)
    assert outcome(relay, letter("please dawdle"))[0] == 250
    assert idle.getreply() == (421, b"4.4.2 Idle for too long")
    idle.close()
    assert len(sink.mail) == 1


def nested(depth):
    levels = (f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(depth))
    return "".join(levels).encode() + b"\ndeep\n"


@pytest.mark.parametrize(
    "raw",
    [
        nested(3000),
        b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\npart\n" * 20_000,
        b"X-Padding: value\n" * 30_000 + letter(),
    ],
    ids=["depth", "parts", "headers"],
)
def test_mail_past_an_analysis_limit_is_still_delivered(relay, sink, raw):
    relay.send(raw)
    assert sink.mail[0].original == crlf(raw)
    assert "X-Mailfilter-Score" in headers_of(sink.mail[0].data[:1000])


def test_a_header_past_its_limit_is_refused(relay):
    code, text = outcome(relay, b"Subject: " + b"x" * 4 * 1024 * 1024 + b"\n\ntext\n")
    assert code == 552
    assert b"header" in text
