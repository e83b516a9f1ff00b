import os
import subprocess

import pytest

from mailfilter import parallel
from mailfilter.cli.main import run
from mailfilter.cli.parser import COMMANDS
from mailfilter.errors import Failure
from tests.support.mail import EXAMPLES


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(command, capsys):
    with pytest.raises(SystemExit):
        run([command, "--help"])
    assert f"mailfilter {command}" in capsys.readouterr().out.partition("Example")[2]


def test_failures_are_one_line_and_a_sysexits_status(mailfilter):
    assert mailfilter("score", status=os.EX_USAGE).stderr.count(b"\n") == 1
    mailfilter.config.write_text("spam: 3")
    assert mailfilter("status", status=os.EX_CONFIG).stderr.count(b"\n") == 1


def test_japanese_is_printed_in_an_ascii_locale(mailfilter):
    mailfilter.environment |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "予算会議" in mailfilter("summarize", EXAMPLES / "new/kaigi.eml").stdout.decode()


def test_a_bug_in_filter_does_not_bounce_the_message(monkeypatch):
    monkeypatch.setattr("mailfilter.cli.main.load_config", lambda *_: 1 / 0)
    assert run(["filter"]) == os.EX_TEMPFAIL
    assert run(["--state", "filter", "status"]) == os.EX_SOFTWARE


def test_bash_completes_a_command(mailfilter):
    script = mailfilter("completion", "bash").stdout.decode()
    complete = 'COMP_WORDS=(mailfilter expl); COMP_CWORD=1; _shtab_mailfilter; echo "${COMPREPLY[@]}"'
    assert subprocess.check_output(["bash"], input=f"{script}\n{complete}", text=True).split() == ["explain"]


def test_a_dead_worker_is_a_failure_and_not_a_short_result(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    parent = os.getpid()
    with pytest.raises(Failure, match="died"):
        list(parallel.parallel_map(lambda item: item if os.getpid() == parent else os._exit(1), range(500)))
