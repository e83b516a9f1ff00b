"""The search index: for each full segment of the history, which entries hold which terms.

It is made in bulk, long after delivery, and can be thrown away: a segment without an index is read instead.
A segment's postings are split into shards by the top bits of their keys, so a search loads only a few.
"""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mailfilter.store.connection import Database
from mailfilter.store.history import SEGMENT, Scope, last_id
from mailfilter.store.history_terms import KEY_BITS, fold, terms_of

KeyRange = tuple[int, int]

_SHARD_BITS = 5
_SHARD_SHIFT = KEY_BITS - _SHARD_BITS
_POSTING = np.dtype([("key", "<u4"), ("place", "<u2")])


def segments(database: Database) -> range:
    """All that may hold entries, newest first."""
    [(oldest,)] = database.execute("SELECT min(id) FROM history")
    return range(0) if oldest is None else range(last_id(database) // SEGMENT, oldest // SEGMENT - 1, -1)


def unindexed(database: Database) -> list[int]:
    """The full segments that have no index, newest first."""
    filling = (last_id(database) + 1) // SEGMENT
    indexed = {
        segment for (segment,) in database.execute("SELECT segment FROM history_index WHERE shard = 0")
    }
    return [segment for segment in segments(database) if segment < filling and segment not in indexed]


def build(database: Database, segment: int) -> None:
    bounds = segment * SEGMENT, (segment + 1) * SEGMENT - 1
    rows = database.execute(
        "SELECT id, owner, subject, summary FROM history WHERE id BETWEEN ? AND ?", bounds
    )
    if not rows:
        return
    ids, owners, subjects, summaries = zip(*rows, strict=True)
    postings = _postings(np.array(ids) % SEGMENT, owners, list(map(searched_text, subjects, summaries)))
    cuts = np.searchsorted(postings["key"], np.arange(1, 1 << _SHARD_BITS) << _SHARD_SHIFT)
    with database.transaction():
        # The lock was not held meanwhile, and an entry erased since then must not live on here.
        if database.execute("SELECT count(*) FROM history WHERE id BETWEEN ? AND ?", bounds) == [
            (len(rows),)
        ]:
            database.executemany(
                "INSERT INTO history_index VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                [(segment, shard, part.tobytes()) for shard, part in enumerate(np.split(postings, cuts))],
            )


def searched_text(subject: str, summary: str) -> str:
    return f"{fold(subject)} {fold(summary)} "


def key_ranges(folded_words: Sequence[str], scope: Scope) -> list[KeyRange]:
    """An entry can match only if it has a key in each of them."""
    terms = terms_of(" ".join(folded_words))
    highest = terms.keys + (1 << terms.spare_bits) - 1
    owner = [(_owner_key(owner),) * 2 for owner in scope.parameters]
    # The narrowest first, since they rule out most.
    ranges = {*zip(terms.keys.tolist(), highest.tolist(), strict=True), *owner}
    return sorted(ranges, key=lambda keys: keys[1] - keys[0])


def candidates(database: Database, segment: int, ranges: Sequence[KeyRange]) -> list[int]:
    """The ids in a segment that may match, newest first."""
    possible = np.ones(SEGMENT, bool)
    for lowest, highest in ranges:
        rows = database.execute(
            "SELECT postings FROM history_index WHERE segment = ? AND shard = ?",
            (segment, lowest >> _SHARD_SHIFT),
        )
        if not rows or not possible.any():
            break
        postings = np.frombuffer(rows[0][0], _POSTING)
        keys = postings["key"]
        holds = np.zeros(SEGMENT, bool)
        holds[postings["place"][(keys >= lowest) & (keys <= highest)]] = True
        possible &= holds
    ids: list[int] = (segment * SEGMENT + np.flatnonzero(possible)[::-1]).tolist()
    return ids


def _postings(places: NDArray[np.intp], owners: Sequence[str], texts: list[str]) -> NDArray[np.void]:
    terms = terms_of("".join(texts))
    term_places = np.repeat(places, list(map(len, texts)))[terms.starts]
    keys = np.concatenate((terms.keys, list(map(_owner_key, owners))))
    pairs = np.sort(keys * SEGMENT + np.concatenate((term_places, places)))
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    postings = np.empty(len(pairs), _POSTING)
    postings["key"], postings["place"] = np.divmod(pairs, SEGMENT)
    return postings


def _owner_key(owner: str) -> int:
    return zlib.crc32(owner.encode())
