"""The control socket: who may act for whom."""

import os
import socket
import subprocess

import msgspec
import pytest
import yaml

from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.doors import control_client
from mailfilter.doors.control_rights import owner_to_filter_for, owner_to_teach
from mailfilter.errors import Failure
from tests.support.accounts import DELEGATE, LOCAL_USER, NON_USER, SERVICE, as_account, uid_of
from tests.support.site import AUDIT, SALES, mail, parsed

DOORS = {"delegates": [DELEGATE]}
USERS = {"domains": ["example.org"], "accounts": {LOCAL_USER: ["post@example.com"]}}
MANY = msgspec.convert({"doors": DOORS, "users": USERS}, Config)
ONE = msgspec.convert({"doors": DOORS}, Config)


def outcome(rights, *arguments):
    try:
        return rights(*arguments)
    except Failure as failure:
        return failure.status


@pytest.mark.parametrize(
    ("config", "account", "user", "filters_for", "teaches"),
    [
        (MANY, "root", None, SITE, SITE),
        (MANY, "root", SALES, SALES, SALES),
        (MANY, DELEGATE, "Sales+x@example.org", SALES, SALES),
        (MANY, DELEGATE, None, SITE, os.EX_NOPERM),
        (MANY, DELEGATE, "", SITE, os.EX_NOPERM),
        (MANY, DELEGATE, "who@example.net", SITE, os.EX_NOUSER),
        (MANY, LOCAL_USER, None, LOCAL_USER, LOCAL_USER),
        (MANY, LOCAL_USER, "post@example.com", LOCAL_USER, LOCAL_USER),
        (MANY, LOCAL_USER, SALES, os.EX_NOPERM, os.EX_NOPERM),
        (MANY, NON_USER, None, SITE, os.EX_NOPERM),
        (MANY, NON_USER, NON_USER, SITE, os.EX_NOPERM),
        (MANY, NON_USER, SALES, os.EX_NOPERM, os.EX_NOPERM),
        (MANY, NON_USER, "who@example.net", os.EX_NOPERM, os.EX_NOPERM),
        (ONE, DELEGATE, SALES, SITE, SITE),
        (ONE, NON_USER, SALES, SITE, os.EX_NOPERM),
    ],
)
def test_rights(monkeypatch, config, account, user, filters_for, teaches):
    monkeypatch.setattr(os, "geteuid", lambda: uid_of(SERVICE))
    assert outcome(owner_to_filter_for, config, uid_of(account), user) == filters_for
    assert outcome(owner_to_teach, config, uid_of(account), user) == teaches


def run_as(site, account, *words, stdin=b"", status=0):
    done = subprocess.run([site.program, *words], input=stdin, capture_output=True, **as_account(account))
    assert done.returncode == status, done.stderr
    return done


def test_a_delegate_filters_for_a_user_and_nobody_else_can(site):
    raw = mail("budget")
    output = run_as(site, DELEGATE, "filter", "--user", AUDIT, stdin=raw).stdout
    assert parsed(output)["x-mailfilter-folder"] == "Accounts"
    refused = run_as(site, LOCAL_USER, "filter", "--user", AUDIT, stdin=raw, status=os.EX_TEMPFAIL)
    assert b"bin may not act for audit@example.org" in refused.stderr


def test_a_user_learns_and_forgets_without_touching_the_state(site):
    raw = mail("travel")
    assert b"1 learned" in run_as(site, LOCAL_USER, "learn", "--spam", "-", stdin=raw).stdout
    assert b"1 forgotten" in run_as(site, "root", "forget", "--user", LOCAL_USER, "-", stdin=raw).stdout
    assert {file.owner() for file in site.relay.state.rglob("*")} == {SERVICE}


def test_scanning_a_store_says_whom_to_run_as(site, tmp_path):
    assert b"sudo -u daemon" in run_as(site, "root", "learn", tmp_path, status=os.EX_NOPERM).stderr


@pytest.mark.parametrize("command", ["score -", "explain -", "status", "search budget", "learn /"])
def test_a_state_that_cannot_be_read_does_not_pass_for_an_untrained_one(site, command):
    done = run_as(site, LOCAL_USER, *command.split(), stdin=mail("lunch"), status=os.EX_NOPERM)
    assert (done.stdout, b"run this as its owner" in done.stderr) == (b"", True)


def test_a_message_too_large_for_the_socket_does_not_stop_the_rest(site, tmp_path):
    (tmp_path / "1.eml").write_bytes(mail("travel") + b"x" * 10_000)
    (tmp_path / "2.eml").write_bytes(mail("travel"))
    settings = yaml.safe_load(site.program.with_suffix(".yaml").read_text())
    config = tmp_path / "mailfilter.yaml"
    config.write_text(yaml.safe_dump(settings | {"serve": {"max_message_bytes": 10_000}}))
    words = "--config", config, "--user", "large@example.org", tmp_path / "1.eml", tmp_path / "2.eml"
    done = run_as(site, "root", "learn", "--spam", *words, status=os.EX_NOINPUT)
    assert (done.stdout, b"1.eml: larger than" in done.stderr) == (b"1 learned\n", True)


def test_without_the_service_others_are_told_to_try_again(site, tmp_path):
    config = tmp_path / "mailfilter.yaml"
    config.write_text(f"state: {site.relay.state}\ndoors: {{control: {tmp_path}/absent}}")
    done = run_as(site, "root", "filter", "--config", config, stdin=mail("lunch"), status=os.EX_TEMPFAIL)
    assert (done.stdout, b"is `mailfilter serve` running?" in done.stderr) == (b"", True)


def test_many_messages_go_in_batches(service):
    config = msgspec.structs.replace(ONE, doors=type(ONE.doors)(control=service.control))
    raws = [mail("travel") for _ in range(201)]
    assert control_client.teach(config, "bulk@example.org", raws, spam=False, folder=None).added == 201


@pytest.mark.parametrize(
    ("request_line", "status"),
    [
        (b"\xff\n", os.EX_PROTOCOL),
        (b'{"version": 0, "action": "filter", "user": null, "sizes": [1]}\n', os.EX_PROTOCOL),
        (b'{"version": 1, "action": "filter", "user": null, "sizes": [-1]}\n', os.EX_PROTOCOL),
        (b'{"version": 1, "action": "learn", "user": null, "sizes": [0]}\n', os.EX_PROTOCOL),
        (b'{"version": 1, "action": "filter", "user": null, "sizes": [2000001]}\n', os.EX_DATAERR),
    ],
)
def test_a_bad_request_is_refused_before_any_message_is_read(service, request_line, status):
    with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as replies:
        connection.connect(str(service.control))
        connection.sendall(request_line)
        assert msgspec.json.decode(replies.readline())["status"] == status
