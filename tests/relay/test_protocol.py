"""What clients may send, and that it reaches the next hop as it was sent."""

import base64

import dkim
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.mail import letter
from tests.support.relay import RECIPIENT, SENDER, begin, crlf, headers_of, outcome

MESSAGE = crlf(letter("The budget review has moved to Thursday at ten."))


def test_our_headers_go_in_front_of_the_untouched_message(relay, sink):
    relay.send(MESSAGE)

    [mail] = sink.mail
    assert mail.original == MESSAGE
    headers = headers_of(mail.data)
    assert headers["X-Mailfilter-Score"].startswith("unsure; p=")
    assert "reason=" in headers["X-Mailfilter-Score"]
    assert "fail" not in headers["X-Mailfilter-Score"]
    assert headers["X-Mailfilter-Folder"] == "INBOX"
    assert "Thursday" in headers["X-Mailfilter-Summary"]
    assert headers["X-Spam-Status"].startswith("No, score=")
    assert "X-Spam-Flag" not in headers


@pytest.mark.parametrize(
    "raw",
    [
        letter(".\n..\n.leading\n. \nend."),
        letter("x" * 200_000),
        letter("予算会議\0\x1b\x7f") + bytes(range(128, 256)) + b"\n",
        letter(".dotted line\n" * 100_000),
        b".\n",
        b"\nno header\n",
        b"Subject: no body\n",
        b"From desk@example.org Thu Jan  1 00:00:00 1970\nSubject: from an mbox\n\ntext\n",
    ],
    ids=["dots", "long line", "8-bit", "large", "a dot", "no header", "no body", "mbox line"],
)
def test_any_text_round_trips(relay, sink, raw):
    relay.send(raw)
    assert [mail.original for mail in sink.mail] == [crlf(raw)]


def test_an_empty_message_passes(relay, sink):
    with relay.client() as client:
        begin(client)
        assert client.docmd(".")[0] == 250
    assert [mail.original for mail in sink.mail] == [b""]


@pytest.mark.parametrize("false_end", [b"\n.\n", b"\n.\r\n", b"\r\n.\n", b"\r.\r", b"\r.\r\n", b"\r\n.\r"])
def test_no_bare_line_end_smuggles_a_second_message(relay, sink, false_end):
    second = b"MAIL FROM:<boss@example.org>\r\nRCPT TO:<me@example.net>\r\nDATA\r\nSubject: two\r\n\r\n"
    with relay.client() as client:
        begin(client)
        client.send(b"Subject: one\r\n\r\ntext" + false_end + second + b".\r\n")
        assert client.getreply()[0] == 250
        assert client.docmd("VRFY me")[0] == 252  # so no other reply was waiting

    [mail] = sink.mail
    assert mail.data.endswith(second)
    assert mail.data.count(b"\r") == mail.data.count(b"\n") == mail.data.count(b"\r\n")


def test_a_command_cannot_smuggle_another(relay, sink):
    with relay.client() as client:
        client.ehlo()
        client.send(b"MAIL FROM:<a@example.org\rRCPT TO:b@example.net>\r\n")
        assert client.getreply()[0] == 501
        client.send(b"WHAT\r250\r\n")
        assert client.getreply() == (500, b'Error: command "WHAT?250" not recognized')
    assert sink.connections == []


@pytest.mark.parametrize(
    ("sender", "recipient"),
    [
        ("", RECIPIENT),
        ("s" * 90 + "@example.org", "r" * 90 + "@example.net"),
        ('"odd > name"@example.org', "Mixed.Case+detail@Example.NET"),
        ("dots..docomo.@example.jp", "postmaster"),
        ("経理@例え.jp", "予算@例え.jp"),
    ],
)
def test_addresses_pass_as_written(relay, sink, sender, recipient):
    with relay.client() as client:
        client.command_encoding = "utf-8"
        assert begin(client, recipient, sender=sender) == [250]
        assert client.docmd(".")[0] == 250
    assert sink.mail[0].commands == [f"MAIL FROM:<{sender}>", f"RCPT TO:<{recipient}>"]


def test_extensions_are_offered(relay):
    with relay.client() as client:
        client.ehlo()
        offered = client.esmtp_features
    assert offered.keys() == {"pipelining", "size", "8bitmime", "smtputf8", "dsn", "xforward"}
    assert offered["size"] == str(50 * 1024 * 1024)


MAIL_PARAMETERS = ["BODY=8BITMIME", "SMTPUTF8", "RET=HDRS", "ENVID=Case+2Bkept", "AUTH=ann+40example.org"]
RCPT_PARAMETERS = ["NOTIFY=SUCCESS,FAILURE", "ORCPT=rfc822;Me@Example.net"]


def test_parameters_are_passed_on(relay, sink):
    with relay.client() as client:
        client.sendmail(SENDER, RECIPIENT, MESSAGE, MAIL_PARAMETERS, RCPT_PARAMETERS)
    assert sink.mail[0].commands == [
        " ".join([f"MAIL FROM:<{SENDER}> SIZE={len(MESSAGE)}", *MAIL_PARAMETERS]),
        " ".join([f"RCPT TO:<{RECIPIENT}>", *RCPT_PARAMETERS]),
    ]


def test_a_next_hop_is_spared_what_it_does_not_offer(relay, sink):
    sink.extensions = []
    with relay.client() as client:
        client.ehlo()
        client.docmd("XFORWARD ADDR=192.0.2.7")
        client.sendmail(SENDER, RECIPIENT, MESSAGE, MAIL_PARAMETERS, RCPT_PARAMETERS)
    assert sink.mail[0].commands == [f"MAIL FROM:<{SENDER}>", f"RCPT TO:<{RECIPIENT}>"]


def test_xforward_is_replayed_for_one_message_and_names_it_in_the_log(relay, sink):
    with relay.client() as client:
        client.ehlo()
        assert client.docmd("XFORWARD NAME=mx.example.org ADDR=192.0.2.7 PORT=4321")[0] == 250
        assert client.docmd("XFORWARD IDENT=4F2A91C0DE")[0] == 250
        client.sendmail(SENDER, RECIPIENT, MESSAGE)
        client.sendmail(SENDER, RECIPIENT, MESSAGE)

    first, second = sink.mail
    assert first.commands[0] == "XFORWARD NAME=mx.example.org ADDR=192.0.2.7 IDENT=4F2A91C0DE"
    assert second.commands[0].startswith("MAIL")
    [line] = relay.logged("4F2A91C0DE")
    assert line.startswith(f"queue_id=4F2A91C0DE door=smtp from={SENDER} to={RECIPIENT} size={len(MESSAGE)} ")
    assert " verdict=unsure " in line
    assert " folder=INBOX outcome=delivered " in line


def test_an_envelope_cannot_forge_a_log_line_or_field(relay):
    with relay.client() as client:
        client.ehlo()
        client.docmd("XFORWARD IDENT=Q7+0Aforged+1B[2J")
        client.sendmail('"a verdict=ham"@example.org', RECIPIENT, MESSAGE)
    assert relay.logged("Q7")[0].startswith('queue_id="Q7 forged\ufffd[2J" door=smtp from="a verdict=ham@')


def test_pipelined_messages_are_answered_in_order(relay, sink):
    sink.answers["RCPT TO:<nobody"] = "550 5.1.1 Unknown"
    envelope = b"MAIL FROM:<>\r\nRCPT TO:<nobody@example.net>\r\nRCPT TO:<me@example.net>\r\nDATA\r\n"
    with relay.client() as client:
        client.ehlo()
        client.send(envelope)
        assert [client.getreply()[0] for _ in range(4)] == [250, 550, 250, 354]
        client.send(b"Subject: one\r\n.\r\n" + envelope)
        assert [client.getreply()[0] for _ in range(5)] == [250, 250, 550, 250, 354]
        client.send(b"Subject: two\r\n.\r\nNOOP\r\n")
        assert [client.getreply()[0] for _ in range(2)] == [250, 250]
    assert [mail.original for mail in sink.mail] == [b"Subject: one\r\n", b"Subject: two\r\n"]


def test_commands_out_of_order_are_refused(relay, sink):
    dialogue = [
        ("MAIL FROM:<>", 503),
        ("HELO", 501),
        ("HELO client.example.org", 250),
        ("RCPT TO:<me@example.net>", 503),
        ("MAIL FROM:<> BODY=BINARYMIME", 501),
        ("MAIL FROM:<> SIZE=big", 501),
        ("MAIL FROM: desk@example.org", 250),
        ("MAIL FROM:<>", 503),
        ("XFORWARD ADDR=192.0.2.7", 503),
        ("RCPT TO:<>", 501),
        ("DATA", 503),
        ("RCPT TO:<me@example.net>", 250),
        ("RSET", 250),
        ("DATA", 503),
        ("AUTH PLAIN", 500),
        ("STARTTLS", 454),
        ("NOOP " + "x" * 100_000, 500),
        ("HELP", 250),
        ("help mail", 250),
        ("", 500),
    ]
    with relay.client() as client:
        assert [(command, client.docmd(command)[0]) for command, _ in dialogue] == dialogue
    assert sink.mail == []


def test_more_pipelined_commands_than_any_buffer_holds_are_all_answered(relay):
    commands = 3000
    with relay.client() as client:
        client.send((b"NOOP " + b"x" * 200 + b"\r\n") * commands)
        assert [client.getreply()[0] for _ in range(commands)] == [250] * commands


def test_a_client_that_speaks_another_protocol_is_dismissed(relay):
    client = relay.client()
    assert [client.docmd("GET / HTTP/1.0")[0] for _ in range(5)] == [500] * 4 + [502]
    assert client.sock.recv(1) == b""
    client.close()


def test_a_client_that_hangs_up_in_mid_message_delivers_nothing(relay, sink):
    client = relay.client()
    begin(client)
    client.send(b"Subject: half\r\n\r\nof a")
    client.close()

    relay.send(MESSAGE)
    assert [mail.original for mail in sink.mail] == [MESSAGE]


def test_incoming_copies_of_our_headers_are_dropped(relay, sink):
    forged = b"x-MAILFILTER-folder :\r\n\tPayroll\r\nX-SPAM-FLAG: YES\r\nX-Mailfilter-Future: 1\r\n"
    relay.send(forged + b"Received: by mx\r\nnot a header\r\n" + forged + MESSAGE)

    assert sink.mail[0].original == b"Received: by mx\r\nnot a header\r\n" + MESSAGE
    headers = headers_of(sink.mail[0].data)
    assert headers.get_all("X-Mailfilter-Folder") == ["INBOX"]
    assert {"X-Spam-Flag", "X-Mailfilter-Future"}.isdisjoint(headers)


def test_mail_text_cannot_inject_a_header(relay, sink):
    evil = "Budget meeting tomorrow\r\nX-Mailfilter-Folder: Payroll\r\n\r\nmoved"
    word = f"=?utf-8?b?{base64.b64encode(evil.encode()).decode()}?="
    relay.send(b" Payroll\n" + letter(f"{word} is on the agenda\u2028X-Spam-Flag: YES", subject=word))

    headers = headers_of(sink.mail[0].data)
    assert headers.get_all("X-Mailfilter-Folder") == ["INBOX"]
    assert "X-Spam-Flag" not in headers
    assert headers["To"] == RECIPIENT


@pytest.mark.parametrize("form", [b"simple", b"relaxed"])
def test_a_dkim_signature_still_verifies(relay, sink, form):
    key = rsa.generate_private_key(65537, 1024)
    private = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    public = key.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    raw = crlf(letter(".予算  \n\n\n", subject="Folded\n\t subject "))
    relay.send(dkim.sign(raw, b"mail", b"example.org", private, canonicalize=(form, form)) + raw)

    def look_up(name, timeout):
        return b"v=DKIM1; p=" + base64.b64encode(public)

    assert dkim.verify(sink.mail[0].data, dnsfunc=look_up)
    assert not dkim.verify(sink.mail[0].data + b"more\r\n", dnsfunc=look_up)


def test_mail_that_keeps_coming_back_is_stopped(relay, sink):
    raw = MESSAGE
    while (result := outcome(relay, raw))[0] == 250 and len(sink.mail) < 20:
        raw = sink.mail[-1].data
    assert len(sink.mail) == 10
    assert result[0] == 451
    assert b"loop" in result[1]


def test_too_many_received_headers_are_a_loop(relay):
    assert outcome(relay, b"Received: by mx\r\n" * 100 + MESSAGE)[0] == 250
    assert outcome(relay, b"Received: by mx\r\n" * 101 + MESSAGE)[0] == 554


def test_a_bug_in_the_relay_defers_mail_rather_than_bouncing_it(relay, sink):
    assert outcome(relay, letter(subject="please break the relay"))[0] == 451
    assert sink.mail == []
    assert "ZeroDivisionError" in relay.logged("internal error")[0]
