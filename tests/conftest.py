import os

import pytest
from hypothesis import settings

from tests.support.command import Command

os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def mailfilter(tmp_path):
    return Command(tmp_path)
