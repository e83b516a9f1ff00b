import socket
import threading
from datetime import datetime, timedelta

import pytest

from mailfilter.errors import Failure
from mailfilter.mailboxes import imap as imap_reader
from mailfilter.mailboxes import imap_login
from mailfilter.store.ledger import Changes
from tests.support.dovecot import PASSWORD, running_dovecot
from tests.support.mailboxes import Learner, note

SETTINGS = """
namespace inbox {
  prefix = INBOX.
  mailbox Pourriel {
    auto = create
    special_use = \\Junk
  }
}
namespace {
  type = public
  prefix = Notices.
  separator = .
  location = maildir:~/notices
  subscriptions = no
}
"""


@pytest.fixture(scope="module")
def dovecot():
    with running_dovecot(SETTINGS, tls=True, separator=".") as server:
        yield server


@pytest.fixture
def user(request):
    return f"{request.node.originalname}@example.org"


@pytest.fixture
def client(dovecot, user):
    with dovecot.imap(user) as client:
        yield client


@pytest.fixture
def url(dovecot, user):
    return f"imaps://{user}@localhost:{dovecot.imaps_port}"


@pytest.fixture
def learner(tmp_path, dovecot, monkeypatch):
    monkeypatch.setenv("MAILFILTER_IMAP_PASSWORD", PASSWORD)
    return Learner(tmp_path / "state", imap_ca_file=dovecot.authority)


@pytest.fixture
def downloads(monkeypatch):
    """The UIDs whose bodies are asked for."""
    uids, fetch = [], imap_login.IMAPClient.fetch

    def spy(self, messages, items):
        uids.extend(messages if "BODY.PEEK[]" in items else ())
        return fetch(self, messages, items)

    monkeypatch.setattr(imap_login.IMAPClient, "fetch", spy)
    return uids


def put(client, folder, raw, flags=(), days_old=0):
    if not client.folder_exists(folder):
        client.create_folder(folder)
    client.append(folder, raw, flags, datetime.now() - timedelta(days_old))
    return raw


def test_folders_are_labels_and_nothing_is_changed(client, learner, url):
    expected = {
        "INBOX": "INBOX",
        "INBOX.仕事.予算": "仕事/予算",
        "INBOX.2026": "2026",
        "INBOX.Pourriel": "spam",
        "INBOX.Sent": "ham",
        "INBOX.ゴミ箱": None,
        "Notices.Staff": None,
    }
    raws = {folder: put(client, folder, note()) for folder in expected}
    deleted = put(client, "INBOX", note(), ["\\Deleted"])
    learner.scan(url)
    assert {folder: learner.taught(raw) for folder, raw in raws.items()} == expected
    assert learner.taught(deleted) is None
    assert learner.layout().junk == "Pourriel"
    assert client.folder_status("INBOX", ["UNSEEN", "RECENT"]) == {b"UNSEEN": 2, b"RECENT": 2}


def test_a_rescan_downloads_only_what_is_new_and_follows_flags_and_moves(client, learner, url, downloads):
    kept, missed = (put(client, "INBOX", note("INBOX"), days_old=5) for _ in range(2))
    assert learner.scan(url).waiting == 2
    downloads.clear()
    assert learner.scan(url).changes == {}
    assert downloads == []

    client.select_folder("INBOX")
    client.add_flags([1], ["\\Seen", "Urgent"])
    client.move([2], "INBOX.Pourriel")
    learner.scan(url)
    assert (learner.taught(kept), learner.lesson(kept).tags, learner.taught(missed)) == (
        "INBOX",
        ("urgent",),
        "spam",
    )


def test_a_new_uidvalidity_is_read_again_and_is_no_move(client, learner, url):
    filed, own = put(client, "INBOX.Work", note("Work")), note()
    learner.scan(url)
    client.delete_folder("INBOX.Work")
    put(client, "INBOX.Work", own)  # it takes UID 1 again
    put(client, "INBOX.Work", filed)
    assert learner.scan(url).changes == {"Work": Changes(added=1)}
    assert (learner.taught(own), learner.taught(filed)) == ("Work", None)


def test_a_server_that_goes_away_leaves_what_was_downloaded(client, learner, url, monkeypatch, downloads):
    raws = [put(client, "INBOX", note()) for _ in range(3)]
    select = imap_login.IMAPClient.select_folder

    def refuse(*_, **__):
        raise ConnectionRefusedError

    def cut_after_one(self, *arguments, **options):
        if downloads:
            self.socket().shutdown(socket.SHUT_RDWR)
            patch.setattr(socket, "create_connection", refuse)
        return select(self, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(imap_reader, "_BATCH_BYTES", 1)
        patch.setattr(imap_login.IMAPClient, "select_folder", cut_after_one)
        with pytest.raises(Failure) as failure:
            learner.scan(url)
    assert failure.value.status == 75
    assert [learner.taught(raw) for raw in raws] == ["INBOX", None, None]
    assert learner.scan(url).changes == {"INBOX": Changes(added=2)}


def test_a_message_on_which_dovecot_hangs_up_does_not_stop_the_rest(client, dovecot, user, learner, url):
    first, damaged, last = (put(client, "INBOX", note()) for _ in range(3))
    [file] = (file for file in dovecot.maildir(user).glob("*/*,S=*") if damaged in file.read_bytes())
    file.chmod(0)
    with pytest.raises(Failure, match="1 could not be read"):
        learner.scan(url)
    assert [learner.taught(raw) for raw in (first, damaged, last)] == ["INBOX", None, "INBOX"]


def test_the_command_takes_a_password_file_as_windows_saves_it(client, dovecot, user, mailfilter, tmp_path):
    put(client, "INBOX", note())
    (tmp_path / "password").write_bytes(f"\ufeff{PASSWORD}\r\n".encode())
    url = f"imap://{user.replace('@', '%40')}@127.0.0.1:{dovecot.imap_port}"
    assert (
        b"1 learned" in mailfilter("learn", "--dry-run", "--password-file", tmp_path / "password", url).stdout
    )


def test_an_untrusted_certificate_and_a_wrong_password_are_named(learner, url, monkeypatch):
    monkeypatch.setenv("MAILFILTER_IMAP_PASSWORD", "wrong")
    with pytest.raises(Failure, match="login refused"):
        learner.scan(url)
    learner.configure()
    with pytest.raises(Failure, match="certificate is not trusted"):
        learner.scan(url)


def test_beyond_this_machine_starttls_is_required_and_verified(client, dovecot, user, learner, monkeypatch):
    monkeypatch.setattr(imap_login, "_is_on_this_machine", lambda _: False)
    raw, url = put(client, "INBOX", note()), f"imap://{user}@localhost:{dovecot.imap_port}"
    learner.scan(url)
    assert learner.taught(raw) == "INBOX"
    learner.configure()
    with pytest.raises(Failure, match="certificate is not trusted"):
        learner.scan(url)


def test_no_password_goes_to_a_server_without_starttls(tmp_path, monkeypatch):
    monkeypatch.setattr(imap_login, "_is_on_this_machine", lambda _: False)
    monkeypatch.setenv("MAILFILTER_IMAP_PASSWORD", PASSWORD)
    heard = []

    def answer(listener):
        with listener.accept()[0] as connection, connection.makefile("rb") as lines:
            connection.sendall(b"* OK ready\r\n")
            for line in lines:
                heard.append(line.split()[1])
                connection.sendall(b"* CAPABILITY IMAP4rev1\r\n%s OK done\r\n" % line.split()[0])

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = threading.Thread(target=answer, args=[listener])
        server.start()
        with pytest.raises(Failure, match="offers no STARTTLS"):
            Learner(tmp_path).scan(f"imap://me@127.0.0.1:{listener.getsockname()[1]}")
        server.join()
    assert set(heard) == {b"CAPABILITY"}


@pytest.mark.parametrize(
    "url", ["imaps://me:s3cret@localhost", "imaps://me:s3cret/x@localhost", "imaps://localhost"]
)
def test_a_bad_url_is_refused_without_being_repeated(url):
    with pytest.raises(Failure) as failure:
        imap_login.account_in(url)
    assert failure.value.status == 64
    assert "s3cret" not in str(failure.value)
