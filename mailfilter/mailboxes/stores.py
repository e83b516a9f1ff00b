"""Opens a STORE argument."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from mailfilter.config.learning import LearningSettings
from mailfilter.mailboxes.folders import Store
from mailfilter.mailboxes.tree import Tree


def is_url(location: str) -> bool:
    return location.lower().startswith(("imap://", "imaps://"))


def identity_of(location: str) -> str:
    """What `Store.identity` would be, without opening it."""
    if not is_url(location):
        return Tree(location).identity
    from mailfilter.mailboxes.imap_login import account_in

    return str(account_in(location))


@contextmanager
def open_store(location: str, settings: LearningSettings) -> Iterator[Store]:
    if not is_url(location):
        yield Tree(location)
        return
    from mailfilter.mailboxes.imap import Imap

    with closing(Imap(location, settings)) as server:
        yield server
