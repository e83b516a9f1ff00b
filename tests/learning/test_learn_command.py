from tests.support.mail import letter
from tests.support.mailboxes import Learner, Maildir, mbox, note


def test_a_store_is_previewed_learned_scored_and_forgotten(mailfilter, tmp_path):
    maildir = Maildir(tmp_path / "Maildir")
    for number in range(30):
        maildir.add("Work", letter(f"The budget review, item {number}.", "Budget", "finance@example.org"))
        maildir.add("Spam", letter(f"Cheap pills, offer {number}!", "Pills", "deals@example.biz"))
    maildir.add("Trash", note())
    probes = mbox(
        letter("A budget review.", "Budget", "finance@example.org"), letter("Cheap pills!", "Pills")
    )
    report = [
        f"{maildir}: 60 learned (folders: 4, messages: 60)",
        "  Spam (spam): 30 learned",
        "  Trash (teaches nothing)",
        "  Work: 30 learned",
    ]

    assert mailfilter("learn", "--dry-run", maildir).stdout.decode().splitlines()[:-1] == report
    assert not mailfilter.state.exists()
    assert mailfilter("learn", maildir).stdout.decode().splitlines() == report
    ham, spam = mailfilter.score("-", stdin=probes)
    assert ham["log_odds"] < spam["log_odds"]
    assert ham["folders"][0]["name"] == "Work"

    assert mailfilter("forget", maildir).stdout == b"60 forgotten\n"
    assert b"60 learned" in mailfilter("learn", "--dry-run", maildir).stdout


def test_a_forgotten_message_is_not_learned_again_where_it_lies(mailfilter, tmp_path):
    maildir, learner = Maildir(tmp_path / "Maildir"), Learner(mailfilter.state)
    raw = maildir.add("Junk", note())
    learner.scan(maildir)
    assert mailfilter("forget", maildir.file(raw)).stdout == b"1 forgotten\n"
    maildir.add("Junk", note())
    learner.scan(maildir)
    assert learner.taught(raw) is None


def test_unreadable_messages_are_counted_and_the_rest_are_learned(mailfilter, tmp_path):
    (tmp_path / "empty").touch()
    raw = note()
    done = mailfilter(
        "learn", "--spam", tmp_path / "miss\x1bing", "-", tmp_path / "empty", stdin=raw, status=66
    )
    assert done.stdout == b"1 learned\n"
    assert b"2 could not be read" in done.stderr
    assert b"\x1b" not in done.stderr
    assert b"1 relabelled" in mailfilter("learn", "--ham", "--dry-run", "-", stdin=raw).stdout
    assert Learner(mailfilter.state).taught(raw) == "spam"


def test_forwarded_spam_is_learned_and_never_its_covering_note(mailfilter):
    spam, inline = note(), letter("Look at this one.")
    parts = f"--b\n\nSee the attachment.\n--b\nContent-Type: message/rfc822\n\n{spam.decode()}\n--b--"
    forward = letter(parts, content_type="multipart/mixed; boundary=b")
    done = mailfilter("learn", "--spam", "--attached", "-", stdin=mbox(forward, inline), status=66)
    assert b"no message is attached" in done.stderr
    assert [Learner(mailfilter.state).taught(raw) for raw in (spam, forward, inline)] == ["spam", None, None]
