import gzip
import shutil

import pytest

from mailfilter.config.learning import LearningSettings
from mailfilter.errors import Failure
from mailfilter.learning import scan as scanning
from mailfilter.learning.labelled import lessons_in
from mailfilter.learning.teacher import Teacher
from mailfilter.mailboxes import maildir as maildir_reader
from mailfilter.mailboxes.sources import File
from mailfilter.mailboxes.troubles import Troubles
from mailfilter.store.ledger import Changes
from mailfilter.store.sightings import Scans
from tests.support.mail import letter
from tests.support.mailboxes import Learner, Maildir, note


@pytest.fixture
def maildir(tmp_path):
    return Maildir(tmp_path / "Maildir")


@pytest.fixture
def learner(tmp_path):
    return Learner(tmp_path / "state")


def test_a_rescan_reads_only_what_is_new(maildir, learner, monkeypatch):
    old = maildir.add("Work", note())
    learner.scan(maildir)
    opened, read = [], File.read
    monkeypatch.setattr(File, "read", lambda file: opened.append(file.name) or read(file))
    maildir.flag(old, "RS")
    new = maildir.add("Work", note())
    assert learner.scan(f"{maildir}/../Maildir/").changes == {"Work": Changes(added=1)}
    assert [name.rpartition("/")[2] for name in opened] == [maildir.file(new).name]


def test_delivery_does_not_make_a_new_message_but_another_text_does(maildir, learner):
    raw = letter("First.", message_id="<1@example.org>")
    learner.correct(raw, spam=True)
    maildir.add("Work", b"Received: by mx.example.net\r\n" + raw.replace(b"\n", b"\r\n"))
    maildir.add("Work", letter("Second.", message_id="<1@example.org>"))
    assert learner.scan(maildir).changes["Work"] == Changes(added=1, relabelled=1)


def test_a_deleted_folder_keeps_its_lessons_and_gets_no_mail_until_it_is_back(maildir, learner):
    raw = maildir.add("Work", note())
    learner.scan(maildir)
    shutil.rmtree(maildir.folder("Work"))
    assert learner.scan(maildir).gone == ["Work"]
    assert learner.scan(maildir).gone == []
    assert (learner.taught(raw), learner.layout().gone) == ("Work", {"Work"})
    maildir.folder("Work")
    learner.scan(maildir)
    assert learner.layout().gone == set()


def test_a_folder_is_gone_only_when_no_store_has_it(maildir, learner, tmp_path):
    other = Maildir(tmp_path / "other")
    here, there = maildir.add("Work", note()), other.add("Work", note())
    learner.scan(maildir)
    learner.scan(other)
    maildir.folder("Work").rename(maildir.root / ".Job")
    learner.scan(maildir)
    assert (learner.taught(here), learner.taught(there), learner.layout().gone) == ("Job", "Work", set())


def test_spam_goes_to_the_junk_folder_that_is_in_use(maildir, learner):
    maildir.folder("Junk")
    maildir.add("迷惑メール", note())
    learner.scan(maildir)
    assert learner.layout().junk == "迷惑メール"


def test_a_damaged_file_stops_nothing_and_is_tried_again(maildir, learner, capsys):
    good, raw = maildir.add("Work", note()), note()
    damaged = maildir.file(maildir.add("Work", gzip.compress(raw)[:20]))
    with pytest.raises(Failure, match="1 could not be read"):
        learner.scan(maildir)
    assert damaged.name in capsys.readouterr().err
    assert learner.taught(good) == "Work"
    damaged.write_bytes(gzip.compress(raw))
    assert learner.scan(maildir).changes == {"Work": Changes(added=1)}


def test_a_folder_that_cannot_be_listed_is_not_taken_as_emptied(maildir, learner, monkeypatch):
    raw = maildir.add("INBOX", note("INBOX"), "S", days_old=4)
    learner.scan(maildir)

    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(maildir_reader.Maildir, "_file_names", refuse)
    with pytest.raises(Failure):
        learner.scan(maildir)
    assert learner.taught(raw) == "INBOX"


@pytest.mark.parametrize(
    ("owner", "step"),
    [(Teacher, "rename_folder"), (Teacher, "teach"), (Scans, "save"), (scanning, "update_layout")],
)
def test_a_scan_that_dies_at_any_step_is_finished_by_the_next(maildir, learner, monkeypatch, owner, step):
    moved, deleted = maildir.add("Junk", note("Junk")), maildir.add("INBOX", note("INBOX"), "S", days_old=4)
    renamed = maildir.add("Work", note())
    learner.scan(maildir)
    maildir.move(moved, "INBOX")
    maildir.file(deleted).unlink()
    maildir.folder("Work").rename(maildir.root / ".Job")
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            learner.scan(maildir)
    learner.scan(maildir)
    assert [learner.taught(raw) for raw in (moved, deleted, renamed)] == ["INBOX", None, "Job"]
    assert learner.layout().gone == {"Work"}


def test_a_stores_lessons_can_be_listed_by_date_across_folders(maildir):
    maildir.add("Work", letter(date="Wed, 7 Jan 2026 10:00:00 +0000"))
    maildir.add("Junk", letter(date="Tue, 6 Jan 2026 10:00:00 +0000"))
    maildir.add("Work", letter(date="Mon, 5 Jan 2026 10:00:00 +0000"))
    maildir.add("Undated", note(), days_old=5000)
    maildir.add("Trash", note())
    lessons = lessons_in(str(maildir), LearningSettings(), None, Troubles())
    assert [lesson.folder for lesson in lessons] == ["Undated", "Work", None, "Work"]


def test_a_named_folder_teaches_what_it_would_in_a_scan(learner):
    expected = {
        "Work/Budget": "Work/Budget",
        "inbox": "INBOX",
        "迷惑メール": "spam",
        "Sent": "ham",
        "Trash": None,
    }
    raws = {folder: note() for folder in expected}
    for folder, raw in raws.items():
        learner.correct(raw, folder=folder)
    assert {folder: learner.taught(raw) for folder, raw in raws.items()} == expected
    assert learner.layout().junk == "迷惑メール"


def test_calling_a_message_ham_keeps_its_folder(learner):
    raw = note()
    learner.correct(raw, folder="Work")
    assert learner.correct(raw, spam=False) == Changes(unchanged=1)


def test_a_move_into_a_folder_shows_that_it_is_back(maildir, learner):
    work = maildir.folder("Work")
    learner.scan(maildir)
    shutil.rmtree(work)
    learner.scan(maildir)
    learner.correct(note(), folder="Work")
    assert learner.layout().gone == set()


@pytest.mark.parametrize("name", ["", " / ", "a\r\nBcc: x", "a\udcff", "x" * 300])
def test_a_name_that_no_folder_can_have_is_refused(learner, name):
    with pytest.raises(Failure, match="cannot be a folder's name"):
        learner.correct(note(), folder=name)
