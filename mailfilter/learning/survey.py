"""Compares a STORE with what the last scan saw of it. It reads only new messages, and writes nothing.

A folder that cannot be listed stays as it was remembered, so an outage is never taken for a deletion.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from mailfilter.config.learning import LearningSettings, Role
from mailfilter.errors import Failure
from mailfilter.features.extract import Extractor
from mailfilter.learning.placement import Arrival, Placer, find_renames
from mailfilter.learning.policy import Copy, refreshed
from mailfilter.learning.reading import Reading, read_all
from mailfilter.mailboxes.folders import Entry, Store
from mailfilter.mailboxes.roles import Roles
from mailfilter.mailboxes.troubles import Troubles
from mailfilter.store.sightings import FolderRecord, Sighting, Sightings

Place = tuple[str, str]  # a folder's name and an entry's key


class Survey:
    def __init__(
        self, store: Store, settings: LearningSettings, extractor: Extractor | None, troubles: Troubles
    ) -> None:
        self.now = time.time()
        self.readings: dict[bytes, Reading] = {}
        self.renames: dict[str, str] = {}
        self.records: dict[str, FolderRecord] = {}  # of the folders that were looked into, or have gone
        self.sightings: dict[str, Sightings] = {}  # likewise
        self._store = store
        self._settings = settings
        self._extractor = extractor
        self._troubles = troubles
        self._folders = {folder.name: folder for folder in store.folders()}
        self._roles = Roles(
            settings.folders, {name: folder.attributes for name, folder in self._folders.items()}
        )
        self._entries = cache(self._list)

    def compare(self, remembered: Mapping[str, FolderRecord], recall: Callable[[str], Sightings]) -> None:
        self._remembered = {name: record for name, record in remembered.items() if record.role}
        self._recall = cache(lambda name: recall(name) if name in self._remembered else {})
        for name in self._folders:
            self._look_into(name)
        for name in self._remembered.keys() - self._folders.keys():
            self.records[name], self.sightings[name] = FolderRecord(None), {}
        self._place(list(self._departures()), list(self._arrivals()))
        for name, record in self.records.items():
            self._refresh(name, record)

    def changes(self, renames: Mapping[str, str]) -> Iterator[tuple[list[Copy], list[Copy]]]:
        """All the copies, before (with `renames` applied) and now, of each message that has changed."""
        changed = {
            sighting.fingerprint
            for name, sightings in self.sightings.items()
            for _, sighting in sightings.items() ^ self._recall(name).items()
        }
        if not changed:
            return
        copies: dict[bytes, tuple[list[Copy], list[Copy]]] = defaultdict(lambda: ([], []))
        for copy in self._copies_before():
            if copy.sighting.fingerprint in changed:
                renamed = copy._replace(folder=renames.get(copy.folder, copy.folder))
                copies[copy.sighting.fingerprint][0].append(renamed)
        for copy in self._copies_now():
            if copy.sighting.fingerprint in changed:
                copies[copy.sighting.fingerprint][1].append(copy)
        yield from copies.values()

    def read_again(self, copies: Iterable[Copy]) -> None:
        """Adds to `readings`. What cannot be read is put back as it was, for the next scan to try."""
        wanted = sorted(copy for copy in copies if copy.sighting.fingerprint not in self.readings)
        read = dict(self._read([(copy.folder, copy.key) for copy in wanted]))
        for copy in wanted:
            if (copy.folder, copy.key) not in read and copy.key in self._recall(copy.folder):
                self._put_back(copy)

    def _put_back(self, copy: Copy) -> None:
        if copy.folder in self.records:
            self.sightings[copy.folder][copy.key] = self._recall(copy.folder)[copy.key]
            self.records[copy.folder] = self.records[copy.folder]._replace(stamp="")

    def _list(self, name: str) -> dict[str, Entry] | None:
        try:
            return {entry.key: entry for entry in self._folders[name].entries()}
        except (OSError, Failure) as error:
            self._troubles.report(f"folder {name}", error)
            return None

    def _look_into(self, name: str) -> None:
        role = self._roles.of(name)
        record = FolderRecord(role, declared=self._roles.declared(name) is not None)
        if role is Role.IGNORE:
            self.records[name], self.sightings[name] = record, {}
            return
        try:
            record = record._replace(stamp=self._folders[name].stamp())
        except (OSError, Failure) as error:
            self._troubles.report(f"folder {name}", error)
            return
        old = self._remembered.get(name, FolderRecord(None))
        unchanged = record.stamp and record == old._replace(size=0)
        if not unchanged and (entries := self._entries(name)) is not None:
            # With another role, every message means something else: it is read as if it were new.
            known = self._recall(name) if old.role is role else {}
            self.records[name] = record
            self.sightings[name] = {key: sighting for key, sighting in known.items() if key in entries}

    def _departures(self) -> Iterator[Copy]:
        for name, staying in self.sightings.items():
            if (old := self._remembered.get(name)) and old.role:
                known = self._recall(name)
                yield from (Copy(name, old.role, key, known[key]) for key in known if key not in staying)

    def _arrivals(self) -> Iterator[Arrival]:
        listed = {name: self._listed(name) for name in self.records}
        places = [(name, key) for name in listed for key in listed[name] if key not in self.sightings[name]]
        for (name, key), reading in self._read(places):
            role = self.records[name].role
            assert role is not None
            yield Arrival(name, role, key, reading.fingerprint, reading.marked, listed[name][key].seen)

    def _listed(self, name: str) -> dict[str, Entry]:
        return {} if self.records[name].role in (None, Role.IGNORE) else self._entries(name) or {}

    def _read(self, places: Sequence[Place]) -> Iterator[tuple[Place, Reading]]:
        found = {
            place: entry.source
            for place in places
            if (entry := (self._entries(place[0]) or {}).get(place[1]))
        }
        results = read_all(self._store.fetch(list(found.values())), len(found), self._extractor)
        for place, (name, result) in zip(found, results, strict=True):
            if isinstance(result, Reading):
                self.readings.setdefault(result.fingerprint, result)
                yield place, result
            elif not isinstance(result, FileNotFoundError):  # a client has moved it since it was listed
                self._troubles.report(name, result)

    def _place(self, departed: list[Copy], arrivals: list[Arrival]) -> None:
        self.renames = find_renames(
            (copy for copy in departed if copy.folder not in self._folders),
            (new for new in arrivals if new.folder not in self._remembered),
        )
        placer = Placer(self._roles, self._folders, departed, self.renames)
        any_strays = any(placer.strayed(new.folder, new.marked) for new in arrivals)
        delivery_files = not any_strays or placer.delivery_files(arrivals, self._copies_before())
        for new in arrivals:
            self.sightings[new.folder][new.key] = placer.sighting(new, delivery_files, self.now)

    def _refresh(self, name: str, record: FolderRecord) -> None:
        entries = self._listed(name)
        sightings = self.sightings[name]
        for key, sighting in sightings.items():
            sightings[key] = refreshed(sighting, entries[key], self._settings, self.now)
        # Without a stamp the folder is listed again next time, even if nothing in it has changed.
        finished = len(sightings) == len(entries) and not any(map(_is_settling, sightings.values()))
        self.records[name] = record._replace(size=len(sightings), stamp=record.stamp if finished else "")

    def _copies_before(self) -> Iterator[Copy]:
        for name, record in self._remembered.items():
            yield from _copies(name, record, self._recall(name))

    def _copies_now(self) -> Iterator[Copy]:
        for name, record in (self._remembered | self.records).items():
            yield from _copies(
                name, record, self.sightings[name] if name in self.records else self._recall(name)
            )

    def unsaved(self) -> dict[str, tuple[FolderRecord, Sightings]]:
        return {
            name: (record, self.sightings[name])
            for name, record in self.records.items()
            if record != self._remembered.get(name) or self.sightings[name] != self._recall(name)
        }


def _is_settling(sighting: Sighting) -> bool:
    return sighting.seen and not sighting.counts


def _copies(name: str, record: FolderRecord, sightings: Sightings) -> Iterator[Copy]:
    if role := record.role:
        yield from (Copy(name, role, key, sighting) for key, sighting in sightings.items())
