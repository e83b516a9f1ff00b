import pytest
from msgspec.structs import replace

from mailfilter.config.users import UserSettings
from mailfilter.store.history import EVERYONE, History, open_history


@pytest.fixture
def site(config):
    accounts = {"sales": ("sales@example.net",), "legal": ("legal@example.net",)}
    return replace(config, users=UserSettings(accounts=accounts))


@pytest.fixture
def history(site):
    with open_history(site) as database:
        yield History(database, EVERYONE)
