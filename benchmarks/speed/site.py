"""A scratch site: its mailbox, a model that has learned it, and mail that it has not seen yet."""

import itertools
import re
import shutil
import subprocess
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property
from pathlib import Path

from benchmarks.sizes import memory_mb, size_mb
from benchmarks.speed.mail import Mail
from benchmarks.speed.table import Row, expect
from mailfilter.folder_names import INBOX, JUNK
from tests.support.command import PROGRAM, Command
from tests.support.mailboxes import Maildir

PROCESS_RUNS = 10
_SECONDS_BETWEEN_WEIGHINGS = 0.2


class Site:
    def __init__(self, scratch: Path, mail: Iterator[Mail], lessons: int, folders: int, unseen: int) -> None:
        self.lessons, self.folders = lessons, folders
        self._scratch, self._mail = scratch, mail
        self.maildir = self.next_maildir(lessons)
        self.unseen = [each.raw for each in itertools.islice(mail, unseen)]

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def next_maildir(self, count: int) -> Path:
        """Ham is filed by its sender, so that there is something to learn about the folders."""
        maildir = Maildir(root := self.new_folder())
        names = [INBOX, *(f"Folder{number}" for number in range(1, self.folders - 1))]
        for raw, spam in itertools.islice(self._mail, count):
            sender = re.search(rb"(?im)^from:.*", raw)
            folder = JUNK if spam else names[zlib.crc32(sender[0] if sender else b"") % len(names)]
            maildir.add(folder, raw, flags="S")
        return root

    def untaught(self) -> Command:
        return Command(self.new_folder())

    def taught(self) -> Command:
        """With its own copy of the learned state, so that no row changes what another measures."""
        command = self.untaught()
        shutil.copytree(self.first_learn[1], command.state)
        return command

    @cached_property
    def first_learn(self) -> tuple[Row, Path]:
        command = self.untaught()
        return learn_store("`learn` a Maildir", command, self.maildir, self.lessons), command.state


def learn_store(name: str, command: Command, store: Path | str, count: int) -> Row:
    row, output = time_batch(name, count, command, "learn", store)
    expect(f": {count} learned (" in output, f"not {count} lessons: {output[:200]}")
    return row._replace(disk_mb=size_mb(*command.state.rglob("*")))


def time_batch(name: str, count: int, command: Command, *words: Path | str) -> tuple[Row, str]:
    """One long command, and its output."""

    def finish() -> tuple[bytes, bytes, float]:
        output, errors = process.communicate()
        return output, errors, time.perf_counter()

    began, peak = time.perf_counter(), 0.0
    process = subprocess.Popen(
        [*PROGRAM, *words], env=command.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    with ThreadPoolExecutor(1) as background:
        finished = background.submit(finish)
        while not wait([finished], _SECONDS_BETWEEN_WEIGHINGS).done:
            peak = max(peak, memory_mb(process.pid))
    output, errors, ended = finished.result()
    expect(process.returncode == 0, errors.decode())
    return Row(name, count, ended - began, memory_mb=peak or None), output.decode()


def time_processes(
    name: str, mail: Iterable[bytes], command: Command, *words: str
) -> tuple[Row, list[bytes]]:
    """One command for each of a few messages, and their outputs."""
    latencies, outputs = [], []
    for raw in itertools.islice(mail, PROCESS_RUNS):
        began = time.perf_counter()
        outputs.append(command(*words, stdin=raw).stdout)
        latencies.append(time.perf_counter() - began)
    return Row(name, len(outputs), latencies=latencies), outputs
