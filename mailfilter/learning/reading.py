"""Reads messages for learning: each is parsed and tokenized once, on whichever core is free."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mailfilter.errors import Failure
from mailfilter.features.extract import Extractor
from mailfilter.features.groups import Vector
from mailfilter.learning.policy import Label
from mailfilter.learning.progress import with_progress
from mailfilter.mailboxes.names import join_levels
from mailfilter.mailboxes.sources import Source, read_message
from mailfilter.message.dates import sent_at
from mailfilter.message.extract import pack
from mailfilter.message.message import Message
from mailfilter.message.parse import parse
from mailfilter.parallel import parallel_map
from mailfilter.store.ledger import Lesson

_CLOCK_SKEW = 86400


class Reading(NamedTuple):
    fingerprint: bytes
    marked: str | None  # the folder that the filter chose, if the message passed it
    dated: float | None
    extract: bytes
    vector: Vector | None

    def lesson(self, label: Label, origin: str) -> Lesson:
        return Lesson(self.fingerprint, self.extract, *label, self.dated, origin, self.vector)


def read(raw: bytes, extractor: Extractor | None) -> Reading:
    return reading_of(parse(raw), extractor)


def reading_of(message: Message, extractor: Extractor | None) -> Reading:
    marked = message.header("x-mailfilter-folder").strip()
    dated = sent_at(message)
    return Reading(
        fingerprint=message.fingerprint,
        marked=join_levels(marked.split("/")) if marked else None,
        # A date in the future would stay the most recent mail for years.
        dated=dated if dated is not None and dated < time.time() + _CLOCK_SKEW else None,
        extract=pack(message),
        vector=extractor(message).vector if extractor else None,
    )


def read_all(
    batches: Iterable[Sequence[Source]], total: int, extractor: Extractor | None
) -> Iterator[tuple[str, Reading | OSError | Failure]]:
    """Each source's name, in order, with its reading or the reason that there is none."""

    def attempt(source: Source) -> tuple[str, Reading | OSError | Failure]:
        try:
            return source.name, read(read_message(source), extractor)
        except (OSError, Failure) as error:
            return source.name, error

    return with_progress(
        (result for batch in batches for result in parallel_map(attempt, batch)), total, "read"
    )
