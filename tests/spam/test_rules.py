import msgspec
import pytest

from mailfilter.config.schema import Config
from mailfilter.config.spam import SpamSettings
from mailfilter.engine.engine import Engine
from tests.support.mail import EXAMPLES, letter

PRIZE = (EXAMPLES / "new/prize.eml").read_bytes()


def assess(state, raw, **spam):
    return Engine(Config(state=state, spam=msgspec.convert(spam, SpamSettings))).assess(raw)


@pytest.mark.parametrize(
    "entry", ["Gift@Bonus-Center.test", "bonus-center.test", "*@bonus-center.test", ".test"]
)
def test_an_allowed_sender_is_ham(trained, entry):
    assessment = assess(trained.state, PRIZE, allow=[entry])
    assert assessment.verdict == "ham"
    assert assessment.evidence[0].name.startswith("allow:")


@pytest.mark.parametrize(
    "raw",
    [
        b"Authentication-Results: mx.example.net; spf=pass; dmarc=fail\n" + PRIZE,
        b"Authentication-Results: mx.example.net; spf=fail; dkim=none\n" + PRIZE,
        b"Authentication-Results: mx.example.net; spf=fail\n"
        b"Authentication-Results: mx.example.net; dmarc=pass\n" + PRIZE,
        PRIZE.replace(b"Rewards <gift@bonus-center.test>", b'"<gift@bonus-center.test>" <x@evil.example>'),
        PRIZE.replace(b"Rewards <gift@bonus-center.test>", b"x@evil.example (<gift@bonus-center.test>)"),
        PRIZE.replace(b"gift@bonus-center", b"gift@not-bonus-center"),
    ],
    ids=["dmarc", "spf", "forged pass", "display name", "comment", "longer domain"],
)
def test_an_impostor_is_not_allowed(trained, raw):
    assessment = assess(trained.state, raw, allow=["bonus-center.test"], trusted_authserv_id="mx.example.net")
    assert assessment.verdict == "spam"


def test_the_closest_entry_wins_even_before_training(tmp_path):
    lists = {"block": ["example.org"], "allow": ["desk@example.org"]}
    assert assess(tmp_path, letter(), **lists).verdict == "ham"
    assert assess(tmp_path, letter(sender="x@mail.example.org"), **lists).folder == "Junk"


def test_keyword_and_header_rules_add_to_the_score(trained):
    raw = letter("Buy  ＣＲＹＰＴＯ\nnow", x_mailer="Blaster 3")
    rules = [
        {"name": "coins", "contains": "crypto now", "score": 3},
        {"name": "blaster", "header": "X-Mailer", "contains": "blaster", "score": 2},
        {"name": "absent", "header": "Subject", "contains": "crypto", "score": 50},
    ]
    assessment = assess(trained.state, raw, rules=rules)
    assert assessment.log_odds == pytest.approx(assess(trained.state, raw).log_odds + 5)
    assert assessment.evidence[:2] == (("rule:coins", 3), ("rule:blaster", 2))
