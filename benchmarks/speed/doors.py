"""The rows of the running service. Each group of rows has a fresh one, with a worker on every core."""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial

from benchmarks.sizes import private_mb
from benchmarks.speed import clients, mail
from benchmarks.speed.site import Site, learn_store, time_processes
from benchmarks.speed.table import Row, expect
from tests.support.daemons import eventually, free_port
from tests.support.relay import Relay, crlf, running_relay

CLIENTS = 8
SMALL_BYTES = 50_000
PAUSE_SECONDS = 0.005  # between the small messages that probe a busy relay


class Door:
    """Times messages through one door. `arrived` counts the scored ones at the next hop, if there is one."""

    def __init__(
        self, relay: Relay, send: Callable[[bytes], None], arrived: Callable[[], int] | None
    ) -> None:
        self.relay, self._send, self._arrived = relay, send, arrived
        self._sent: list[float] = []

    def time_one(self, raw: bytes) -> float:
        began = time.perf_counter()
        self._send(raw)
        self._sent.append(seconds := time.perf_counter() - began)
        return seconds

    def load(self, name: str, raws: Iterable[bytes], senders: int = CLIENTS) -> Row:
        """Each sender starts its next message as soon as the last is answered."""
        queue = iter([crlf(raw) for raw in raws])
        began = time.perf_counter()
        with ThreadPoolExecutor(senders) as pool:
            shares = [pool.submit(list, map(self.time_one, queue)) for _ in range(senders)]
        seconds = time.perf_counter() - began
        latencies = [latency for share in shares for latency in share.result()]
        return self._row(f"{name}, {senders} at a time", latencies, seconds)

    def probe(self, name: str, raws: Iterable[bytes], disturbance: Callable[[], object]) -> Row:
        """Sends small mail for as long as the disturbance lasts."""
        fitting = [crlf(raw) for raw in raws if len(raw) < SMALL_BYTES]
        expect(fitting, f"no message is under {SMALL_BYTES:,} bytes")
        small = itertools.cycle(fitting)
        with ThreadPoolExecutor(1) as background:
            disturbed = background.submit(disturbance)
            latencies = [self.time_one(next(small))]
            while not wait([disturbed], PAUSE_SECONDS).done:
                latencies.append(self.time_one(next(small)))
        disturbed.result()
        return self._row(name, latencies, None)

    def _row(self, name: str, latencies: list[float], seconds: float | None) -> Row:
        if self._arrived:
            arrived, sent = self._arrived(), len(self._sent)
            expect(arrived == sent, f"{arrived} of {sent} messages arrived with a real score")
        return Row(name, len(latencies), seconds, latencies, max(map(private_mb, self.relay.workers())))


def relay(site: Site) -> Iterator[Row]:
    with _relaying(site) as door:
        yield door.load("SMTP relay", site.unseen)
        yield door.load("SMTP relay", _few(site, site.unseen), senders=1)


def maildir(site: Site) -> Iterator[Row]:
    def arrived() -> int:
        return sum(clients.is_scored(file.read_bytes()) for file in service.delivered())

    with _serving(site) as service:
        door = Door(service, partial(clients.send_smtp, service.port), arrived)
        yield door.load("SMTP into a Maildir", site.unseen)


def lmtp(site: Site) -> Iterator[Row]:
    with _relaying(site, "lmtp", clients.send_lmtp) as door:
        yield door.load("LMTP in and out", site.unseen)


def milter(site: Site) -> Iterator[Row]:
    return _scanning(site, "milter", clients.send_milter)


def spamd(site: Site) -> Iterator[Row]:
    return _scanning(site, "spamd", clients.send_spamd)


def pipe(site: Site) -> Iterator[Row]:
    with _serving(site, doors={"control": str(site.new_folder() / "control")}) as service:
        for way, command in ("alone", site.taught()), ("through `serve`", service.command):
            row, outputs = time_processes(f"`filter` one message, {way}", site.unseen, command, "filter")
            whole = all(map(bytes.endswith, outputs, site.unseen))
            expect(
                whole and all(map(clients.is_scored, outputs)), "the mail did not come out whole and scored"
            )
            yield row


def japanese(site: Site) -> Iterator[Row]:
    with _relaying(site) as door:
        yield door.load("SMTP relay, made-up Japanese of 3 KB", _few(site, mail.japanese()))


def html(site: Site) -> Iterator[Row]:
    with _relaying(site) as door:
        yield door.load("SMTP relay, made-up HTML of 50 KB", _few(site, mail.html()))


def huge(site: Site) -> Iterator[Row]:
    attachment, text = mail.huge_attachment(), mail.huge_text()
    with _relaying(site) as door:
        yield door.load("SMTP relay, a 25 MB attachment", [attachment] * 3, senders=1)
        yield door.load("SMTP relay, 25 MB of text", [text] * 3, senders=1)
        sending = map(door.time_one, [crlf(attachment), crlf(text)] * 3)
        yield door.probe("SMTP relay, small mail beside 25 MB messages", site.unseen, lambda: list(sending))


def during_learning(site: Site) -> Iterator[Row]:
    store = site.next_maildir(site.lessons)
    with _relaying(site) as door:
        learning = partial(learn_store, "", door.relay.command, store, site.lessons)
        yield door.probe(
            f"SMTP relay, small mail during a `learn` of {site.lessons:,}", site.unseen, learning
        )


def _few(site: Site, raws: Iterable[bytes]) -> Iterator[bytes]:
    return itertools.islice(raws, len(site.unseen) // 4)


def _scanning(site: Site, protocol: str, send: Callable[[int, bytes], None]) -> Iterator[Row]:
    port = free_port()
    with _serving(site, {protocol: f"127.0.0.1:{port}"}) as service:
        door = Door(service, partial(send, port), None)
        yield door.load(protocol, site.unseen)
        yield door.load(protocol, _few(site, site.unseen), senders=1)


@contextmanager
def _relaying(
    site: Site, scheme: str = "smtp", send: Callable[[int, bytes], None] = clients.send_smtp
) -> Iterator[Door]:
    with (
        clients.counting_sink() as (port, arrived),
        _serving(site, {"next_hop": f"{scheme}://127.0.0.1:{port}"}) as service,
    ):
        yield Door(service, partial(send, service.port), arrived)


@contextmanager
def _serving(site: Site, serve: dict[str, str] | None = None, **sections: object) -> Iterator[Relay]:
    settings = {"serve": {"workers": None, **(serve or {})}, **sections}
    with running_relay(site.new_folder(), settings, state=site.taught().state) as service:
        eventually(service.workers)  # it listens a moment before they have started
        yield service
