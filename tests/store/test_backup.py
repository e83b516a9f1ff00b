import os
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from mailfilter.config.users import SITE, UserSettings
from mailfilter.errors import Failure
from mailfilter.learning.erasure import erase
from mailfilter.learning.follower import publish_all
from mailfilter.learning.teacher import Teacher
from mailfilter.store.backup import back_up, restore
from mailfilter.store.catalog import GROUPS, opened, tables_of
from tests.support.lessons import contents, course, forget, lesson, models, query, teach


def fill(config):
    teach(config, course(2))
    teach(config, course(2, start=5), "sales")
    forget(config, [lesson("Budget", 5)], "sales")
    with Teacher(config) as teacher:
        teacher.set_layout("sales", "迷惑メール", ["Old"])
        teacher.publish()
    for group, insert in zip(
        GROUPS,
        [
            "INSERT INTO sightings VALUES ('sales', 'store', 'INBOX', NULL, 0, 0, '', ?)",
            "INSERT INTO history VALUES (1, 'sales', 1.5, 'ham', -3.25, 'INBOX', 'desk', '予算', '', ?)",
        ],
        strict=True,
    ):
        with opened(config, group) as database:
            database.execute(insert, (b"\0\xff",))


def everything(config):
    """Every row, but for the epochs, which a restore renews."""
    rows = {}
    for group in GROUPS:
        with opened(config, group) as database:
            for table in tables_of(group):
                columns = "owner, revision, layout" if table == "owners" else "*"
                rows[table] = sorted(database.execute(f"SELECT {columns} FROM {table}"))
    return rows


@pytest.fixture
def file(tmp_path):
    return tmp_path / "site.backup"


def test_a_site_moves_to_postgresql_and_back_whole(on_sqlite, on_postgres, file, tmp_path):
    fill(on_sqlite)
    back_again = replace(on_sqlite, state=tmp_path / "again")
    for source, target in (on_sqlite, on_postgres), (on_postgres, back_again):
        assert back_up(source, file) == restore(target, file, replace=False)
        publish_all(target)
        assert everything(target) == everything(on_sqlite)
        assert [contents(target, owner) for owner in (SITE, "sales")] == [
            contents(on_sqlite, owner) for owner in (SITE, "sales")
        ]
    assert file.stat().st_mode & 0o777 == 0o600


def test_no_table_is_left_out_of_the_catalog(on_postgres):
    everything(on_postgres)
    present = query(on_postgres, "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()")
    listed = {table for group in GROUPS for table in tables_of(group)}
    assert {name for (name,) in present} - listed == {"formats", "history_index"}


def test_a_restore_replaces_only_when_told_to(config, file):
    teach(config, course(2))
    back_up(config, file)
    before = contents(config)
    teach(config, [lesson("spam", 7)])
    teach(config, course(1), "sales")
    with pytest.raises(Failure, match="add --replace"):
        restore(config, file, replace=False)

    restore(config, file, replace=True)
    with Teacher(config) as teacher:  # takes the sequence number that the stale snapshot ends with
        teacher.teach(SITE, [lesson("ham", 7)])
    publish_all(config)
    assert (models(config).spam.ham, models(config).spam.spam) == (7, 2)
    assert contents(config)[0][1:] == before[0][1:]
    assert models(config, "sales").spam.ham == 0


def test_a_backup_does_not_see_or_wait_for_an_unfinished_lesson(config, file):
    fill(config)
    [(committed,)] = query(config, "SELECT count(*) FROM lessons")
    with Teacher(config) as teacher, teacher.database.transaction():
        teacher.teach(SITE, [lesson("spam", 9)])
        assert back_up(config, file)["lessons"] == committed


def test_a_damaged_ledger_is_set_aside_by_a_restore(on_sqlite, file):
    fill(on_sqlite)
    before = everything(on_sqlite)
    back_up(on_sqlite, file)
    (on_sqlite.state / "ledger.db").write_bytes(b"damaged" * 1000)
    restore(on_sqlite, file, replace=True)
    assert everything(on_sqlite) == before
    assert (on_sqlite.state / "ledger.damaged").read_bytes().startswith(b"damaged")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole.replace(b"Budget", b"Bodget", 1),
        lambda _: b"",
    ],
    ids=["cut short", "one byte wrong", "empty"],
)
def test_a_bad_backup_changes_nothing(on_sqlite, file, spoil):
    teach(on_sqlite, course(2))
    back_up(on_sqlite, file)
    file.write_bytes(spoil(file.read_bytes()))
    teach(on_sqlite, [lesson("spam", 9)])
    before = everything(on_sqlite)
    with pytest.raises(Failure, match=r"is damaged|not a whole backup"):
        restore(on_sqlite, file, replace=True)
    assert everything(on_sqlite) == before


def test_a_later_release_s_backup_is_refused(on_sqlite, file):
    back_up(on_sqlite, file)
    with closing(sqlite3.connect(file)) as backup, backup:
        backup.execute("UPDATE formats SET version = 2 WHERE name = 'ledger'")
    with pytest.raises(Failure, match="format 2 of the ledger"):
        restore(on_sqlite, file, replace=True)


def test_a_backup_overwrites_no_other_file(on_sqlite):
    teach(on_sqlite, course(1))
    with pytest.raises(Failure, match="is not a backup") as raised:
        back_up(on_sqlite, on_sqlite.state / "ledger.db")
    assert raised.value.status == os.EX_CANTCREAT


def test_erasing_a_user_leaves_the_site_as_if_they_had_never_been(config, tmp_path):
    config = replace(config, users=UserSettings(share_lessons=True))
    fill(config)
    without = replace(config, state=tmp_path / "without", database=None)
    teach(without, course(2))
    assert contents(config) != contents(without)

    assert erase(config, "sales")["history"] == 1
    assert contents(config) == contents(without)
    assert contents(config, "sales") == contents(config, "nobody")
    assert [row for rows in everything(config).values() for row in rows if "sales" in row] == []


def test_erasing_leaves_no_trace_in_the_files_of_a_running_site(on_sqlite):
    teach(on_sqlite, course(1))
    with Teacher(on_sqlite):  # an open connection keeps the write-ahead log in being
        teach(on_sqlite, [lesson("Budget", 1, folder="Confidential")], "sales")
        erase(on_sqlite, "sales")
        held = b"".join(path.read_bytes() for path in on_sqlite.state.rglob("*") if path.is_file())
    assert b"Confidential" not in held and b"sales" not in held
