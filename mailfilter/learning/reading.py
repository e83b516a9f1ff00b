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
from mailfilter.parallel import map_chunks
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
    return _readings_of([parse(raw)], extractor)[0]


def reading_of(message: Message, vector: Vector | None = None) -> Reading:
    marked = message.header("x-mailfilter-folder").strip()
    dated = sent_at(message)
    return Reading(
        fingerprint=message.fingerprint,
        marked=join_levels(marked.split("/")) if marked else None,
        # A date in the future would stay the most recent mail for years.
        dated=dated if dated is not None and dated < time.time() + _CLOCK_SKEW else None,
        extract=pack(message),
        vector=vector,
    )


def read_all(
    batches: Iterable[Sequence[Source]], total: int, extractor: Extractor | None
) -> Iterator[tuple[str, Reading | OSError | Failure]]:
    """Each source's name, in order, with its reading or the reason that there is none."""

    def attempt(sources: list[Source]) -> Iterator[tuple[str, Reading | OSError | Failure]]:
        found = list(map(_parsed, sources))
        readings = iter(_readings_of([each for each in found if isinstance(each, Message)], extractor))
        for source, each in zip(sources, found, strict=True):
            yield source.name, next(readings) if isinstance(each, Message) else each

    return with_progress(
        (result for batch in batches for result in map_chunks(attempt, batch)), total, "read"
    )


def _parsed(source: Source) -> Message | OSError | Failure:
    try:
        return parse(read_message(source))
    except (OSError, Failure) as error:
        return error


def _readings_of(messages: list[Message], extractor: Extractor | None) -> list[Reading]:
    if extractor is None:
        return list(map(reading_of, messages))
    return list(map(reading_of, messages, [features.vector for features in extractor.all(messages)]))
