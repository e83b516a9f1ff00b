"""The rows of `score`, `learn` and `evaluate`."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.speed.site import Site, learn_store, time_batch, time_processes
from benchmarks.speed.table import Row, expect
from mailfilter.mailboxes.imap_login import PASSWORD_VARIABLE
from tests.support.dovecot import MAIL_ACCOUNT, PASSWORD, running_dovecot
from tests.support.mailboxes import mbox
from tests.support.programs import SEARCH_PATH


def score(site: Site) -> Iterator[Row]:
    command, folder = site.taught(), site.new_folder()
    for number, raw in enumerate(site.unseen):
        (folder / f"{number}.eml").write_bytes(raw)
    row, output = time_batch("`score` a folder", len(site.unseen), command, "score", "--json", folder)
    _expect_verdicts(output.rstrip().split("\n"), len(site.unseen))
    yield row

    row, outputs = time_processes("`score` one message", site.unseen, command, "score", "--json", "-")
    _expect_verdicts(outputs, row.messages)
    yield row


def learn(site: Site) -> Iterator[Row]:
    yield site.first_learn[0]

    command = site.taught()
    row, output = time_batch("`learn` it again, unchanged", site.lessons, command, "learn", site.maildir)
    expect("nothing new" in output and f"messages: {site.lessons})" in output, output[:200])
    yield row

    for label, mail in (["--spam"], site.unseen), (["--folder", "Folder1"], site.unseen[::-1]):
        row, outputs = time_processes(f"`learn {label[0]}` one message", mail, command, "learn", *label, "-")
        expect(set(outputs) == {b"1 learned\n"}, f"it said {set(outputs)}")
        yield row


def learn_mboxes(site: Site) -> Iterator[Row]:
    tree = site.new_folder()
    for cur in site.maildir.rglob("cur"):
        name = "Inbox" if cur.parent == site.maildir else cur.parent.name.removeprefix(".")
        raws = [file.read_bytes().replace(b"\nFrom ", b"\n>From ") for file in sorted(cur.iterdir())]
        (tree / name).write_bytes(mbox(*raws))
    yield learn_store("`learn` a tree of mboxes", site.untaught(), tree, site.lessons)


def learn_imap(site: Site) -> Iterator[Row]:
    name = "`learn` by IMAP from Dovecot"
    if not shutil.which("dovecot", path=SEARCH_PATH):
        yield Row(f"{name}: skipped, since dovecot is not installed")
        return
    command = site.untaught()
    command.environment[PASSWORD_VARIABLE] = PASSWORD
    with running_dovecot() as dovecot:
        _hand_over(site.maildir, dovecot.maildir("me"))
        yield learn_store(name, command, f"imap://me@127.0.0.1:{dovecot.imap_port}", site.lessons)


def evaluate(site: Site) -> Iterator[Row]:
    command = site.untaught()
    row, output = time_batch(
        "`evaluate` a Maildir", site.lessons, command, "evaluate", "--json", site.maildir
    )
    report = json.loads(output)
    expect(report["messages"] == site.lessons, f"{report['messages']} of {site.lessons} messages were read")
    expect(report["spam"] and report["folders"], "spam and folders were not both measured")
    yield row


def _expect_verdicts(lines: Sequence[str | bytes], count: int | None) -> None:
    reasons = [json.loads(line)["reason"] for line in lines]
    expect(len(reasons) == count, f"{len(reasons)} verdicts for {count} messages")
    expect(not any(reasons), f"no real verdict: {max(reasons)}")


def _hand_over(maildir: Path, destination: Path) -> None:
    destination.parent.mkdir(mode=0o700)
    shutil.copytree(maildir, destination)
    for path in destination.parent, *destination.parent.rglob("*"):
        shutil.chown(path, MAIL_ACCOUNT.pw_uid, MAIL_ACCOUNT.pw_gid)
