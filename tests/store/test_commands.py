import json
import os
import shutil

import pytest
from msgspec.structs import replace

from mailfilter.cli.main import run
from mailfilter.config.schema import Config
from tests.support.daemons import free_port
from tests.support.lessons import course, forget, lesson, models, query, teach
from tests.support.postgres import PASSWORD
from tests.support.sink import running_sink

USERS = "users: {accounts: {sales: [sales@example.org], support: []}}"


@pytest.fixture
def site(mailfilter):
    return Config(state=mailfilter.state)


@pytest.fixture
def say(mailfilter, capsys, monkeypatch):
    """Runs a command in this process, which is quicker, and returns its lines with single spaces."""
    monkeypatch.setattr(os, "environ", mailfilter.environment)

    def say(*words, status=0):
        assert run(list(map(str, words))) == status, capsys.readouterr()
        return [" ".join(line.split()) for line in "".join(capsys.readouterr()).splitlines()]

    return say


def finding(lines, name):
    return next(line for line in lines if line.split(" ", 1)[1].startswith(name))


def test_status_and_check_of_a_new_site_create_nothing(say, site):
    assert any(line.startswith("Verdicts not yet: needs") for line in say("status"))
    assert [line.split()[0] for line in say("check")] == ["ok"] * 6
    assert not site.state.exists()


def test_status_shows_lessons_folders_and_tags(say, site):
    teach(site, [*course(2), lesson("Budget", 5, folder="Odd\x1b[2J", tags=("due",))])
    assert {"Site 7 ham, 2 spam", "旅行 2", "Odd\ufffd[2J 1", "due 1"} <= set(say("status"))
    [line] = say("status", "--json")
    assert json.loads(line)["site"]["folders"] == {"Budget": 2, "Odd\x1b[2J": 1, "旅行": 2}


def test_status_lists_users_and_shows_one(say, site, mailfilter):
    mailfilter.config.write_text(USERS)
    teach(site, course(2), "sales")
    assert [line.split()[:4] for line in say("status")[-2:]] == [
        ["sales", "6", "2", "2"],
        ["support", *"000"],
    ]
    assert {"User sales: 6 ham, 2 spam", "Budget 2"} <= set(say("status", "--user", "Sales+x@example.org"))


def test_status_and_check_name_the_database_without_its_password(say, mailfilter, on_postgres):
    mailfilter.environment["MAILFILTER_DATABASE"] = on_postgres.database
    for words in ["status"], ["status", "--json"], ["check"]:
        output = "\n".join(say(*words))
        assert "PostgreSQL database postgres on 127.0.0.1" in output and PASSWORD not in output


def test_a_command_without_the_url_leaves_a_postgresql_site_alone(say, site, on_postgres, tmp_path):
    teach(site, course(1))  # the ledger that the site had before it moved
    moved = replace(on_postgres, state=site.state)
    teach(moved, course(3))
    message = tmp_path / "message"
    message.write_text("Subject: prize\n\nYou have won.\n")
    for words in ["status"], ["learn", "--spam", message], ["backup", tmp_path / "file"], ["erase", "sales"]:
        assert "follows PostgreSQL; set database" in say(*words, status=os.EX_CONFIG)[0]
    say("check", status=os.EX_CONFIG)
    say("score", message)
    assert models(moved).spam.spam == 3

    (site.state / "follows-postgresql").unlink()
    assert "Site 3 ham, 1 spam" in say("status")


def test_the_password_may_be_in_a_file_that_the_url_names(say, mailfilter, on_postgres, tmp_path):
    passwords = tmp_path / "pgpass"
    passwords.touch(0o600)
    passwords.write_text(f"*:*:*:mailfilter:{PASSWORD}\n")
    url = on_postgres.database.replace(f":{PASSWORD}", "")
    mailfilter.config.write_text(f"database: {url}&passfile={passwords}")
    assert "is whole" in finding(say("check"), "store")


def test_summarize_catches_up_with_the_user(say, site, mailfilter):
    mailfilter.config.write_text(USERS)
    teach(site, course(2), "sales")
    shutil.rmtree(site.state / "models")
    say("summarize", "--user", "sales", mailfilter.config)
    assert models(site, "sales").spam.spam == 2


def test_check_finds_files_that_others_can_read(say, site):
    teach(site, course(1))
    (site.state / "ledger.db").chmod(0o644)
    assert "chmod -R go=" in finding(say("check", status=os.EX_CONFIG), "state")


@pytest.mark.parametrize(
    ("damage", "mend"),
    [("UPDATE lessons SET extract = ?", "restore --replace"), ("UPDATE checkpoints SET arrays = ?", "refit")],
)
def test_check_finds_damage_in_the_store(say, site, damage, mend):
    teach(site, course(1))
    query(site, damage, b"damaged")
    assert f"run `mailfilter {mend}`" in finding(say("check", status=os.EX_CONFIG), "store")


def test_check_mends_a_damaged_snapshot(say, site):
    teach(site, course(1))
    snapshot = site.state / "models/site/spam"
    whole = snapshot.read_bytes()
    snapshot.write_bytes(whole[:-1])
    say("check")
    assert snapshot.read_bytes() == whole


def test_check_greets_the_next_hop_and_sends_nothing(say):
    with running_sink() as sink:
        assert finding(say("check", "--next-hop", f"lmtp://127.0.0.1:{sink.port}"), "next").endswith(
            "answers"
        )
        assert sink.mail == []
    lines = say("check", "--next-hop", f"smtp://127.0.0.1:{free_port()}", status=os.EX_CONFIG)
    assert finding(lines, "next").endswith("start that server, or mend serve.next_hop")


def test_check_refuses_what_serve_would(say, mailfilter):
    mailfilter.config.write_text("serve: {listen: '0.0.0.0:10025'}")
    assert "trusted_networks" in finding(say("check", status=os.EX_CONFIG), "config")


def test_refit_deletes_what_was_forgotten(say, site):
    teach(site, course(2))
    forget(site, [lesson("Budget", 0)])
    assert say("refit") == ["site: fitted spam, folders, tags"]
    assert query(site, "SELECT count(*) FROM lessons") == [(7,)]


def test_erase_takes_an_address_or_a_name_no_longer_configured(say, site, mailfilter):
    mailfilter.config.write_text(USERS)
    teach(site, course(1))
    for user, name in ("sales", "Sales@example.org"), ("former", "former"):
        teach(site, course(1), user)
        assert say("erase", name) == [f"erased {user}: 4 lessons and 0 history entries"]
    for name in "sales", "":
        assert "nothing is held" in say("erase", name, status=os.EX_NOUSER)[0]
    assert query(site, "SELECT DISTINCT owner FROM lessons") == [("",)]


def test_a_mistyped_state_is_not_backed_up_as_an_empty_site(say, tmp_path):
    assert "holds no ledger" in say("backup", tmp_path / "file", status=os.EX_NOINPUT)[0]


def test_backup_and_restore_work_through_a_pipe(mailfilter, site, tmp_path):
    teach(site, course(1))
    saved = mailfilter("backup", "-").stdout
    restored = mailfilter("restore", "--state", tmp_path / "new", "-", stdin=saved)
    assert restored.stdout == b"restored 4 lessons and 0 history entries\n"
    assert (tmp_path / "new/models/site/spam").exists()
