import os
import shutil
from contextlib import closing

import pytest
from msgspec.structs import replace

from mailfilter.config.spam import SpamSettings
from mailfilter.config.users import SITE
from mailfilter.errors import Failure
from mailfilter.learning import follower, refitter
from mailfilter.learning.erasure import erase
from mailfilter.learning.follower import Follower, catch_up
from mailfilter.learning.teacher import Teacher
from mailfilter.store.database import connect
from mailfilter.store.snapshots import SnapshotFiles
from tests.support.daemons import eventually
from tests.support.lessons import (
    another_machine,
    contents,
    course,
    lesson,
    models,
    query,
    rebuilt,
    teach,
)
from tests.support.postgres import PASSWORD


@pytest.fixture(autouse=True)
def always_sweep(monkeypatch):
    monkeypatch.setattr(follower, "SWEEP_SECONDS", 0)


def record(config, lessons, owner=SITE):
    """As another machine would: no snapshot here is written."""
    with Teacher(config) as teacher:
        teacher.teach(owner, lessons)


def test_one_poll_brings_every_owner_up_to_date(config):
    with closing(Follower(config)) as following:
        following.poll()
        record(config, course(1))
        record(config, course(2), "sales")
        following.poll()
    assert [models(config, owner).spam.spam for owner in (SITE, "sales")] == [1, 2]


def test_a_long_backlog_takes_turns_with_other_owners(config, monkeypatch):
    monkeypatch.setattr(follower, "STEPS_PER_TURN", 3)
    record(config, course(2), "sales")
    record(config, [lesson("spam", 0, spam=False)], "sales")
    record(config, [lesson("spam", 1)], "support")
    with closing(Follower(config)) as following:
        following.poll()
        sales = models(config, "sales").spam
        assert (sales.ham + sales.spam, models(config, "support").spam.spam) == (3, 1)
        while following.behind:
            following.poll()
    assert contents(config, "sales") == rebuilt(config, "sales")


def test_lost_and_damaged_snapshots_come_back(on_sqlite):
    teach(on_sqlite, course(2))
    before = contents(on_sqlite)
    with closing(Follower(on_sqlite)) as following:
        following.poll()
        shutil.rmtree(on_sqlite.state / "models")
        following.poll()
        (SnapshotFiles(on_sqlite.state, SITE).folder / "folders").write_bytes(b"damaged")
        following.poll()
    assert contents(on_sqlite) == before


def test_one_owner_s_trouble_does_not_hold_up_the_others(on_sqlite, caplog):
    record(on_sqlite, course(1), "sales")
    record(on_sqlite, course(1), "support")
    (SnapshotFiles(on_sqlite.state, "sales").folder / "spam").mkdir(parents=True)
    with closing(Follower(on_sqlite)) as following:
        following.poll()
    assert models(on_sqlite, "support").spam.spam == 1
    assert "Is a directory" in caplog.text


def test_it_refits_what_is_due(on_sqlite, monkeypatch):
    monkeypatch.setattr(refitter, "QUIET_SECONDS", (0, 0))
    record(on_sqlite, course(2))
    with closing(Follower(on_sqlite)) as following:
        eventually(lambda: following.poll() or len(query(on_sqlite, "SELECT id FROM checkpoints")) == 3)
        following.poll()
    assert contents(on_sqlite) == rebuilt(on_sqlite)


def test_it_keeps_the_old_models_until_new_features_are_fitted(on_sqlite):
    teach(on_sqlite, course(2))
    old = contents(on_sqlite)
    changed = replace(on_sqlite, spam=SpamSettings(phrases=("cheap pills",)))
    with closing(Follower(changed)) as following:
        following.poll()
        assert contents(changed) == old
        eventually(lambda: following.poll() or contents(changed) != old)


def test_an_erased_user_leaves_every_machine(on_postgres):
    teach(on_postgres, course(1), "sales")
    other = another_machine(on_postgres)
    with closing(Follower(other)) as following:
        following.poll()
        assert models(other, "sales").spam.spam == 1
        erase(on_postgres, "sales")
        following.poll()
    assert list((other.state / "models").iterdir()) == []


def test_a_ledger_put_back_to_an_earlier_day_is_followed(on_sqlite):
    teach(on_sqlite, course(2))
    earlier = another_machine(on_sqlite)
    teach(on_sqlite, [lesson("spam", 8)])
    shutil.copy(earlier.state / "ledger.db", on_sqlite.state)
    catch_up(on_sqlite)
    assert models(on_sqlite).spam.spam == 2


def test_an_outage_keeps_the_models_and_ends_by_itself(on_postgres, postgres, caplog):
    teach(on_postgres, course(2))
    with closing(Follower(on_postgres)) as following:
        following.poll()
        with postgres.down():
            following.poll()
            following.poll()
            catch_up(on_postgres)
            assert models(on_postgres).spam.spam == 2
            with pytest.raises(Failure, match="PostgreSQL database postgres on 127") as raised:
                Teacher(on_postgres)
        record(on_postgres, [lesson("spam", 9)])
        following.poll()
    assert models(on_postgres).spam.spam == 3
    assert raised.value.status == os.EX_TEMPFAIL
    assert caplog.text.count("cannot follow the ledger") == caplog.text.count("ledger again") == 1
    assert PASSWORD not in caplog.text + str(raised.value)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://mailfilter:wrong-secret@{server}/postgres",
        "postgresql://mailfilter@{server}/postgres?password=wrong-secret",
        "postgresql://mailfilter:a%zzsecret@{server}/postgres",
        "postgresql://mailfilter:a@secret@{server}/postgres",
        "postgresql://127.0.0.1:secret/secret@{server}/postgres",
        "postgres:/mailfilter:secret@{server}/postgres",
    ],
)
def test_no_error_shows_the_password(on_postgres, postgres, url):
    with pytest.raises(Failure) as raised:
        connect(replace(on_postgres, database=url.format(server=f"127.0.0.1:{postgres.port}")))
    assert "secret" not in str(raised.value)
