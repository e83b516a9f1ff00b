"""A scan's way into a STORE: each folder is listed at most once, and each message read at most once.

Readings wait in an unnamed file until their labels are known, so memory does not grow with the mail's size.
"""

import math
import os
import pickle
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Self

from mailfilter.errors import Failure
from mailfilter.features.extract import Extractor
from mailfilter.learning.policy import Turn
from mailfilter.learning.reading import Reading, read_all
from mailfilter.mailboxes.folders import Entry, Store
from mailfilter.mailboxes.troubles import Troubles

Place = tuple[str, str]  # a folder's name and an entry's key

_IN_MEMORY_BYTES = 16 << 20


class Fetcher:
    def __init__(
        self, store: Store, extractor: Extractor | None, troubles: Troubles, scratch: str | None = None
    ) -> None:
        self.identity = store.identity
        self.folders = {folder.name: folder for folder in store.folders()}
        self._store = store
        self._extractor = extractor
        self._troubles = troubles
        self._listings: dict[str, dict[str, Entry] | None] = {}
        self._spool = SpooledTemporaryFile(_IN_MEMORY_BYTES, dir=scratch)  # noqa: SIM115 (see __exit__)
        self._offsets: dict[bytes, int] = {}
        self._dates: dict[bytes, float | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def stamp(self, name: str) -> str:
        try:
            return self.folders[name].stamp()
        except (OSError, Failure):
            return ""  # listing it will tell why

    def entries(self, name: str) -> dict[str, Entry] | None:
        """By key; None if the folder cannot be listed."""
        if name not in self._listings:
            try:
                self._listings[name] = {entry.key: entry for entry in self.folders[name].entries()}
            except (OSError, Failure) as error:
                self._troubles.report(f"folder {name}", error)
                self._listings[name] = None
        return self._listings[name]

    def read(self, places: Iterable[Place]) -> Iterator[tuple[Place, Entry, Reading]]:
        """Leaves out what cannot be read."""
        listed = [
            (place, entry) for place in places if (entry := (self.entries(place[0]) or {}).get(place[1]))
        ]
        batches = self._store.fetch([entry.source for _, entry in listed])
        results = read_all(batches, len(listed), self._extractor)
        for (place, entry), (name, result) in zip(listed, results, strict=True):
            if isinstance(result, Reading):
                self._keep(result._replace(dated=entry.arrival()) if result.dated is None else result)
                yield place, entry, result
            elif not isinstance(result, FileNotFoundError):  # a client has moved it since it was listed
                self._troubles.report(name, result)

    def has_read(self, fingerprint: bytes) -> bool:
        return fingerprint in self._offsets

    def oldest_first(self, turns: Iterable[Turn]) -> list[Turn]:
        """Across folders, or the last folder would seem to hold all the recent mail."""
        return sorted(turns, key=lambda turn: (self._dates.get(turn.fingerprint) or math.inf, turn.copy.key))

    def reading(self, fingerprint: bytes) -> Reading:
        self._spool.seek(self._offsets[fingerprint])
        reading: Reading = pickle.load(self._spool)
        return reading

    def _keep(self, reading: Reading) -> None:
        if reading.fingerprint not in self._dates:
            self._dates[reading.fingerprint] = reading.dated
            self._offsets[reading.fingerprint] = self._spool.seek(0, os.SEEK_END)
            self._spool.write(pickle.dumps(reading))
