"""Times the milter, spamd and pipe doors, one message at a time, after learning the start of a corpus.

    python -m benchmarks.doors CORPUS [--lessons 2000] [--messages 1000]

A corpus is a folder whose `index` has a `spam` or `ham`, a tab and a path on each line. Prints a table row
for each door. Times include the client: a new connection for spamd, and a whole process for `filter`.
"""

import argparse
import socket
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tests.support.command import Command
from tests.support.daemons import free_port, public_folder
from tests.support.milter import Mta, inserted
from tests.support.relay import RECIPIENT, SENDER, Relay, crlf

PROCESSES = 40  # messages for the doors that start a process for each


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--lessons", type=int, default=2000)
    parser.add_argument("--messages", type=int, default=1000)
    args = parser.parse_args()

    index = [line.split("\t") for line in (args.corpus / "index").read_text().splitlines()]
    lessons, rest = index[: args.lessons], index[args.lessons :][: args.messages]
    if len(rest) < 2:
        raise SystemExit("the corpus has no messages left to time; lower --lessons")
    mail = [(args.corpus / path).read_bytes() for _, path in rest]

    with public_folder() as folder:
        relay = Relay(folder / "serve", {"doors": {"control": f"{folder}/control"}}, state=folder / "state")
        for wanted in ("ham", "spam"):
            relay.command(
                "learn", f"--{wanted}", *(args.corpus / path for label, path in lessons if label == wanted)
            )
        milter, spamd = free_port(), free_port()
        relay.start("--milter", f"127.0.0.1:{milter}", "--spamd", f"127.0.0.1:{spamd}")
        try:
            print("| Door | Messages | Median ms | 99th percentile ms |\n|---|---|---|---|")
            with Mta(milter) as mta:
                report("milter", partial(by_milter, mta), [as_an_mta_has_it(raw) for raw in mail])
            report("spamd, PROCESS", partial(by_spamd, spamd), mail)
            report("`filter` through `serve`", partial(by_pipe, relay.command), mail[:PROCESSES])
            report("`filter` alone", partial(by_pipe, Command(folder)), mail[:PROCESSES])
        finally:
            relay.stop()


def report(door: str, filtered: Callable[[bytes], bytes], mail: list[bytes]) -> None:
    times = []
    for raw in mail:
        began = time.perf_counter()
        answer = filtered(raw)
        times.append((time.perf_counter() - began) * 1000)
        if b"X-Mailfilter-Score:" not in answer:
            raise SystemExit(f"{door} did not filter a message")
    slowest = statistics.quantiles(times, n=100, method="inclusive")[-1]
    print(f"| {door} | {len(times)} | {statistics.median(times):.1f} | {slowest:.1f} |", flush=True)


def as_an_mta_has_it(raw: bytes) -> bytes:
    return crlf(raw.partition(b"\n")[2] if raw.startswith(b"From ") else raw)


def by_milter(mta: Mta, raw: bytes) -> bytes:
    mta.begin(SENDER)
    return inserted(mta.finish(raw, RECIPIENT))


def by_spamd(port: int, raw: bytes) -> bytes:
    with socket.create_connection(("127.0.0.1", port)) as connection, connection.makefile("rb") as answer:
        connection.sendall(b"PROCESS SPAMC/1.5\r\nContent-length: %d\r\n\r\n" % len(raw) + raw)
        return answer.read()


def by_pipe(command: Command, raw: bytes) -> bytes:
    return command("filter", stdin=raw).stdout


if __name__ == "__main__":
    main()
