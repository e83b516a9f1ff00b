"""The filter must not teach itself its own mistakes."""

import time

import pytest

from mailfilter.config.learning import Role
from tests.support.mailboxes import DAY, Learner, Maildir, note


@pytest.fixture
def maildir(tmp_path):
    maildir = Maildir(tmp_path / "Maildir")
    maildir.folder("Work")
    return maildir


@pytest.fixture
def learner(tmp_path):
    return Learner(tmp_path / "state")


@pytest.fixture
def taught(learner, maildir):
    """What a message teaches after one more scan."""

    def after_a_scan(raw):
        learner.scan(maildir)
        return learner.taught(raw)

    return after_a_scan


FIRST_SIGHT = [
    # marked, found in, flags, days old, teaches
    (None, "INBOX", "", 0, "INBOX"),
    (None, "Junk", "", 0, "spam"),
    (None, "Sent", "S", 0, "ham"),
    (None, "Trash", "S", 9, None),
    (None, "Drafts", "S", 9, None),
    ("Junk", "Junk", "", 99, None),
    ("Junk", "迷惑メール", "", 99, None),
    ("Work", "Work", "", 99, None),
    ("INBOX", "INBOX", "", 99, None),
    ("INBOX", "All Mail", "", 99, None),
    ("INBOX", "INBOX", "S", 2, None),
    ("Junk", "Junk", "S", 2, None),
    ("INBOX", "INBOX", "S", 4, "INBOX"),
    ("Work", "Work", "S", 4, "Work"),
    ("Junk", "Junk", "S", 4, "spam"),
    ("INBOX", "Junk", "", 0, "spam"),
    ("INBOX", "Work", "", 0, "Work"),
    ("INBOX", "Archive", "", 0, "ham"),
    ("Junk", "INBOX", "", 0, "INBOX"),
    ("Work", "INBOX", "S", 0, "INBOX"),
    ("No such folder", "INBOX", "", 0, None),
]


def test_what_mail_teaches_at_first_sight(maildir, learner):
    raws = [maildir.add(folder, note(marked), flags, days) for marked, folder, flags, days, _ in FIRST_SIGHT]
    learner.scan(maildir)
    assert [
        (*case[:-1], learner.taught(raw)) for case, raw in zip(FIRST_SIGHT, raws, strict=True)
    ] == FIRST_SIGHT


def test_every_move_counts_at_once_even_back_to_the_filters_choice(maildir, taught):
    raw = maildir.add("Work", note("Work"))
    assert taught(raw) is None
    for folder, label in ("Junk", "spam"), ("INBOX", "INBOX"), ("Work", "Work"), ("Archive", "ham"):
        maildir.move(raw, folder)
        assert taught(raw) == label


def test_mail_left_in_inbox_counts_once_it_is_both_read_and_kept(maildir, taught, monkeypatch):
    raw = maildir.add("INBOX", note("INBOX"))
    assert taught(raw) is None
    maildir.flag(raw, "S")
    assert taught(raw) is None
    later = time.time() + 4 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert taught(raw) == "INBOX"
    maildir.flag(raw, "")
    assert taught(raw) == "INBOX"


@pytest.mark.parametrize(
    ("marked", "folder", "days_old", "afterwards"),
    [
        ("INBOX", "INBOX", 4, None),
        ("Work", "Work", 4, None),
        ("INBOX", "INBOX", 40, "INBOX"),
        ("Junk", "Junk", 4, "spam"),
        ("Junk", "INBOX", 0, "INBOX"),
        (None, "INBOX", 0, "INBOX"),
    ],
)
def test_deleting_withdraws_only_ham_that_was_briefly_tolerated(
    maildir, taught, marked, folder, days_old, afterwards
):
    raw = maildir.add(folder, note(marked), "S", days_old)
    assert taught(raw)
    maildir.move(raw, "Trash")
    assert taught(raw) == afterwards


def test_old_mail_that_is_read_and_then_deleted_is_withdrawn(maildir, taught):
    raw = maildir.add("INBOX", note("INBOX"), days_old=60)
    assert taught(raw) is None
    maildir.flag(raw, "S")
    assert taught(raw) == "INBOX"
    maildir.flag(raw, "ST")
    assert taught(raw) is None


def test_where_nothing_files_by_the_header_spam_in_inbox_is_no_correction(maildir, taught):
    unread = [maildir.add("INBOX", note("Junk")) for _ in range(5)]
    assert taught(unread[0]) is None
    for raw in unread:
        maildir.flag(raw, "S")
    assert taught(maildir.add("INBOX", note("Junk"), "S")) is None
    maildir.move(unread[0], "Junk")
    assert taught(unread[0]) == "spam"


def test_where_mail_is_filed_many_rescues_all_count(maildir, learner):
    for _ in range(6):
        maildir.add("Junk", note("Junk"))
    rescued = [maildir.add("INBOX", note("Junk")) for _ in range(5)]
    learner.scan(maildir)
    assert {learner.taught(raw) for raw in rescued} == {"INBOX"}


def test_a_correction_stands_until_the_message_is_moved(maildir, learner, taught):
    raw = maildir.add("INBOX", note("INBOX"))
    learner.correct(raw, spam=True)
    maildir.flag(raw, "S")
    maildir.age(raw, 9)
    assert taught(raw) == "spam"
    maildir.move(raw, "Work")
    assert taught(raw) == "Work"


def test_a_correction_is_added_to_but_never_withdrawn(maildir, learner, taught):
    raw = maildir.add("INBOX", note("INBOX"), "S", days_old=4)
    learner.correct(raw, spam=False)
    assert taught(raw) == "INBOX"
    maildir.move(raw, "Trash")
    assert taught(raw) == "INBOX"


def test_the_newest_copy_decides_and_keeps_deciding(maildir, learner, taught):
    raw = maildir.add("Work", note())
    maildir.add("INBOX", raw)
    assert taught(raw) == "Work"
    maildir.add("Budget", raw)
    assert taught(raw) == "Budget"
    maildir.add("Archive", raw)
    maildir.add("Work", note())
    assert taught(raw) == "Budget"
    assert learner.scan(maildir).changes == {}
    maildir.file(raw, "Budget").unlink()
    assert taught(raw) == "Work"


def test_emptying_junk_does_not_make_ham_of_another_copy(maildir, taught):
    raw = maildir.add("INBOX", note())
    assert taught(raw) == "INBOX"
    maildir.add("Junk", raw)
    assert taught(raw) == "spam"
    maildir.file(raw, "Junk").unlink()
    assert taught(raw) == "spam"


def test_renaming_a_folder_is_not_a_move_of_its_mail(maildir, learner):
    own, deleted, filed = (maildir.add("Work", raw) for raw in (note(), note(), note("Work")))
    learner.scan(maildir)
    maildir.file(deleted).unlink()
    learner.scan(maildir)
    filed_since = maildir.add("Work", note("Work"))
    maildir.folder("Work").rename(maildir.root / ".Job")
    assert learner.scan(maildir).renamed == {"Work": "Job"}
    assert [learner.taught(raw) for raw in (own, deleted, filed, filed_since)] == ["Job", "Job", None, None]
    assert learner.layout().gone == {"Work"}


def test_a_new_role_in_the_config_relabels_the_folder(maildir, learner, taught):
    raw = maildir.add("Rubbish", note())
    assert taught(raw) == "Rubbish"
    learner.configure(folders={"Rubbish": Role.JUNK})
    assert taught(raw) == "spam"
    learner.configure()
    assert taught(raw) == "Rubbish"
    assert learner.layout().junk == "Junk"
