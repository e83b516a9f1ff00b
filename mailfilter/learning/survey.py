"""Compares a STORE with what the last scan saw of it. It reads only new messages, and writes nothing.

A folder that cannot be listed stays as it was remembered, so an outage is never taken for a deletion.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from mailfilter.config.learning import LearningSettings, Role
from mailfilter.learning.fetcher import Fetcher
from mailfilter.learning.placement import Arrival, Placer, find_renames
from mailfilter.learning.policy import Copy, refreshed
from mailfilter.mailboxes.folders import Entry
from mailfilter.mailboxes.roles import Roles
from mailfilter.store.sightings import FolderRecord, Sightings

_GONE = FolderRecord(None)


class Survey:
    def __init__(
        self,
        fetcher: Fetcher,
        settings: LearningSettings,
        remembered: Mapping[str, FolderRecord],
        recall: Callable[[str], Sightings],
    ) -> None:
        """`recall` gives the sightings of a remembered folder. It is not called when nothing has changed."""
        self.now = time.time()
        self.before = {name: record for name, record in remembered.items() if record.role}
        self.after = dict(self.before)
        self._fetcher = fetcher
        self._settings = settings
        self._roles = Roles(
            settings.folders, {name: folder.attributes for name, folder in fetcher.folders.items()}
        )
        self._recall = cache(
            lambda name: recall(name) if name in remembered and remembered[name].size else {}
        )
        self._current: dict[str, Sightings] = {}  # of the folders that were looked into, or have gone

        for name in fetcher.folders:
            self._look_into(name)
        for name in self.before.keys() - fetcher.folders.keys():
            self.after[name], self._current[name] = _GONE, {}
        departed, arrivals = list(self._departures()), list(self._arrivals())
        self.renames = find_renames(
            (copy for copy in departed if copy.folder not in fetcher.folders),
            (new for new in arrivals if new.folder not in self.before),
        )
        self._place(departed, arrivals)
        for name in self._current:
            self._refresh(name)

    def changes(self, renames: Mapping[str, str]) -> Iterator[tuple[list[Copy], list[Copy]]]:
        """All the copies, before (with `renames` applied) and now, of each message that has changed."""
        changed = {
            sighting.fingerprint
            for name, sightings in self._current.items()
            if sightings != self._recall(name)
            for _, sighting in sightings.items() ^ self._recall(name).items()
        }
        if not changed:
            return
        copies: dict[bytes, tuple[list[Copy], list[Copy]]] = defaultdict(lambda: ([], []))
        for copy in _copies(self.before, self._recall):
            if copy.sighting.fingerprint in changed:
                renamed = copy._replace(folder=renames.get(copy.folder, copy.folder))
                copies[copy.sighting.fingerprint][0].append(renamed)
        for copy in _copies(self.after, self._sightings_now):
            if copy.sighting.fingerprint in changed:
                copies[copy.sighting.fingerprint][1].append(copy)
        yield from copies.values()

    def put_back(self, copy: Copy) -> None:
        """Leaves a change that could not be learned for the next scan to find again."""
        if copy.folder in self._current and (old := self._recall(copy.folder).get(copy.key)):
            self._current[copy.folder][copy.key] = old
            self.after[copy.folder] = self.after[copy.folder]._replace(stamp="")

    def unsaved(self) -> dict[str, tuple[FolderRecord, Sightings]]:
        return {
            name: (self.after[name], sightings)
            for name, sightings in self._current.items()
            if self.after[name] != self.before.get(name) or sightings != self._recall(name)
        }

    def _look_into(self, name: str) -> None:
        role, old = self._roles.of(name), self.before.get(name, _GONE)
        record = FolderRecord(role, declared=self._roles.declared(name) is not None)
        if role is Role.IGNORE:
            self.after[name], self._current[name] = record, {}
            return
        record = record._replace(stamp=self._fetcher.stamp(name))
        unchanged = record.stamp and record == old._replace(size=0)
        if not unchanged and (entries := self._fetcher.entries(name)) is not None:
            # With another role, every message means something else: it is read as if it were new.
            known = self._recall(name) if old.role is role else {}
            self.after[name] = record
            self._current[name] = {key: sighting for key, sighting in known.items() if key in entries}

    def _sightings_now(self, name: str) -> Sightings:
        return self._current[name] if name in self._current else self._recall(name)

    def _entries(self, name: str) -> dict[str, Entry]:
        return {} if self.after[name].role in (None, Role.IGNORE) else self._fetcher.entries(name) or {}

    def _departures(self) -> Iterator[Copy]:
        looked_into = {name: self.before.get(name, _GONE) for name in self._current}
        return (
            copy for copy in _copies(looked_into, self._recall) if copy.key not in self._current[copy.folder]
        )

    def _arrivals(self) -> Iterator[Arrival]:
        new = [
            (name, key)
            for name, known in self._current.items()
            for key in self._entries(name)
            if key not in known
        ]
        for (name, key), entry, reading in self._fetcher.read(new):
            role = self.after[name].role
            assert role is not None
            yield Arrival(name, role, key, reading.fingerprint, reading.marked, entry.seen)

    def _place(self, departed: list[Copy], arrivals: list[Arrival]) -> None:
        placer = Placer(self._roles, self._fetcher.folders, departed, self.renames)
        any_strays = any(placer.strayed(new.folder, new.marked) for new in arrivals)
        delivery_files = not any_strays or placer.delivery_files(arrivals, _copies(self.before, self._recall))
        for new in arrivals:
            self._current[new.folder][new.key] = placer.sighting(new, delivery_files, self.now)

    def _refresh(self, name: str) -> None:
        entries, sightings = self._entries(name), self._current[name]
        for key, sighting in sightings.items():
            sightings[key] = refreshed(sighting, entries[key], self._settings, self.now)
        settling = any(sighting.seen and not sighting.counts for sighting in sightings.values())
        # Without a stamp the folder is listed again next time, even if nothing in it has changed.
        stamp = "" if settling or len(sightings) < len(entries) else self.after[name].stamp
        self.after[name] = self.after[name]._replace(size=len(sightings), stamp=stamp)


def _copies(records: Mapping[str, FolderRecord], sightings_of: Callable[[str], Sightings]) -> Iterator[Copy]:
    for name, record in records.items():
        if role := record.role:
            yield from (Copy(name, role, key, sighting) for key, sighting in sightings_of(name).items())
