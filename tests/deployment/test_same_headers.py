"""Every door gives the same verdict and headers for the same message."""

import smtplib

import pytest

from tests.support.command import Command
from tests.support.mail import letter
from tests.support.milter import Mta, inserted
from tests.support.relay import crlf
from tests.support.site import SALES, SENDER, mail, our_headers
from tests.support.spamc import spamc

# The forged score would hide the hop above it from a door that took the message for one read back.
ARRIVAL = (
    f"Return-Path: <{SENDER}>\r\n"
    "Received: from out.example.net (out.example.net [192.0.2.7]) by mail.example.org\r\n"
    "X-Mailfilter-Score: ham\r\n"
).encode()

MESSAGES = {
    "spam": mail("spam"),
    "routed": mail("budget"),
    "japanese": crlf(letter("来週の予算会議は、都合により木曜日の午前十時からに変更となりました。", "会議")),
}


@pytest.mark.parametrize("name", MESSAGES)
def test_every_door_gives_the_relays_headers(service, tmp_path, name):
    raw, relay = ARRIVAL + MESSAGES[name], service.relay
    relay.send(raw, SALES, SENDER)
    expected = our_headers(service.next_hop.mail[-1].data)
    assert "X-Mailfilter-Summary" in dict(expected)

    with smtplib.LMTP("127.0.0.1", relay.port, "client.example.net") as client:
        client.sendmail(SENDER, SALES, raw)
    with Mta(service.milter) as mta:
        mta.connect()
        mta.begin(SENDER)
        packets = mta.finish(raw, SALES)
    alone = Command(tmp_path, "users: {domains: [example.org]}")
    answers = {
        "lmtp": service.next_hop.mail[-1].data,
        "milter": inserted(packets),
        "spamd": spamc(service.spamd, raw),
        "spamd's report": spamc(service.spamd, raw, "-R").partition(b"\n")[2],
        "filter through serve": relay.command("filter", "--user", SALES, stdin=raw).stdout,
        "filter alone": alone("filter", "--user", SALES, "--state", relay.state, stdin=raw).stdout,
    }
    assert {door: our_headers(answer) for door, answer in answers.items()} == dict.fromkeys(answers, expected)
    assert relay.logged("door=pipe")
