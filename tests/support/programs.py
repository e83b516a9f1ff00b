"""Outside programs that tests need."""

import os
import shutil

import pytest

SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])


def unavailable(reason):
    """Skips the test, except in CI, where every test must run."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def require(program):
    """The program's path."""
    return shutil.which(program, path=SEARCH_PATH) or unavailable(f"{program} is not installed")


def require_root():
    if os.geteuid() != 0:
        unavailable("this test starts servers that need root")
