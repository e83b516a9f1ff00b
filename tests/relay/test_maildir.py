"""Delivery into Maildirs, and what the relay does with a verdict."""

import errno
import os
import stat

import pytest

from mailfilter.config.load import load_config
from mailfilter.doors.smtp.commands import Party
from mailfilter.doors.smtp.maildir_hop import MaildirHop
from mailfilter.doors.smtp.reply import Refusal
from tests.support import lessons
from tests.support.daemons import eventually
from tests.support.mail import letter
from tests.support.relay import SENDER, crlf, headers_of, outcome, running_relay

MESSAGE = crlf(letter())
SPAM = crlf(letter(subject="Prize", sender="lottery@example.com"))
BLOCK = {"block": ["example.com"]}


def files(root):
    """The directory of each message under `root`."""
    return sorted(str(path.parent.relative_to(root)) for path in root.rglob("*.R*"))


def test_with_nothing_configured_mail_is_filed_by_what_the_running_relay_learns(tmp_path):
    def folder_of(raw):
        before = set(relay.delivered())
        relay.send(raw)
        [path] = set(relay.delivered()) - before
        return path.parent.parent.name, headers_of(path.read_bytes())["X-Mailfilter-Folder"]

    with running_relay(tmp_path) as relay:
        assert folder_of(lessons.mail("spam", 999)) == ("Maildir", "INBOX")
        [first] = relay.delivered()
        assert first.read_bytes().startswith(f"Return-Path: <{SENDER}>\r\nX-Spam-Status: No".encode())
        assert first.read_bytes().endswith(crlf(lessons.mail("spam", 999)))

        lessons.teach(load_config(relay.config, {"state": relay.state}), lessons.course(60))
        eventually(lambda: folder_of(lessons.mail("spam", 999)) == (".Junk", "Junk"), relay.log)
        assert folder_of(lessons.mail("旅行", 999)) == (".&ZcWITA-", "旅行")

    junk = relay.state / "Maildir" / ".Junk"
    assert {path.name for path in junk.iterdir()} == {"cur", "new", "tmp", "maildirfolder"}
    made_by_serve = [relay.state, junk, *relay.delivered(), *relay.state.glob("history*")]
    assert [path for path in made_by_serve if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)] == []


def test_the_default_maildir_never_swallows_a_mail_servers_mail(relay_with):
    with relay_with({"next_hop": None}).client() as client:
        client.ehlo()
        for command in ("XFORWARD ADDR=192.0.2.7", "MAIL FROM:<>"):
            code, text = client.docmd(command)
            assert code == 451
            assert b"serve.next_hop" in text
            client.rset()


class TestUsers:
    @pytest.fixture
    def relay(self, relay_with, tmp_path):
        users = {
            "accounts": {"ann": ["ann@example.net"], "bob": ["bob@example.net"]},
            "domains": ["example.jp"],
        }
        return relay_with({"next_hop": f"maildir:{tmp_path}/mail"}, users=users, spam=BLOCK)

    def test_each_has_a_maildir_of_their_own(self, relay, tmp_path):
        relay.send(SPAM, ["Ann+lists@example.net", '"ann"@example.net'])
        assert files(tmp_path) == ["mail/ann/.Junk/new"]

        refused = relay.send(MESSAGE, ["ann@example.net", "nobody@example.net", "bob@example.net"])
        assert [(address, code) for address, (code, _) in refused.items()] == [("nobody@example.net", 550)]
        assert files(tmp_path) == ["mail/ann/.Junk/new", "mail/ann/new", "mail/bob/new"]

    def test_shared_spam_goes_to_each_ones_own_junk_folder(self, relay, tmp_path):
        relay.command("learn", "--user", "bob", "--folder", "Spam", "-", stdin=SPAM)
        try:
            relay.reload()  # new workers see the lesson at once
            relay.send(SPAM, ["ann@example.net", "bob@example.net"])
            assert files(tmp_path) == ["mail/ann/.Junk/new", "mail/bob/.Spam/new"]
        finally:
            relay.command("erase", "bob")

    def test_no_address_leads_into_anothers_maildir(self, relay, tmp_path):
        relay.send(MESSAGE, ["ann/.x@example.jp", "../x@example.jp", "ann%2F.x@example.jp"])
        assert files(tmp_path) == [
            "mail/%2E.%2Fx@example.jp/new",
            "mail/ann%252f.x@example.jp/new",
            "mail/ann%2F.x@example.jp/new",
        ]

    def test_all_get_their_copy_or_none_does(self, relay, tmp_path):
        (tmp_path / "mail/bob").mkdir(parents=True)
        (tmp_path / "mail/bob/new").write_text("in the way")
        assert outcome(relay, MESSAGE, to=["ann@example.net", "bob@example.net"])[0] == 451
        assert files(tmp_path) == []
        assert relay.logged(f"{tmp_path}/mail/bob/new")


class TestSyncing:
    @pytest.fixture
    async def delivery(self, tmp_path):
        users = load_config(None, {"users.domains": ["example.net"]}).users
        delivery = MaildirHop(f"{tmp_path}/{{user}}/Maildir", users, "relay").delivery()
        for name in ("ann", "bob"):
            await delivery.add(Party(f"{name}@example.net", {}))
        return delivery

    async def test_the_file_and_then_its_directory_are_synced(self, delivery, tmp_path, monkeypatch):
        synced = []
        monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
        await delivery.send(lambda: iter([MESSAGE]), lambda _: "INBOX")
        [file] = (tmp_path / "ann@example.net/Maildir/new").iterdir()
        assert synced.index(file.stat().st_ino) < synced.index(file.parent.stat().st_ino)

    async def test_a_disk_that_fills_up_takes_back_the_first_copy(self, delivery, tmp_path, monkeypatch):
        def sync(descriptor):
            if any((tmp_path / "ann@example.net/Maildir/new").glob("*")):
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", sync)
        with pytest.raises(Refusal, match=r"452 4\.3\.1"):
            await delivery.send(lambda: iter([MESSAGE]), lambda _: "INBOX")
        assert files(tmp_path) == []


def test_by_default_spam_is_neither_tagged_nor_rejected(relay_with, sink):
    relay_with(spam=BLOCK).send(SPAM)
    assert sink.mail[0].original == SPAM
    assert headers_of(sink.mail[0].data)["X-Spam-Flag"] == "YES"


def test_spam_can_be_tagged(relay_with, sink):
    relay = relay_with(spam=BLOCK | {"subject_tag": "[迷惑]"})
    relay.send(SPAM)
    relay.send(MESSAGE)
    assert [headers_of(mail.data)["Subject"] for mail in sink.mail] == ["[迷惑] Prize", "Note"]


def test_spam_can_be_rejected(relay_with, sink):
    relay = relay_with(spam=BLOCK | {"reject_threshold": 0.999})
    assert [outcome(relay, raw)[0] for raw in (SPAM, MESSAGE)] == [550, 250]
    assert [mail.original for mail in sink.mail] == [MESSAGE]
    assert relay.logged("verdict=spam score=1000.0 folder=Junk outcome=rejected")
