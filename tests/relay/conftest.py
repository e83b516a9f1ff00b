"""One relay and one next hop for all these tests, since starting a service takes most of a second."""

import pytest

from tests.support import faulty
from tests.support.relay import running_relay
from tests.support.sink import running_sink


class Bench:
    def __init__(self, relay, sink):
        self.relay, self.sink = relay, sink
        self._settings = None

    def use(self, serve=None, **sections):
        """The relay, reloaded if it has other settings. Its next hop is the sink unless `serve` says."""
        settings = sections | {"serve": {"next_hop": f"smtp://127.0.0.1:{self.sink.port}"} | (serve or {})}
        if settings != self._settings:
            self._settings = settings
            self.relay.configure(settings)
            self.relay.reload()
            assert "not reloaded" not in self.relay.logged("reloaded")[-1]
        return self.relay


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    folder = tmp_path_factory.mktemp("relay")
    with running_sink() as sink, running_relay(folder, program=faulty.PROGRAM) as relay:
        yield Bench(relay, sink)


@pytest.fixture
def sink(bench):
    bench.sink.reset()
    return bench.sink


@pytest.fixture
def relay_with(bench, sink):
    return bench.use


@pytest.fixture
def relay(relay_with):
    return relay_with()
