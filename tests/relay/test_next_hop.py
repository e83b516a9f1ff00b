"""The next hop's answers are the relay's, and its failures lose and double nothing."""

import smtplib

import pytest

from tests.support.daemons import eventually, free_port, public_folder
from tests.support.mail import letter
from tests.support.relay import SENDER, begin, crlf, outcome
from tests.support.sink import HANG_UP, SAY_NOTHING, running_sink

MESSAGE = crlf(letter())
ANN, BOB, EVE = "ann@example.net", "bob@example.net", "eve@example.net"


def test_an_unknown_recipient_gets_its_550_and_the_others_their_mail(relay, sink):
    sink.answers[f"RCPT TO:<{BOB}>"] = "550-5.1.1 No such\r\n550 5.1.1 user"
    assert relay.send(MESSAGE, [ANN, BOB, EVE]) == {BOB: (550, b"5.1.1 No such\n5.1.1 user")}
    assert [mail.recipients for mail in sink.mail] == [[ANN, EVE]]


@pytest.mark.parametrize("step", ["MAIL", "RCPT", "DATA", ". "])
@pytest.mark.parametrize("code", [450, 554])
def test_a_refusal_comes_back_as_it_is(relay, sink, step, code):
    sink.answers[step] = f"{code} Not today"
    assert outcome(relay, MESSAGE) == (code, b"Not today")
    sink.answers.clear()
    assert outcome(relay, MESSAGE)[0] == 250


@pytest.mark.parametrize("step", ["greeting", "EHLO", "MAIL", "RCPT", "DATA", "text", ". "])
@pytest.mark.parametrize("fault", [HANG_UP, "421 Closing", "HTTP/1.1 400 Bad Request"])
def test_a_next_hop_that_fails_at_any_step_defers_the_mail(relay, sink, step, fault):
    sink.answers[step] = fault
    assert outcome(relay, MESSAGE)[0] == 451
    assert len(sink.mail) <= 1


@pytest.mark.parametrize(
    ("step", "reply"),
    [
        ("greeting", "554 No"),
        ("EHLO", "502 No"),
        ("DATA", "250 Ok"),
        ("DATA", "354 Go\r\n250 Ok"),
        (". ", "354 Go"),
    ],
)
def test_a_senseless_reply_is_neither_a_bounce_nor_a_success(relay, sink, step, reply):
    sink.answers[step] = reply
    assert outcome(relay, MESSAGE)[0] == 451


def test_connections_are_reused(relay, sink):
    for _ in range(3):
        relay.send(MESSAGE)
    assert len(sink.mail) == 3
    assert len(sink.connections) < 3


@pytest.mark.parametrize("last_words", [b"", b"421 4.4.2 Timeout\r\n", b"250 Stray\r\n"])
def test_a_stale_connection_neither_loses_nor_doubles_a_message(relay, sink, last_words):
    relay.send(b"Subject: one\n")
    sink.drop_connections(last_words)
    relay.send(b"Subject: two\n")
    assert [mail.original for mail in sink.mail] == [b"Subject: one\r\n", b"Subject: two\r\n"]


def test_a_message_is_not_sent_again_when_its_final_reply_is_lost(relay, sink):
    relay.send(MESSAGE)
    sink.answers[". "] = HANG_UP
    assert outcome(relay, MESSAGE)[0] == 451
    assert len(sink.mail) == 2


def test_a_client_that_gives_up_waiting_is_logged(relay, sink):
    sink.answers[". "] = SAY_NOTHING
    client = relay.client()
    begin(client)
    client.send(MESSAGE + b".\r\n")
    eventually(lambda: sink.mail)
    client.close()
    assert "outcome=deferred" in relay.logged("The client left")[0]


def finish_lmtp(client, recipients):
    client.send(MESSAGE + b".\r\n")
    return [client.getreply()[0] for _ in range(recipients)]


def test_lmtp_in_and_smtp_out_answers_each_recipient(relay, sink):
    with relay.client() as client:
        begin(client, ANN, BOB, hello="LHLO")
        assert finish_lmtp(client, 2) == [250, 250]
        assert client.docmd("VRFY me")[0] == 252
    assert [mail.recipients for mail in sink.mail] == [[ANN, BOB]]


class TestLmtpNextHop:
    @pytest.fixture
    def relay(self, relay_with, sink):
        return relay_with({"next_hop": f"lmtp://127.0.0.1:{sink.port}"})

    def test_each_recipient_gets_its_own_reply(self, relay, sink):
        sink.answers |= {"RCPT TO:<no": "550 Unknown", f". <{BOB}>": "452 Full", f". <{EVE}>": "554 Never"}
        with relay.client() as client:
            assert begin(client, ANN, "no@example.net", BOB, EVE, hello="LHLO") == [250, 550, 250, 250]
            assert finish_lmtp(client, 3) == [250, 452, 554]
        assert " outcome=deferred " in relay.logged(f"door=lmtp from={SENDER} to={BOB} ")[-1]

    def test_those_not_yet_answered_are_deferred_when_it_dies(self, relay, sink):
        sink.answers[f". <{BOB}>"] = HANG_UP
        with relay.client() as client:
            begin(client, ANN, BOB, EVE, hello="LHLO")
            assert finish_lmtp(client, 3) == [250, 451, 451]

    def test_smtp_clients_send_one_recipient_at_a_time(self, relay, sink):
        sink.answers["RCPT TO:<no"] = "550 Unknown"
        refused = relay.send(MESSAGE, ["no@example.net", ANN, BOB])
        assert {address: code for address, (code, _) in refused.items()} == {"no@example.net": 550, BOB: 452}
        assert [mail.recipients for mail in sink.mail] == [[ANN]]


def test_unix_sockets_on_both_sides(relay_with):
    with public_folder() as folder, running_sink(str(folder / "out")) as sink:
        relay_with({"listen": f"unix:{folder}/in", "next_hop": f"lmtp://unix:{folder}/out"})
        with smtplib.LMTP(str(folder / "in"), local_hostname="client.example.org") as client:
            client.sendmail(SENDER, ANN, MESSAGE)
        assert [mail.original for mail in sink.mail] == [MESSAGE]


def test_a_next_hop_that_is_down_defers_the_mail(relay_with):
    relay = relay_with({"next_hop": f"smtp://127.0.0.1:{free_port()}"})
    assert outcome(relay, MESSAGE) == (451, b"4.4.1 The next hop failed: Connection refused")
    assert relay.logged("Connection refused")


@pytest.mark.parametrize("step", ["greeting", ". "])
def test_a_slow_next_hop_defers_the_mail(relay_with, sink, step):
    relay = relay_with({"next_hop_seconds": 0.3})
    sink.answers[step] = SAY_NOTHING
    assert outcome(relay, MESSAGE) == (451, b"4.4.1 The next hop failed: it did not answer in time")


def test_a_relay_that_is_its_own_next_hop_says_so(bench, relay_with):
    code, text = outcome(relay_with({"next_hop": f"smtp://localhost:{bench.relay.port}"}), MESSAGE)
    assert code == 451
    assert b"the next hop is this relay" in text
