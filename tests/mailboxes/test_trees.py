import gzip

import pytest

from mailfilter.errors import Failure
from mailfilter.mailboxes.tree import Tree
from tests.support.mail import letter
from tests.support.mailboxes import Learner, Maildir, mbox, note

A, B, C = note(), note(), note()


def plant(root, files):
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root


def contents(root):
    return {
        folder.name: [entry.source.read() for entry in folder.entries()]
        for folder in Tree(str(root)).folders()
    }


LAYOUTS = {
    "maildir++": {"cur/1:2,S": A, ".Work.&TtVOiw-/new/2": B, ".Junk/cur/3:2,": gzip.compress(C), "tmp/4": C},
    "fs": {
        "cur/1": A,
        "Work/&TtVOiw-/cur/2": B,
        "Junk/cur/3": C,
        "dovecot.index": b"",
        "subscriptions": b"Junk",
    },
    "mbsync": {"Inbox/cur/1;2,S": A, "Work/仕事/cur/2": B, "Junk/cur/3": C, ".notmuch/x": b"x"},
    "dovecot mbox": {"inbox": mbox(A), "Work/&TtVOiw-": mbox(B), "Junk": mbox(C), ".imap/Junk/index": b""},
    "thunderbird": {
        "Inbox": mbox(A),
        "Inbox.msf": b"",
        "Work.sbd/仕事": mbox(B),
        "Junk": mbox(C),
        "msgFilterRules.dat": b'version="9"',
        "filterlog.html": b"<html>",
    },
    "exported": {
        "INBOX.mbox/mbox": mbox(A),
        "Work/仕事.mbox": mbox(B),
        "Junk.mbox.gz": gzip.compress(mbox(C)),
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_folders(tmp_path, layout):
    assert contents(plant(tmp_path, LAYOUTS[layout])) == {"INBOX": [A], "Work/仕事": [B], "Junk": [C]}


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("home/Maildir/.Work", "one folder of a mailbox"),
        ("synced/Spam", "one folder of a mailbox"),
        ("home", "a mailbox of its own"),
        ("loose", "no Maildir or mbox"),
        ("saved", "no Maildir or mbox"),
        ("loose/1.eml", "not a tree of folders"),
        ("nowhere", "does not exist"),
    ],
)
def test_a_path_that_would_mislabel_mail_is_refused(tmp_path, given, complaint):
    files = ["home/Maildir/cur/1", "home/Maildir/.Work/cur/2", "synced/Spam/cur/3", "loose/1.eml"]
    plant(tmp_path, dict.fromkeys(files, A) | {f"saved/{number}": mbox(A) for number in range(10)})
    with pytest.raises(Failure, match=complaint):
        contents(tmp_path / given)


def test_a_linked_maildir_is_someone_elses(tmp_path):
    mine, theirs = Maildir(tmp_path / "mine"), Maildir(tmp_path / "theirs")
    theirs.add("Team", A)
    (mine.root / ".Team").symlink_to(theirs.folder("Team"))
    learner = Learner(tmp_path / "state")
    learner.scan(mine)
    assert learner.taught(A) is None
    assert "Team" in learner.layout().gone


def test_dovecot_keywords_become_tags(tmp_path):
    maildir, learner = Maildir(tmp_path / "mail"), Learner(tmp_path / "state")
    (maildir.root / "dovecot-keywords").write_text("0 NonJunk\n1 Urgent\n2 $label2\n")
    maildir.add("INBOX", A, flags="Sab")
    learner.scan(maildir)
    assert learner.lesson(A).tags == ("urgent",)
    maildir.flag(A, "Sc")
    learner.scan(maildir)
    assert learner.lesson(A).tags == ("$label2",)


def test_thunderbird_reads_tags_moves_and_compacts(tmp_path):
    def stored(subject, status, keys=""):
        return letter(
            subject=subject, x_mailfilter_folder="INBOX", x_mozilla_status=status, x_mozilla_keys=keys
        )

    root, learner = tmp_path / "Local Folders", Learner(tmp_path / "state")
    offer, report = stored("Offer", "0000"), stored("Report", "0000")
    learner.scan(plant(root, {"Inbox": mbox(offer, report), "Junk": b""}))
    assert (learner.taught(offer), learner.taught(report)) == (None, None)

    read = stored("Report", "0001", "$label1 todo   ")
    learner.scan(plant(root, {"Inbox": mbox(stored("Offer", "0008"), read), "Junk": mbox(offer)}))
    assert (learner.taught(offer), learner.taught(report)) == ("spam", "INBOX")
    assert learner.lesson(report).tags == ("$label1", "todo")

    assert learner.scan(plant(root, {"Inbox": mbox(read)})).changes == {}
