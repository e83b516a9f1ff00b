"""Tells the user's moves from the filter's own choices, for the messages that a scan finds new.

A move shows in two ways: the message has left another folder since the last scan, or it is not
where its X-Mailfilter-Folder header says. A renamed folder and a new UIDVALIDITY look like the
first, and a server that does not file by the header looks like the second; none of those is a move.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from mailfilter.config.learning import Role
from mailfilter.folder_names import INBOX
from mailfilter.learning.policy import Copy
from mailfilter.mailboxes.roles import Roles
from mailfilter.store.sightings import Placed, Sighting

# So many unread messages in INBOX that were marked for elsewhere can always be rescues by hand.
_FEW_RESCUES = 3


class Arrival(NamedTuple):
    folder: str
    role: Role
    key: str
    fingerprint: bytes
    marked: str | None
    seen: bool


def find_renames(departed: Iterable[Copy], arrivals: Iterable[Arrival]) -> dict[str, str]:
    """New names by old, given the mail of the folders that have gone and of those that have appeared."""
    came_from = {copy.sighting.fingerprint: copy for copy in departed}
    old_sizes = Counter(copy.folder for copy in came_from.values())
    shared = Counter(
        (old.folder, folder)
        for folder, role, fingerprint in {(new.folder, new.role, new.fingerprint) for new in arrivals}
        if (old := came_from.get(fingerprint)) and old.role is role
    )
    return {old: new for (old, new), count in sorted(shared.items()) if 2 * count > old_sizes[old]}


class Placer:
    def __init__(
        self, roles: Roles, folders: Collection[str], departed: Iterable[Copy], renames: Mapping[str, str]
    ):
        self._roles = roles
        self._folders = folders
        self._renames = renames
        self._role_of_mark: dict[str, Role] = {}
        self._departed: dict[bytes, list[Copy]] = defaultdict(list)
        for copy in departed:
            self._departed[copy.sighting.fingerprint].append(copy)

    def strayed(self, folder: str, marked: str | None) -> bool:
        """Whether it is in INBOX though the filter chose a folder that Sieve could have filed it into."""
        if folder != INBOX or marked in (None, INBOX):
            return False
        return marked in self._folders or self._means_junk(marked or "")

    def delivery_files(self, arrivals: Collection[Arrival], known: Iterable[Copy]) -> bool:
        """False where the header is plainly not acted on: there, INBOX's spam is not a correction."""
        ignored = sum(self.strayed(new.folder, new.marked) and not new.seen for new in arrivals)
        obeyed = sum(new.folder != INBOX and self._is_as_marked(new) for new in arrivals)
        for folder, role, _, sighting in known:
            if sighting.placed is Placed.FILED or not sighting.seen:
                ignored += self.strayed(folder, sighting.marked)
            obeyed += sighting.placed is Placed.FILED and folder != INBOX and role is not Role.MIRROR
        return ignored <= max(obeyed, _FEW_RESCUES)

    def sighting(self, new: Arrival, delivery_files: bool, now: float) -> Sighting:
        for old in self._departed.get(new.fingerprint, ()):
            if self._renames.get(old.folder, old.folder) == new.folder:
                return old.sighting if old.role is new.role else replace(old.sighting, found=now)
        return Sighting(new.fingerprint, new.marked, self._placed(new, delivery_files), now)

    def _placed(self, new: Arrival, delivery_files: bool) -> Placed:
        if new.fingerprint in self._departed and new.role is not Role.MIRROR:
            return Placed.MOVED
        if new.marked is None:
            return Placed.UNFILTERED
        if new.role is Role.MIRROR or self._is_as_marked(new):
            return Placed.FILED
        if new.folder == INBOX and not (delivery_files and self.strayed(new.folder, new.marked)):
            return Placed.FILED
        return Placed.MOVED

    def _is_as_marked(self, new: Arrival) -> bool:
        if new.marked is None:
            return False
        same_name = self._renames.get(new.marked, new.marked).casefold() == new.folder.casefold()
        return same_name or (new.role is Role.JUNK and self._means_junk(new.marked))

    def _means_junk(self, marked: str) -> bool:
        if marked not in self._role_of_mark:
            self._role_of_mark[marked] = self._roles.of(marked)
        return self._role_of_mark[marked] is Role.JUNK
