import pytest

from mailfilter.config.schema import Config
from tests.support.postgres import running_postgres


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def on_sqlite(tmp_path):
    return Config(state=tmp_path / "state")


@pytest.fixture
def on_postgres(tmp_path, postgres):
    (tmp_path / "node").mkdir()
    return Config(state=tmp_path / "node", database=postgres.new_database())


@pytest.fixture(params=["on_sqlite", "on_postgres"])
def config(request):
    return request.getfixturevalue(request.param)
