"""What a message in a mailbox teaches, and when. Pure functions of what scans have seen.

The filter must not teach itself its own mistakes. So a move by the user counts at once,
while mail that lies where the filter put it counts only once it has been read and kept.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mailfilter.config.learning import LearningSettings, Role
from mailfilter.folder_names import INBOX
from mailfilter.mailboxes.folders import Entry
from mailfilter.store.ledger import Lesson
from mailfilter.store.sightings import Placed, Sighting

SCAN = "scan"  # the origin of a lesson that was inferred here; any other was given on purpose
_DAY = 86400


class Label(NamedTuple):
    spam: bool | None = None
    folder: str | None = None
    tags: tuple[str, ...] | None = None


NOTHING = Label()


class Copy(NamedTuple):
    folder: str
    role: Role
    key: str
    sighting: Sighting


class Turn(NamedTuple):
    """A change in what a message teaches."""

    copy: Copy  # the one that speaks for it or, if it was deleted, did
    was: Label
    label: Label

    @property
    def fingerprint(self) -> bytes:
        return self.copy.sighting.fingerprint


def label_in(folder: str, role: Role, tags: tuple[str, ...] | None) -> Label:
    match role:
        case Role.JUNK:
            return Label(spam=True)
        case Role.TARGET:
            return Label(False, folder, tags)
        case Role.HAM | Role.MIRROR:
            return Label(False, None, tags or None)  # nobody tags all that they send
        case Role.IGNORE:
            return NOTHING


def refreshed(sighting: Sighting, entry: Entry, settings: LearningSettings, now: float) -> Sighting:
    """The sighting with the entry's flags. Once it counts, marking it unread does not undo that."""
    if sighting.counts and (sighting.seen, sighting.tags) == (entry.seen, entry.tags):
        return sighting
    counts = sighting.counts or sighting.placed is not Placed.FILED
    kept_since = sighting.kept_since
    if entry.seen and not counts:
        arrived = min(entry.arrival() or sighting.found, sighting.found)
        counts = now - arrived >= settings.settle_days * _DAY
        # Mail that is read after a holiday is old, but its reader has not yet had time to delete it.
        read_just_now = not sighting.seen and sighting.found < now
        kept_since = now if read_just_now else kept_since or arrived
    return replace(sighting, seen=entry.seen, tags=entry.tags, kept_since=kept_since, counts=counts)


def turn_of(before: Sequence[Copy], after: Sequence[Copy]) -> Turn | None:
    """Given all of a message's copies; None if they teach what they did."""
    was, label = _label_of(before), _label_of(after)
    # A copy that does not count yet is no reason to unlearn; only deleting the last one can be.
    if label == was or (label == NOTHING and after):
        return None
    return Turn(max(after or before, key=_rank), was, label)


def revised(standing: Lesson, turn: Turn, settings: LearningSettings, now: float) -> Lesson | None:
    """What replaces a standing lesson, with no labels if it is withdrawn; None if it stands."""
    if turn.label == NOTHING:
        origin = SCAN if _is_withdrawn(standing, turn.copy.sighting, settings, now) else None
    else:
        origin = _origin_over(standing, turn, just_found=turn.copy.sighting.found == now)
    return None if origin is None else replace(standing, **turn.label._asdict(), origin=origin)


def _label_of(copies: Sequence[Copy]) -> Label:
    decider = max(copies, key=_rank, default=None)
    if decider is None or not decider.sighting.counts:
        return NOTHING
    tags = tuple(sorted({tag for copy in copies for tag in copy.sighting.tags}))
    return label_in(decider.folder, decider.role, tags)


def _rank(copy: Copy) -> tuple[object, ...]:
    """The highest copy speaks for a message. The order does not change from one scan to the next."""
    return (
        copy.sighting.placed is not Placed.FILED,
        copy.role in (Role.TARGET, Role.JUNK),
        copy.sighting.found,
        copy.folder != INBOX,
        copy.role is not Role.JUNK,  # losing ham costs more than missing spam
        copy.folder,
        copy.sighting.counts,
    )


def _is_withdrawn(standing: Lesson, deleted: Sighting, settings: LearningSettings, now: float) -> bool:
    """Deleting mail early shows that it was not wanted after all. Emptying Junk only confirms the verdict."""
    only_tolerated = deleted.placed is Placed.FILED and standing.origin == SCAN and not standing.spam
    return only_tolerated and now - deleted.kept_since < settings.withdraw_days * _DAY


def _origin_over(standing: Lesson, turn: Turn, *, just_found: bool) -> str | None:
    """The origin with which the new label may replace a standing lesson; None if it must not."""
    if standing.origin == SCAN:
        # A copy that was outranked by one in Junk does not turn to ham when Junk is emptied.
        return None if standing.spam and turn.was != NOTHING and not just_found else SCAN
    label, placed = turn.label, turn.copy.sighting.placed
    sorted_by_hand = placed is Placed.UNFILTERED and (label.spam or label.folder not in (None, INBOX))
    if just_found and (placed is Placed.MOVED or sorted_by_hand):
        return SCAN
    # Mail that merely stays where it is does not overrule a correction. It may add to it.
    agrees = standing.spam == label.spam and standing.folder in (None, label.folder)
    return standing.origin if agrees else None
