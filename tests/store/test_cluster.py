"""Three relays and two learners on one database, each of them killed in turn while mail flows."""

import itertools
import os
import signal
import smtplib
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from msgspec.structs import replace

from mailfilter.config.users import SITE
from mailfilter.message.parse import parse
from tests.support.command import PROGRAM, Command
from tests.support.daemons import eventually
from tests.support.lessons import contents, course, mail, models, query, teach
from tests.support.relay import crlf, running_relay
from tests.support.sink import running_sink

KILLED = -signal.SIGKILL


class Learner:
    """Teaches batch after batch with the real command, and repeats one until it is acknowledged."""

    def __init__(self, folder, database, first):
        folder.mkdir()
        self.command = Command(folder, f"database: {database}")
        self.folder, self.first = folder, first
        self.process = None
        self.acknowledged, self.statuses = [], []

    def work(self, stop):
        while not stop.is_set() or self.statuses[-1]:
            start = self.first + len(self.acknowledged)
            batch = [mail("spam", number) for number in range(start, start + 3)]
            for number, raw in enumerate(batch):
                (self.folder / f"{number}.eml").write_bytes(raw)
            words = [*PROGRAM, "learn", "--spam", *self.folder.glob("*.eml")]
            self.process = subprocess.Popen(words, env=self.command.environment)
            self.statuses.append(self.process.wait())
            if self.statuses[-1] == 0:
                self.acknowledged += batch

    def kill(self):
        """Returns once a run has died of it, and a later one has succeeded."""
        eventually(lambda: (self.process and self.process.kill()) or KILLED in self.statuses)
        eventually(lambda: self.statuses[-1] == 0)


def send(relays, accepted, stop):
    for number, relay in enumerate(itertools.cycle(relays)):
        if stop.wait(0.02):
            return
        with suppress(OSError, smtplib.SMTPException):
            relay.send(mail("ham", number))
            accepted.append(crlf(mail("ham", number)))


def test_nothing_acknowledged_is_lost_and_all_converge(on_postgres, postgres, tmp_path):
    teach(on_postgres, course(2, start=9000))
    database, accepted, stop = on_postgres.database, [], threading.Event()
    # The second starts inside the first one's range, so that they also teach the same messages.
    learners = [Learner(tmp_path / f"learner{n}", database, first=2 * n) for n in range(2)]
    with ExitStack() as stack:
        sink = stack.enter_context(running_sink())
        settings = {"database": database, "serve": {"next_hop": f"smtp://127.0.0.1:{sink.port}"}}
        relays = [
            stack.enter_context(running_relay(tmp_path / f"relay{n}", settings, start_new_session=True))
            for n in range(3)
        ]
        with ThreadPoolExecutor() as pool:
            load = [pool.submit(send, relays, accepted, stop), *(pool.submit(x.work, stop) for x in learners)]
            try:
                for relay in relays:
                    os.killpg(relay.process.pid, signal.SIGKILL)
                    relay.process.wait()
                    relay.start(start_new_session=True)
                for learner in learners:
                    learner.kill()
                with postgres.down():
                    before = len(accepted)
                    eventually(lambda: len(accepted) > before + 6)
                    eventually(lambda: all(each.statuses[-1] == os.EX_TEMPFAIL for each in learners))
            finally:
                stop.set()
        for job in load:
            job.result()

        taught = {parse(raw).fingerprint for learner in learners for raw in learner.acknowledged}
        rows = query(on_postgres, "SELECT fingerprint FROM labels WHERE owner = ? AND label = 'true'", SITE)
        assert len(rows) == len(taught) + 2 and taught <= {fingerprint for (fingerprint,) in rows}

        machines = [replace(on_postgres, state=relay.state) for relay in relays]
        eventually(lambda: all(models(machine).spam.spam == len(rows) for machine in machines))
        eventually(lambda: contents(machines[0]) == contents(machines[1]) == contents(machines[2]))

    assert set(accepted) <= {each.original for each in sink.mail}
    assert {status for learner in learners for status in learner.statuses} == {0, KILLED, os.EX_TEMPFAIL}
    (tmp_path / "newcomer").mkdir()
    newcomer = Command(tmp_path / "newcomer", f"database: {database}")
    probe = mail("spam", 5000)
    assert newcomer.score("-", stdin=probe) == relays[0].command.score("-", stdin=probe)
    assert models(replace(on_postgres, state=newcomer.state)).spam.spam == len(rows)
