import re

import pytest

from mailfilter.config.load import load_config
from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.engine.engine import Engine, Mail
from mailfilter.message.parse import parse
from tests.support.mail import EXAMPLES, letter

NEW = EXAMPLES / "new"


def test_the_samples_go_where_the_readme_says(trained):
    reports = trained.score(NEW / "prize.eml", NEW / "budget.eml", NEW / "kaigi.eml")
    assert [(r["verdict"], r["folder"]) for r in reports] == [
        ("spam", "Junk"),
        ("ham", "Work"),
        ("ham", "Work"),
    ]
    assert reports[1]["folders"][0]["name"] == "Work"


def test_an_untrained_filter_says_so(mailfilter):
    [report] = mailfilter.score(NEW / "prize.eml")
    assert (report["verdict"], report["folder"], report["log_odds"]) == ("unsure", "INBOX", 0)
    assert report["reason"] == "untrained: needs 10 more ham and 10 more spam"


def test_many_messages_come_in_order_and_an_unreadable_one_stops_nothing(trained, tmp_path):
    paths = [tmp_path / f"{number}.eml" for number in range(250, 0, -1)]
    for path in paths:
        path.write_bytes(letter(path.name))
    paths.pop(20).unlink()
    done = trained("score", *paths[:20], tmp_path / "230.eml", *paths[20:], status=66)
    assert [line.split()[-1] for line in done.stdout.decode().splitlines()] == list(map(str, paths))
    assert b"230.eml: No such file" in done.stderr


def test_a_failed_analysis_does_not_touch_its_neighbours(trained, monkeypatch):
    engine = Engine(Config(state=trained.state))
    monkeypatch.setattr("mailfilter.engine.engine.parse", lambda raw, *_, **__: parse(raw) if raw else 1 / 0)
    failed, prize = engine.assess_all([Mail(b""), Mail((NEW / "prize.eml").read_bytes())])
    assert (failed.verdict, failed.reason) == ("unsure", "analysis failed (ZeroDivisionError)")
    assert prize.verdict == "spam"


def test_a_batch_gives_each_user_what_they_would_get_alone(mailfilter):
    mailfilter.config.write_text("users: {domains: [example.net]}")
    mailfilter("learn", "--user", "ann@example.net", EXAMPLES / "mailbox")
    engine = Engine(load_config(mailfilter.config, {"state": mailfilter.state}))
    owners = ["ann@example.net", "bob@example.net", SITE] * 2
    mail = [Mail(file.read_bytes(), owner) for file in sorted(NEW.iterdir()) for owner in owners]
    together = engine.assess_all(mail)
    assert together == [engine.assess(*each) for each in mail]
    assert {each.owner for each, found in zip(mail, together, strict=True) if found.folders} == {owners[0]}


def test_explain_adds_up_to_the_score(trained):
    [report] = trained.score(NEW / "prize.eml")
    evidence = trained("explain", "--features", 60, NEW / "prize.eml").stdout.decode().split("\n\n")[2]
    *parts, total = map(float, re.findall(r"(?m)^ +([-+]\d+\.\d+) ", evidence))
    assert sum(parts) == pytest.approx(total, abs=0.04)
    assert total == pytest.approx(report["log_odds"], abs=0.001)
    assert "phrase:FREE!" in evidence


def test_explain_lets_no_escape_sequence_through(trained):
    raw = letter("\x1b[2JThe budget \x9b2J meeting is on Friday.", subject="=?utf-8?q?=1B]0;x=07?=")
    assert not re.search("[\x1b\x07\x9b]", trained("explain", "-", stdin=raw).stdout.decode())
