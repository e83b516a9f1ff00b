"""What a large site costs: a first learn of many messages, a new machine, and many users.

The corpus's messages are repeated, each copy with words of its own, until there are enough.
Prints a JSON line for each step. Memory is the peak proportional set size of all the step's processes.

Example:
  python -m benchmarks.scale CORPUS --messages 100000 --users 1000 [--database postgresql://EMPTY]
"""

import argparse
import itertools
import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.corpus import read_index
from benchmarks.sizes import memory_mb, size_mb
from mailfilter.config.schema import Config
from mailfilter.engine.engine import Engine
from mailfilter.store.snapshots import SnapshotFiles

FOLDERS = 100
LESSONS_PER_USER = 2000


def copies(corpus):
    """Endless (folder, message) pairs. One in ten is in Junk."""
    lines = read_index(corpus)
    labels = sorted({label for label, _ in lines})
    chance = random.Random(0)
    for number, (position, (label, path)) in enumerate(itertools.cycle(enumerate(lines))):
        folder = (labels.index(label) + len(labels) * (position // 10)) % FOLDERS
        words = " ".join(chance.randbytes(4).hex() for _ in range(10))
        head, body = re.split(rb"\r?\n\r?\n", path.read_bytes() + b"\n\n", maxsplit=1)
        head = re.sub(rb"(?im)^message-id:.*", b"", head).replace(b"\n\n", b"\n").strip()
        raw = b"%b\nMessage-ID: <%d@example.org>\n\n%b\n%b" % (head, number, words.encode(), body)
        yield "Junk" if position % 10 == 0 else f"Folder{folder}", raw


def fill(maildir, mail):
    for folder in ["", ".Junk", *(f".Folder{number}" for number in range(FOLDERS))]:
        for part in "cur", "new", "tmp":
            (maildir / folder / part).mkdir(parents=True)
    for number, (folder, raw) in enumerate(mail):
        file = maildir / f".{folder}/cur/{10**9 + number}.M0P0.host:2,S"
        file.write_bytes(raw)
        os.utime(file, (10**9 + number, 10**9 + number))


def report(step, **figures):
    print(json.dumps({"step": step, **figures}), flush=True)


def measure(step, config, *words):
    def cpu_seconds():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    environment = os.environ | {
        "MAILFILTER_STATE": str(config.state),
        "MAILFILTER_DATABASE": config.database or "",
    }
    began, cpu_before, peak = time.perf_counter(), cpu_seconds(), 0
    process = subprocess.Popen(
        [sys.executable, "-m", "mailfilter", *words], env=environment, stdout=subprocess.DEVNULL
    )
    while process.returncode is None:
        peak = max(peak, memory_mb(process.pid))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
    if process.returncode:
        sys.exit(f"{step} failed")
    seconds, cpu = time.perf_counter() - began, cpu_seconds() - cpu_before
    report(step, seconds=round(seconds, 2), cpu_seconds=round(cpu, 2), memory_mb=round(peak))


def large_mailbox(config, scratch, mail, count):
    maildir, one = scratch / "Maildir", scratch / "one.eml"
    fill(maildir, itertools.islice(mail, count))
    one.write_bytes(next(mail)[1])
    measure("first learn", config, "learn", maildir)
    measure("rescan", config, "learn", maildir)
    measure("one spam", config, "learn", "--spam", one)
    measure("one move", config, "learn", "--folder", "Folder1", one)
    measure("one score", config, "score", one)
    shutil.rmtree(config.state / "models")
    measure("one score, on a new machine", config, "score", one)
    measure("refit", config, "refit")
    measure("backup", config, "backup", scratch / "backup")
    measure("restore", config, "restore", "--replace", scratch / "backup")
    snapshots = {
        f"{path.name}_mb": size_mb(path) for path in config.state.glob("models/site/*") if not path.suffix
    }
    report("sizes", backup_mb=size_mb(scratch / "backup"), **snapshots)


def many_users(config, scratch, mail, count):
    """One user is taught, and the others get copies of the files. Then one worker scores for each in turn."""
    users = [f"user{number}@example.org" for number in range(count)]
    settings, maildir = scratch / "users.yaml", scratch / "user"
    settings.write_text("users: {domains: [example.org]}")
    fill(maildir, itertools.islice(mail, LESSONS_PER_USER))
    measure("one user's first learn", config, "learn", "--config", settings, "--user", users[0], maildir)
    taught = SnapshotFiles(config.state, users[0]).folder
    for user in users[1:]:
        shutil.copytree(taught, SnapshotFiles(config.state, user).folder)

    engine, peak, began = Engine(config), 0, time.process_time()
    for number, (user, (_, raw)) in enumerate(zip(users, mail, strict=False)):
        assert engine.assess(raw, user).folders
        if number % 20 == 0:
            peak = max(peak, memory_mb(os.getpid()))
    cost = round(1000 * (time.process_time() - began) / count, 1)
    report(
        f"{count} users", cpu_ms_a_message=cost, memory_mb=round(peak), mb_a_user=size_mb(*taught.iterdir())
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="a folder with an `index` of label<TAB>path lines")
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--users", type=int, default=1000)
    parser.add_argument("--database", metavar="URL", help="an empty PostgreSQL database; it is left filled")
    args = parser.parse_args()
    mail = copies(args.corpus)
    with tempfile.TemporaryDirectory() as folder:
        config = Config(state=Path(folder) / "state", database=args.database)
        if args.messages:
            large_mailbox(config, Path(folder), mail, args.messages)
        if args.users:
            many_users(config, Path(folder), mail, args.users)


if __name__ == "__main__":
    main()
