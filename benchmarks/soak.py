"""Sends mail from many clients while learning runs and everything is repeatedly killed with SIGKILL.

    python -m benchmarks.soak CORPUS [--messages 50000] [--clients 50]

A corpus is a folder whose `index` has a `spam` or `ham`, a tab and a path on each line. Clients try
again until they are told 250, as mail servers do. The relay is spared for the last part of the run, so
that growth in its memory would show. Prints one JSON line, and exits 1 if a promise was broken.
"""

import argparse
import hashlib
import json
import multiprocessing
import os
import random
import re
import signal
import smtplib
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from benchmarks.corpus import read_index
from benchmarks.sizes import private_mb
from tests.support.command import PROGRAM
from tests.support.daemons import free_port
from tests.support.relay import RECIPIENT, SENDER, Relay
from tests.support.sink import Mail, Sink

CALM_FROM = 0.6  # of the messages: from here on the relay is not killed
SECONDS_BETWEEN_KILLS = 3
LESSONS_A_TURN = 20
MAX_GROWTH_MB = 10


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def be_next_hop(port: int, receipts: Path) -> None:
    """Writes down each message before it says 250, so that being killed loses none."""
    with receipts.open("ab", buffering=0) as file, Sink(("127.0.0.1", port)) as sink:

        def keep(mail: Mail) -> None:
            stamped = b"X-Mailfilter-Score: " in mail.data[: -len(mail.original)]
            file.write(f"{digest(mail.original) if stamped else 'unstamped'}\n".encode())

        sink.keep = keep
        sink.serve_forever()


class Soak:
    def __init__(self, folder: Path, corpus: Path, total: int) -> None:
        self.corpus = read_index(corpus)
        self.total, self.receipts, self.hop_port = total, folder / "receipts", free_port()
        settings = {"next_hop": f"smtp://127.0.0.1:{self.hop_port}", "workers": None}
        self.relay = Relay(folder, {"serve": settings})
        self.attempts: dict[str, int] = {}  # by acknowledged message: how often its text was sent
        self.events: Counter[str] = Counter()
        self.taught: list[tuple[str, list[Path]]] = []
        self.memory: list[float] = []
        self.over = threading.Event()

    def run(self, clients: int) -> None:
        self.start_next_hop()
        try:
            self.relay.start(start_new_session=True)
            with ThreadPoolExecutor(3) as background, ThreadPoolExecutor(clients) as senders:
                chores = [
                    background.submit(self.repeat, work) for work in (self.learn, self.kill, self.weigh)
                ]
                try:
                    list(senders.map(self.send, range(self.total)))
                finally:
                    self.over.set()
                for chore in chores:
                    chore.result()
        finally:
            self.relay.stop()
            self.next_hop.kill()

    def repeat(self, work: Callable[[], None]) -> None:
        try:
            while not self.over.wait(random.uniform(0, 2 * SECONDS_BETWEEN_KILLS)):
                work()
        finally:
            self.over.set()

    def start_next_hop(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        self.next_hop = spawn.Process(target=be_next_hop, args=(self.hop_port, self.receipts))
        self.next_hop.start()

    def send(self, number: int) -> None:
        lines = self.corpus[number % len(self.corpus)][1].read_bytes().splitlines()
        raw = b"\r\n".join([b"X-Soak: %d" % number, *lines, b""])
        attempts = 0
        while not self.over.is_set():
            try:
                with self.relay.client() as client:
                    client.ehlo()
                    codes = [client.mail(SENDER)[0], client.rcpt(RECIPIENT)[0]]
                    if codes == [250, 250]:
                        attempts += 1
                        codes = [client.data(raw)[0]]
                    if codes == [250]:
                        self.attempts[digest(raw)] = attempts
                        return
                    self.events["bounces"] += next(code for code in codes if code != 250) >= 500
            except smtplib.SMTPResponseException as error:
                self.events["bounces"] += error.smtp_code >= 500
            except OSError:
                pass
            if digest(raw) in self.attempts:  # only the goodbye failed
                return
            self.events["retries"] += 1
            time.sleep(0.2)

    def learn(self) -> None:
        label = random.choice(["spam", "ham"])
        paths = random.sample([path for kind, path in self.corpus if kind == label], LESSONS_A_TURN)
        command = [*PROGRAM, "learn", f"--{label}", *map(str, paths)]
        with subprocess.Popen(
            command, env=self.relay.command.environment, stdout=subprocess.DEVNULL
        ) as learner:
            if random.random() < 0.3:
                time.sleep(random.uniform(0.1, 1))
                learner.kill()
        assert learner.returncode in (0, -signal.SIGKILL), f"learn exited with {learner.returncode}"
        self.events["learners_killed"] += learner.returncode != 0
        if learner.returncode == 0:
            self.taught.append((label, paths))

    @property
    def calm(self) -> bool:
        return len(self.attempts) > CALM_FROM * self.total

    def kill(self) -> None:
        victim = random.choice(["next_hops", None, None] if self.calm else ["next_hops", "relays", "workers"])
        if victim == "next_hops":
            self.next_hop.kill()
            self.next_hop.join()
            self.start_next_hop()
        elif victim == "relays":
            os.killpg(self.relay.process.pid, signal.SIGKILL)
            self.relay.process.wait()
            time.sleep(0.2)  # for its children to let go of the port
            self.relay.start(start_new_session=True)
        elif victim == "workers" and (workers := self.relay.workers()):
            os.kill(random.choice(workers), signal.SIGKILL)
        if victim:
            self.events[f"{victim}_killed"] += 1

    def weigh(self) -> None:
        if self.calm:
            with suppress(OSError, ValueError):  # the last kill may be under way
                self.memory.append(max(map(private_mb, self.relay.workers())))

    def report(self) -> dict[str, float]:
        arrivals = Counter(self.receipts.read_text().split())
        # Teaching again is harmless, and says how many of the lessons were missing.
        again = [self.relay.command("learn", f"--{label}", *paths).stdout for label, paths in self.taught]
        checked = subprocess.run([*PROGRAM, "check"], env=self.relay.command.environment, capture_output=True)
        settled = self.memory[len(self.memory) // 2 :]
        return {
            "acknowledged": len(self.attempts),
            "lost": sum(message not in arrivals for message in self.attempts),
            "altered": sum(message not in self.attempts for message in arrivals),
            "repeated_by_client": sum(arrivals.values()) - len(arrivals),
            "doubled_by_relay": sum(arrivals[message] > sent for message, sent in self.attempts.items()),
            "internal_errors": self.relay.log().count("Traceback"),
            "lessons_acknowledged": LESSONS_A_TURN * len(self.taught),
            "lessons_lost": sum(
                int(count) for output in again for count in re.findall(rb"(\d+) learned", output)
            ),
            "store_damaged": int(not re.search(rb"(?m)^ok +store ", checked.stdout)),
            "worker_mb": round(max(self.memory)),
            "worker_growth_mb": round(settled[-1] - settled[0], 1),
            "bounces": 0,
            **self.events,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--messages", type=int, default=50_000)
    parser.add_argument("--clients", type=int, default=50)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(Path(folder), args.corpus, args.messages)
        soak.run(args.clients)
        report = soak.report()
    print(json.dumps(report))
    faults = [
        "lost",
        "altered",
        "doubled_by_relay",
        "bounces",
        "internal_errors",
        "lessons_lost",
        "store_damaged",
    ]
    sys.exit(any(report[fault] for fault in faults) or report["worker_growth_mb"] > MAX_GROWTH_MB)


if __name__ == "__main__":
    main()
