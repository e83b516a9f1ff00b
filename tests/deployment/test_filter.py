"""`mailfilter filter`: the message comes out whole, or the status is 75."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import PROGRAM, Command
from tests.support.programs import require
from tests.support.recipes import recipe
from tests.support.site import FORGED, mail, parsed

FROM_LINE = b"From desk@example.net  Mon May  4 09:00:00 2026\n"


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_the_from_line_and_line_ends_are_kept(service, newline):
    raw = mail("spam").replace(b"\r\n", newline) + b"no last line end \xff"
    output = service.relay.command("filter", stdin=FROM_LINE + FORGED.replace(b"\r\n", newline) + raw).stdout
    assert output.startswith(FROM_LINE + b"X-Spam-Flag: YES" + newline)
    assert output.endswith(newline + raw)
    assert b"Forged" not in output


def test_a_message_over_the_limit_comes_out_unsure(service):
    raw = mail("spam") + bytes(2_000_000)
    output = service.relay.command("filter", stdin=FORGED + raw).stdout
    assert output.endswith(raw)
    assert b"Forged" not in output
    assert parsed(output)["x-mailfilter-score"].endswith("reason=the message is too large")


def test_the_states_owner_needs_no_service(tmp_path):
    mailfilter = Command(tmp_path, f"doors: {{control: {tmp_path}/absent}}")
    raw = mail("lunch")
    output = mailfilter("filter", stdin=raw).stdout
    assert output.endswith(raw)
    assert parsed(output)["x-mailfilter-score"].startswith("unsure")
    assert b"noodles" in mailfilter("search", "noodles").stdout


def run_with_fault(mailfilter, raw, fault):
    script = (
        f"import os\nimport mailfilter.cli.main as cli, mailfilter.doors.pipe as pipe\n{fault}\ncli.main()"
    )
    command = [sys.executable, "-c", script, "filter"]
    return subprocess.run(command, input=raw, capture_output=True, env=mailfilter.environment)


def test_a_crash_in_the_analysis_lets_the_message_through(mailfilter):
    raw = mail("lunch")
    done = run_with_fault(mailfilter, raw, "pipe.Engine.assess = lambda *_: os.kill(os.getpid(), 9)")
    assert (done.returncode, done.stdout.endswith(raw)) == (0, True)
    assert parsed(done.stdout)["x-mailfilter-score"].endswith("reason=analysis crashed")


def test_a_bug_exits_75(mailfilter):
    done = run_with_fault(mailfilter, mail("lunch"), "pipe.catch_up = None")
    assert (done.returncode, done.stdout) == (os.EX_TEMPFAIL, b"")


@pytest.mark.parametrize("words", [["--config", "/nonexistent.yaml"], ["--no-such-flag"]])
def test_a_mistake_exits_75(mailfilter, words):
    assert mailfilter("filter", *words, stdin=mail("lunch"), status=os.EX_TEMPFAIL).stdout == b""


def test_a_full_disk_exits_75(service):
    # With Python's default buffering, under which the message is still waiting when the command ends.
    environment = service.relay.command.environment | {"PYTHONUNBUFFERED": ""}
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*PROGRAM, "filter"], input=mail("lunch"), stdout=full, env=environment)
    assert done.returncode == os.EX_TEMPFAIL


def test_being_stopped_exits_75(mailfilter):
    with subprocess.Popen(
        [*PROGRAM, "filter"], bufsize=0, stdin=subprocess.PIPE, env=mailfilter.environment
    ) as process:
        process.stdin.write(bytes(2**20))  # more than a pipe holds, so it has begun to read
        process.send_signal(signal.SIGTERM)
    assert process.returncode == os.EX_TEMPFAIL


def deliver(agent, home, program, raw):
    """Runs a delivery agent with our recipe, and returns its status."""
    rules = {"procmail": "config/procmail/procmailrc", "maildrop": "config/maildrop/mailfilter"}[agent]
    for folder in ("new", "cur", "tmp", ".Junk/new", ".Junk/cur", ".Junk/tmp"):
        (home / "Maildir" / folder).mkdir(parents=True, exist_ok=True)
    text = recipe(rules, {"/usr/local/bin/mailfilter": program, "$HOME": home})
    (home / "rules").touch(0o600)
    (home / "rules").write_text(f'DEFAULT="{home}/Maildir/"\n{text}')
    flags = ["-m"] if agent == "procmail" else []
    return subprocess.run([require(agent), *flags, home / "rules"], input=raw).returncode


@pytest.mark.parametrize("agent", ["procmail", "maildrop"])
def test_a_delivery_agents_recipe_files_spam_and_defers_on_failure(service, tmp_path, agent):
    program = f"{' '.join(PROGRAM)} --state {service.relay.state} --config"
    raw = mail("spam").replace(b"\r\n", b"\n")
    assert deliver(agent, tmp_path, f"{program} /nonexistent.yaml", raw) == os.EX_TEMPFAIL
    assert not list(tmp_path.glob("Maildir/**/new/*"))

    assert deliver(agent, tmp_path, f"{program} {service.relay.config}", raw) == 0
    [filed] = tmp_path.glob("Maildir/**/new/*")
    assert filed.parent.parent.name == ".Junk"
    assert raw in filed.read_bytes()
