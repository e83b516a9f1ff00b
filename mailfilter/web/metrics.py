"""Prometheus metrics, summed over the workers. Every label is a fixed word, so none can carry mail."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from mailfilter.counters import DOORS, OUTCOMES, SECONDS_BOUNDS, VERDICTS, Counters, Event
from mailfilter.web.health import Health, Monitor

_EVENTS: dict[Event, str] = {
    "routed": "Messages that were not spam, and were given a folder other than INBOX.",
    "analysis_failures": "Messages passed on as unsure, because their analysis failed or overran.",
    "connections_refused": "Connections refused by the access rules or the connection limit.",
    "worker_restarts": "Processes of the service that died, and were replaced.",
    "history_write_failures": "Attempts to write the history that failed. They are repeated.",
    "history_dropped": "Entries that were left out of the history, because it failed for too long.",
}
_PARTS = {
    "database": "Whether the ledger's database answers.",
    "history": "Whether the history's database answers.",
    "models": "Whether the site's models can be read.",
}


def metrics_handler(counters: Counters, monitor: Monitor) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        text = generate_latest(_Scrape(counters, await monitor.check()))
        return web.Response(body=text, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    return handle


@dataclass
class _Scrape(Collector):
    counters: Counters
    health: Health

    def collect(self) -> Iterator[Metric]:
        yield from self._messages()
        yield self._analysis_seconds()
        for event, meaning in _EVENTS.items():
            yield CounterMetricFamily(f"mailfilter_{event}", meaning, self.counters.total(event))
        for part, works in self.health.parts.items():
            yield GaugeMetricFamily(f"mailfilter_{part}_up", _PARTS[part], works)
        yield from self._learning()

    def _messages(self) -> Iterator[Metric]:
        messages = CounterMetricFamily(
            "mailfilter_messages", "Messages assessed.", labels=("door", "verdict")
        )
        for door in DOORS:
            for verdict in VERDICTS:
                messages.add_metric((door, verdict), self.counters.total((door, verdict)))
        yield messages

        outcomes = CounterMetricFamily("mailfilter_outcomes", "What became of them.", labels=("outcome",))
        for outcome in OUTCOMES:
            outcomes.add_metric((outcome,), self.counters.total(outcome))
        yield outcomes

    def _analysis_seconds(self) -> Metric:
        counts = accumulate(map(self.counters.total, SECONDS_BOUNDS))
        return HistogramMetricFamily(
            "mailfilter_analysis_seconds",
            "Time from a message's bytes to its assessment.",
            buckets=list(zip(map(floatToGoString, SECONDS_BOUNDS), counts, strict=True)),
            sum_value=self.counters.total("seconds"),
        )

    def _learning(self) -> Iterator[Metric]:
        if (model := self.health.spam_model) is not None:
            lessons = GaugeMetricFamily("mailfilter_lessons", "In the site's spam model.", labels=("label",))
            lessons.add_metric(("ham",), model.ham)
            lessons.add_metric(("spam",), model.spam)
            yield lessons
            yield GaugeMetricFamily("mailfilter_trained", "Whether verdicts have begun.", not model.missing())
