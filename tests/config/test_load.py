import os
from pathlib import Path

import msgspec
import pytest
import yaml

from mailfilter.config.load import load_config
from mailfilter.config.schema import Config
from mailfilter.config.users import SITE, UserSettings
from mailfilter.errors import Failure

EXAMPLE = Path(__file__).parents[2] / "config/mailfilter.yaml"


@pytest.fixture
def load(tmp_path, monkeypatch):
    for name in "MAILFILTER_STATE", "MAILFILTER_DATABASE":
        monkeypatch.delenv(name, raising=False)

    def load(content, flags=None):
        path = tmp_path / "site.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(path, flags or {})

    return load


def test_the_example_shows_every_key_with_its_default(load):
    assert load(EXAMPLE.read_text()) == Config()
    shown = yaml.safe_load(EXAMPLE.read_text())
    defaults = msgspec.to_builtins(Config(), enc_hook=str)
    assert shown.keys() == defaults.keys()
    for name, section in defaults.items():
        assert not isinstance(section, dict) or shown[name].keys() == section.keys()


def test_flags_override_the_environment_which_overrides_the_file(load, monkeypatch):
    assert load("state: /file").state == Path("/file")
    monkeypatch.setenv("MAILFILTER_STATE", "/environment")
    assert load("state: /file", {"state": None}).state == Path("/environment")
    assert load("state: /file", {"state": "/flag"}).state == Path("/flag")


def test_a_wrong_flag_is_not_blamed_on_the_file(load):
    with pytest.raises(Failure, match=r"^the command line or environment: serve: web cannot be '8025'"):
        load("spam: {threshold: 0.95}", {"serve.web": "8025"})


CLEAN = "spam:\n  threshold: 0.95\n  phrases: [無料]\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.title(),
        CLEAN.replace("0.95", '"0.95"'),
        CLEAN + "summary:\n  # enabled: false\n",
    ],
)
def test_a_file_as_people_save_it(load, saved):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("spam: {treshold: 0.9}", "spam.treshold: no such key; did you mean threshold?"),
        ("threshold: 0.9", "threshold: no such key; move it under spam"),
        ("spam: {threshold: 5}", "spam.threshold: wrong value; give a number < 1.0"),
        ("spam: {allow: a@example.org}", "spam.allow: wrong value; give a list, such as [a, b]"),
        ("spam: {rules: [{name: a, score: 1}]}", "spam.rules[0].contains: missing; add it"),
        ("spam: {threshold: 0.1}", "spam: unsure_threshold is above threshold; lower it"),
        ("summary: {weighting: best}", "summary.weighting: wrong value; give one of tfidf, hgs, hgs-single"),
        ("spam: {}\nspam: {}", "line 2: spam is given twice; mend the YAML there"),
        ("spam:\n\tthreshold: 0.9", "line 2: indented with a tab; use spaces"),
        ("spam:\n  threshold:\xa00.9", "line 2: U+00A0 is not a plain space; mend the YAML there"),
        ("spam:\n\u3000threshold: 0.9", "line 2: U+3000 is not a plain space; mend the YAML there"),
        ("state: ~no-such-one/a", "state: ~no-such-one/a names no account's home; write the path in full"),
        (
            "learning: {folders: {Rubbish: spam}}",
            "learning.folders[...]: wrong value; give one of target, junk, ham, mirror, ignore",
        ),
        ("users: {accounts: {a: [b], b: []}}", "users: accounts lists b twice; give it to one user"),
        (CLEAN.encode("cp932"), "not readable as text; save it as UTF-8"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_mend(load, tmp_path, content, line):
    with pytest.raises(Failure) as raised:
        load(content)
    assert (str(raised.value), raised.value.status) == (f"{tmp_path}/site.yaml: {line}", os.EX_CONFIG)


@pytest.mark.parametrize(
    ("recipients", "owner"),
    [
        (["Sales+Tag@Example.org"], "sales"),
        (["sales@example.org", "shop@example.net"], "sales"),
        (["New+x@example.org"], "new@example.org"),
        (["sales@example.org", "new@example.org"], SITE),
        (["sales@elsewhere.example"], SITE),
        (["sales@example.org."], "sales"),
        (["new@例え.example", "new@XN--R8JZ45G.example"], "new@xn--r8jz45g.example"),
    ],
)
def test_recipients_map_to_users(recipients, owner):
    users = UserSettings(
        {"Sales": ("sales@example.org", "Shop@example.net")}, domains=("Example.org", "例え.example")
    )
    assert users.owner_of(recipients) == owner
