"""Each recipe of config/postfix, from a stranger's SMTP client to the user's IMAP folder."""

import re
import smtplib
from contextlib import ExitStack

import dkim
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.daemons import eventually, free_port
from tests.support.postfix import running_postfix
from tests.support.relay import running_relay
from tests.support.site import (
    AUDIT,
    BUDGET_FOLDER,
    FORGED,
    SALES,
    SENDER,
    find_by_imap,
    mail,
    our_headers,
    parsed,
)

BUDGET_MAILBOX = BUDGET_FOLDER.replace("/", ".")
AWAY = "away@example.net"


def recipes(*names):
    return pytest.mark.parametrize("postfix", names, indirect=True)


every_recipe = recipes("after-queue", "before-queue", "lmtp", "milter")


@pytest.fixture(scope="module")
def servers(site, service, outside, trained, tmp_path_factory):
    """Starts a recipe's Postfix when it is first asked for."""
    started = {}

    def start(name):
        places = {"10025": site.relay.port, "11332": service.milter}
        if name.endswith("queue"):
            folder, way_back = tmp_path_factory.mktemp(name), free_port()
            settings = {"serve": {"next_hop": f"smtp://127.0.0.1:{way_back}"}}
            settings["users"] = {"domains": ["example.org"]}
            relay = stack.enter_context(running_relay(folder, settings, state=trained(folder)))
            places = {"10025": relay.port, "10026": way_back}
        started[name] = stack.enter_context(running_postfix(name, places, site.dovecot, outside.port))
        return started[name]

    with ExitStack() as stack:
        yield lambda name: started.get(name) or start(name)


@pytest.fixture
def postfix(request, servers):
    server = servers(request.param)
    yield server
    print(server.log())


@pytest.fixture(scope="module")
def dkim_keys():
    key = rsa.generate_private_key(65537, 1024)
    encoding, forms = serialization.Encoding.PEM, serialization
    private = key.private_bytes(encoding, forms.PrivateFormat.TraditionalOpenSSL, forms.NoEncryption())
    public = key.public_key().public_bytes(encoding, forms.PublicFormat.SubjectPublicKeyInfo)
    return private, b"v=DKIM1; p=" + b"".join(public.splitlines()[1:-1])


def send(postfix, raw, *recipients, **options):
    with postfix.smtp() as client:
        client.sendmail(SENDER, recipients, raw, **options)


def left_the_site(outside, sent):
    identifier = parsed(sent)["message-id"].encode()
    return eventually(lambda: [mail.data for mail in outside.mail if identifier in mail.data])[0]


@every_recipe
@pytest.mark.parametrize("topic", ["spam", "budget"])
def test_mail_arrives_in_its_folder(postfix, topic):
    raw, folder = mail(topic), {"spam": "Junk", "budget": BUDGET_MAILBOX}[topic]
    send(postfix, raw, SALES)
    assert find_by_imap(postfix.dovecot, SALES, raw)[0] == folder


@every_recipe
def test_forged_headers_steer_nothing_and_a_signature_still_verifies(postfix, dkim_keys):
    private, record = dkim_keys
    raw = b"References: <a@example.net>\r\n\t<b@example.net>\r\n" + mail("lunch") + b".a dot\r\n"
    strict = (b"simple", b"simple")
    raw = dkim.sign(raw, b"test", b"example.net", private, canonicalize=strict) + FORGED + raw
    send(postfix, raw, SALES)
    folder, arrived = find_by_imap(postfix.dovecot, SALES, raw)
    assert folder == "INBOX"
    assert b"Forged" not in arrived
    assert b"x-spam-flag" not in arrived.lower()
    assert dkim.verify(arrived, dnsfunc=lambda *_, **__: record)


@recipes("after-queue", "lmtp")
def test_each_recipient_gets_their_own_folder(postfix):
    raw = mail("budget")
    send(postfix, raw, SALES, AUDIT)
    assert find_by_imap(postfix.dovecot, SALES, raw)[0] == BUDGET_MAILBOX
    assert find_by_imap(postfix.dovecot, AUDIT, raw)[0] == "Accounts"


@recipes("before-queue", "milter")
def test_recipients_who_share_headers_see_nobodys_folder(postfix):
    raw = mail("budget")
    send(postfix, raw, SALES, AUDIT)
    for user in (SALES, AUDIT):
        _, arrived = find_by_imap(postfix.dovecot, user, raw)
        assert parsed(arrived)["x-mailfilter-folder"] == "INBOX"


@every_recipe
def test_mail_forwarded_by_an_alias_leaves_without_our_headers(postfix, outside):
    raw = mail("spam")
    send(postfix, raw, "forwarded@example.org")
    assert our_headers(left_the_site(outside, raw)) == []


@every_recipe
def test_a_bounce_does_not_quote_our_headers(postfix, outside):
    raw = mail("budget") + b"The mailbox takes no message of this size.\r\n" * 600
    send(postfix, raw, SALES)
    bounce = left_the_site(outside, raw)
    assert b"Action: failed" in bounce
    assert b"Subject: Budget review" in bounce
    assert not re.search(rb"(?i)x-mailfilter|x-spam|=\?utf-8\?|[+-]\d+\.\d\b", bounce)


@every_recipe
def test_a_delivery_report_does_not_quote_our_headers(postfix, outside):
    raw = mail("budget")
    send(postfix, raw, SALES, rcpt_options=["NOTIFY=SUCCESS"])
    assert not re.search(rb"(?i)x-mailfilter|x-spam|=\?utf-8\?", left_the_site(outside, raw))


@recipes("after-queue", "before-queue", "milter")
@pytest.mark.parametrize("way", ["submission", "sendmail"])
def test_submitted_mail_is_stripped_and_not_filtered(postfix, outside, way):
    raw = FORGED + mail("spam")
    if way == "sendmail":
        postfix.sendmail(AUDIT, [SALES, AWAY], raw)
    else:
        with postfix.submission(AUDIT) as client:
            client.sendmail(AUDIT, [SALES, AWAY], raw)
    assert our_headers(left_the_site(outside, raw)) == []
    assert our_headers(find_by_imap(postfix.dovecot, SALES, raw)[1]) == []


@recipes("after-queue", "milter")
def test_mail_from_the_sites_own_hosts_is_not_filtered(postfix):
    raw = mail("spam")
    with postfix.smtp(source="127.0.0.1") as client:
        client.sendmail(AUDIT, SALES, raw)
    assert our_headers(find_by_imap(postfix.dovecot, SALES, raw)[1]) == []


@recipes("milter")
def test_one_connection_carries_several_messages_and_aborts(postfix):
    first, second = mail("spam"), mail("budget")
    with postfix.smtp() as client:
        client.sendmail(SENDER, SALES, FORGED + first)
        client.mail(SENDER)
        client.rcpt(AUDIT)
        client.rset()
        client.sendmail(SENDER, SALES, second)
    assert find_by_imap(postfix.dovecot, SALES, first)[0] == "Junk"
    assert find_by_imap(postfix.dovecot, SALES, second)[0] == BUDGET_MAILBOX


@recipes("milter")
def test_the_milter_scores_a_message_as_it_is_scored_when_read_back(postfix, service):
    raw = mail("lunch")
    with postfix.smtp() as client:
        client.docmd("XCLIENT", "ADDR=192.0.2.7 NAME=out.example.net")
        client.sendmail(SENDER, SALES, raw)
    _, arrived = find_by_imap(postfix.dovecot, SALES, raw)
    [read_back] = service.relay.command.score("--user", SALES, "-", stdin=arrived)
    assert f"score={read_back['log_odds']:.1f} " in parsed(arrived)["x-spam-status"]
    queue_id = re.search(rb"\(Postfix\) with ESMTP id (\w+)", arrived)[1].decode()
    assert "door=milter" in service.relay.logged(f"queue_id={queue_id}")[0]


@recipes("milter")
def test_the_milter_refuses_a_message_over_the_limit(postfix):
    with pytest.raises(smtplib.SMTPDataError, match="552"):
        send(postfix, mail("lunch") + (b"x" * 98 + b"\r\n") * 21_000, SALES)


def test_the_milter_tags_and_rejects_when_configured(site, strict_service, outside):
    with running_postfix("milter", {"11332": strict_service.milter}, site.dovecot, outside.port) as postfix:
        with pytest.raises(smtplib.SMTPDataError, match=r"550.*refused as spam"):
            send(postfix, b"X-Nudge: hugely\r\n" + mail("spam"), SALES)
        raw = mail("spam")
        send(postfix, raw, SALES)
        assert b"\r\nSubject: [SPAM] WINNER! FREE cash\r\n" in find_by_imap(site.dovecot, SALES, raw)[1]
