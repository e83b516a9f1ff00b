import pytest

from tests.support.web import running_pages


@pytest.fixture(scope="session")
def pages(tmp_path_factory):
    with running_pages(tmp_path_factory.mktemp("pages")) as running:
        yield running
