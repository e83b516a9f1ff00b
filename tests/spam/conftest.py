import pytest

from tests.support.command import Command
from tests.support.mail import EXAMPLES


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The command, having learned the sample mailbox. Tests must leave its lessons as they are."""
    command = Command(tmp_path_factory.mktemp("trained"))
    command("learn", EXAMPLES / "mailbox")
    return command
