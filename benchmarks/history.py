"""Times recording, indexing and searching a large history, filled by repeating your own mail.

    python -m benchmarks.history CORPUS... [--entries 1000000] [--words budget 予算] [--database URL]

A corpus is a folder whose `index` has a `label<TAB>path` line for each message. Costs are the CPU time of
all threads, without a PostgreSQL server's. Give only an empty database: it is left filled.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace

from benchmarks.corpus import read_index
from mailfilter.assessment import Assessment
from mailfilter.config.history import HistorySettings
from mailfilter.config.schema import Config
from mailfilter.counters import Counters
from mailfilter.engine.engine import Engine
from mailfilter.store import history_index
from mailfilter.store.history import EVERYONE, History, last_id, open_history
from mailfilter.store.history_recorder import Recorder
from mailfilter.store.history_search import search

MESSAGES_A_CORPUS = 5000
WITH_EXTRACTS = 20_000
A_SECOND_OF_MAIL = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--words", nargs="+", default=["the", "budget", "予算", "zzyzx", "鼠蛸", "the zzyzx"])
    parser.add_argument("--database")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as state:
        config = Config(state=Path(state), database=args.database)
        engine = Engine(config)
        files = [file for corpus in args.corpora for _, file in read_index(corpus)[:MESSAGES_A_CORPUS]]
        mail = [engine.assess(file.read_bytes()) for file in files]
        if not all(assessment.message for assessment in mail):
            raise SystemExit("an analysis failed, and would make the figures too good")
        timed = min(args.entries, WITH_EXTRACTS)
        with cost("record", timed):
            record(config, mail, timed)
        record(replace(config, history=HistorySettings(extract_days=0)), mail, args.entries - timed)
        time_index_and_searches(config, args.words)


def record(config: Config, mail: list[Assessment], count: int) -> None:
    stream, tally = islice(cycle(mail), count), Counters(0).row(0)
    with open_history(config):  # as in a running service, closing a recorder's connection is not the last
        while assessments := list(islice(stream, A_SECOND_OF_MAIL)):
            recorder = Recorder(config, tally)
            for assessment in assessments:
                recorder.record(assessment, ["sales@example.org"], "smtp", "delivered", "4XyZ123abc")
            recorder.close()


def time_index_and_searches(config: Config, words: list[str]) -> None:
    with open_history(config) as database:
        entries = last_id(database)
        with cost("index", entries):
            for segment in history_index.unindexed(database):
                history_index.build(database, segment)
        [(size,)] = database.execute("SELECT coalesce(sum(length(postings)), 0) FROM history_index")
        print(f"{entries:,} entries, with {size / entries:.0f} bytes of index each")
        for word in words:
            began, began_cpu = time.perf_counter(), time.process_time()
            hits = search(History(database, EVERYONE), word, 50)
            wall, cpu = time.perf_counter() - began, time.process_time() - began_cpu
            print(f"search {word!r}: {len(hits)} hits in {wall * 1000:.0f} ms ({cpu * 1000:.0f} ms of CPU)")


@contextmanager
def cost(name: str, entries: int) -> Iterator[None]:
    began = time.process_time()
    yield
    print(f"{name}: {(time.process_time() - began) / entries * 1e6:.1f} µs of CPU an entry")


if __name__ == "__main__":
    main()
