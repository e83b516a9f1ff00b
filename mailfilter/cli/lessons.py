"""What `learn` and `forget` share: finding the messages that they are given, and saying what changed."""

import os
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mailfilter.errors import Failure
from mailfilter.mailboxes.paths import Source, find_messages
from mailfilter.mailboxes.sources import Held, Unreadable, read_message
from mailfilter.mailboxes.stores import is_url
from mailfilter.mailboxes.troubles import Troubles

if TYPE_CHECKING:
    from mailfilter.features.extract import Extractor
    from mailfilter.learning.reading import Reading
    from mailfilter.store.ledger import Changes


def add_attached(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--attached",
        action="store_true",
        help="take the messages that were forwarded as attachments of these",
    )


def sources_of(paths: Sequence[str], attached: bool) -> list[Source]:
    if any(map(is_url, paths)):
        raise Failure("an IMAP account can only be learned whole, with no label", os.EX_USAGE)
    sources = find_messages(paths)
    return [inner for outer in sources for inner in _attached_to(outer)] if attached else list(sources)


def raw_messages(sources: Sequence[Source], limit: int, troubles: Troubles) -> Iterator[bytes]:
    """For the control socket, whose refusal of one message would end the whole request."""
    for source in sources:
        try:
            if len(raw := read_message(source)) > limit:
                raise Failure(f"larger than serve.max_message_bytes ({limit})", os.EX_DATAERR)
            yield raw
        except (OSError, Failure) as error:
            troubles.report(source.name, error)


def readings(
    sources: Sequence[Source], extractor: "Extractor | None", troubles: Troubles
) -> "Iterator[Reading]":
    from mailfilter.learning.reading import read_all

    for name, result in read_all([sources], len(sources), extractor):
        if isinstance(result, Exception):
            troubles.report(name, result)
        else:
            yield result


def describe(changes: "Changes") -> str:
    counts = {
        "learned": changes.added,
        "relabelled": changes.relabelled,
        "forgotten": changes.forgotten,
        "unchanged": changes.unchanged,
    }
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count)


def _attached_to(source: Source) -> list[Source]:
    from mailfilter.message.mime import attached_messages

    try:
        attached = attached_messages(source.read())
    except (OSError, Failure) as error:
        return [Unreadable(source.name, error)]
    # The covering note is the user's own mail: it must never be learned in the spam's place.
    nothing = Failure("no message is attached to it; forward spam as an attachment", os.EX_DATAERR)
    return [Held(source.name, raw) for raw in attached] or [Unreadable(source.name, nothing)]
