import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from mailfilter.config.users import SITE
from mailfilter.errors import Failure
from mailfilter.learning.teacher import Teacher
from mailfilter.store.database import connect
from mailfilter.store.journal import FOLDERS, SPAM, TAGS, Journal
from mailfilter.store.ledger import Changes, Ledger
from tests.support.lessons import course, lesson, query, teach
from tests.support.programs import require_root


@pytest.fixture
def ledger(config):
    with connect(config) as database:
        yield Ledger(database)


def heads(ledger):
    return [Journal(ledger.database, SITE, kind).head() for kind in (SPAM, FOLDERS, TAGS)]


def test_recording_twice_changes_nothing(ledger):
    assert ledger.record(SITE, course(2)).changes == Changes(added=8)
    before = heads(ledger)
    assert ledger.record(SITE, course(2)).changes == Changes(unchanged=8)
    assert heads(ledger) == before == [8, 4, 4]


def test_a_move_between_folders_touches_only_the_folder_model(ledger):
    ledger.record(SITE, [lesson("Budget", 1)])
    assert ledger.record(SITE, [lesson("Budget", 1, folder="旅行")]).changes == Changes(relabelled=1)
    assert heads(ledger) == [1, 3, 1]


def test_spam_leaves_its_folder(ledger):
    ledger.record(SITE, [lesson("Budget", 1)])
    ledger.record(SITE, [lesson("Budget", 1, spam=True)])
    assert Journal(ledger.database, SITE, SPAM).counts() == {True: 1}
    assert Journal(ledger.database, SITE, FOLDERS).counts() == {}


def test_a_lesson_reads_back_whole_and_only_for_its_owner(ledger):
    given = lesson("旅行", 1, spam=False, folder="it's 100%?\0", tags=("$Work", "至急"), origin="scan")
    ledger.record("sales", [given])
    assert ledger.lessons_of("sales", [given.fingerprint, b"other"]) == {given.fingerprint: given}
    assert ledger.lessons_of(SITE, [given.fingerprint]) == {}


def test_a_message_keeps_its_first_extract(ledger):
    first = lesson("ham", 1)
    ledger.record(SITE, [first])
    assert ledger.record(SITE, [replace(first, extract=b"later copy", spam=True)]).stored == []
    assert ledger.lessons_of(SITE, [first.fingerprint])[first.fingerprint].extract == first.extract


def test_the_last_of_two_copies_in_one_batch_wins(ledger):
    assert ledger.record(SITE, [lesson("ham", 1), lesson("ham", 1, spam=True)]).changes == Changes(added=1)
    assert Journal(ledger.database, SITE, SPAM).counts() == {True: 1}


def test_folder_lessons_are_numbered_in_date_order(ledger):
    ledger.record(SITE, [lesson("Budget", 1), lesson("Budget", 3), lesson("旅行", 2)])
    standing = Journal(ledger.database, SITE, FOLDERS).standing()
    assert [label.value for label in standing] == ["Budget", "旅行", "Budget"]


def test_an_interrupted_transaction_leaves_nothing(ledger):
    with pytest.raises(KeyboardInterrupt), ledger.database.transaction():
        ledger.record(SITE, course(1))
        raise KeyboardInterrupt
    assert heads(ledger) == [0, 0, 0]
    assert ledger.database.execute("SELECT * FROM lessons") == []


def test_concurrent_learners_neither_double_count_nor_skip(config):
    lessons = course(5)

    def learn(start):
        with Teacher(config) as teacher:
            return sum(teacher.teach(SITE, [each]).added for each in lessons[start:] + lessons[:start])

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(learn, [0, 0, 7, 13])) == 20
    steps = query(config, "SELECT sequence FROM labels WHERE kind = 'spam' ORDER BY sequence")
    assert steps == [(number,) for number in range(1, 21)]


def test_a_reader_sees_one_moment(config, ledger):
    with ledger.database.reading():
        assert heads(ledger) == [0, 0, 0]
        with Teacher(config) as teacher:
            teacher.teach(SITE, course(1))
        assert heads(ledger) == [0, 0, 0]
    assert heads(ledger) == [4, 2, 2]


def test_a_later_format_is_refused(config):
    query(config, "UPDATE formats SET version = 2")
    with pytest.raises(Failure, match="holds format 2 of the ledger") as raised:
        connect(config)
    assert raised.value.status == os.EX_CONFIG


def test_a_full_disk_is_a_temporary_failure(on_sqlite):
    with Teacher(on_sqlite) as teacher:
        teacher.database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(Failure, match="full") as raised:
            teacher.teach(SITE, course(20))
    assert raised.value.status == os.EX_TEMPFAIL
    assert isinstance(raised.value.__cause__, sqlite3.OperationalError)
    assert teach(on_sqlite, course(20)) == Changes(added=80)


def test_state_is_private_whatever_the_umask(on_sqlite):
    teach(on_sqlite, course(1))
    made = [on_sqlite.state, *on_sqlite.state.rglob("*")]
    assert [path for path in made if path.stat().st_mode & 0o077] == []


def test_root_leaves_the_state_to_its_owner(on_sqlite):
    require_root()
    on_sqlite.state.mkdir()
    os.chown(on_sqlite.state, 1234, 1234)
    teach(on_sqlite, course(1))
    assert {path.stat().st_uid for path in on_sqlite.state.rglob("*")} == {1234}


def test_root_keeps_a_state_that_it_makes_in_another_s_folder(on_sqlite):
    require_root()
    os.chown(on_sqlite.state.parent, 1234, 1234)
    teach(on_sqlite, course(1))
    assert on_sqlite.state.stat().st_uid == 0
