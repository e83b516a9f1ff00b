"""Tokens to feature keys, for whole messages in a few array operations. Keys are the same everywhere."""

import zlib
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mailfilter.features.groups import GROUP_SHIFT, STRETCH_TOKENS, Group, Vector

Keys = NDArray[np.uint32]

_BASE = 0x01000193
_MIXER = np.uint32(0x9E3779B1)
_FIRST_FOLD, _SECOND_FOLD = np.uint32(15), np.uint32(13)
_HASH_SHIFT = np.uint32(32 - GROUP_SHIFT)
_PLACE_BITS = 31
_MOST_BYTES_AT_ONCE = 128 * 1024
_NO_PAIRS = 15 << GROUP_SHIFT


class Field:
    """A place that tokens come from. The same token in two fields makes two features."""

    def __init__(self, name: str, group: Group, pairs: Group | None = None) -> None:
        """With `pairs`, each two neighbouring tokens are also a feature, of that group."""
        self.name = name
        self.seed, self.group_bits = (
            np.uint32(zlib.crc32(name.encode(), group)),
            np.uint32(group << GROUP_SHIFT),
        )
        pair_bits = _NO_PAIRS if pairs is None else pairs << GROUP_SHIFT
        self.row = np.array([self.seed, self.group_bits, pair_bits], np.uint32).tobytes()


Passage = tuple[Field, bytes]  # tokens, with white space between them


class _Tokens:
    """The tokens of some passages, in one buffer.

    Each token has two places: an even one for itself, and an odd one for the pair that it ends.
    """

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._fields, texts = zip(*passages, strict=True)
        self._buffer = b" %b " % b" ".join(texts)
        self._starts, self._ends, hashes = _hash_tokens(self._buffer)
        self._offsets = list(accumulate([len(text) + 1 for text in texts], initial=0))

        self.firsts = self._starts.searchsorted(self._offsets)  # each passage's first token
        sizes = self.firsts[1:] - self.firsts[:-1]
        rows = np.frombuffer(b"".join([field.row for field in self._fields]), np.uint32).reshape(-1, 3)
        seeds, group_bits, pair_bits = [column.repeat(sizes) for column in rows.T]
        hashes = _mix(hashes + seeds)
        pair_bits[self.firsts[:-1][sizes > 0]] = _NO_PAIRS

        self.keys = np.full(2 * len(hashes), _NO_PAIRS, np.uint32)  # by place
        self.keys[::2] = (hashes >> _HASH_SHIFT) | group_bits
        self.keys[3::2] = (((hashes[:-1] * _MIXER + hashes[1:]) * _MIXER) >> _HASH_SHIFT) | pair_bits[1:]
        positions = np.arange(len(hashes), dtype=np.uint32) - self.firsts[:-1].astype(np.uint32).repeat(sizes)
        self.stretches = (positions // STRETCH_TOKENS).astype(np.uint8)  # by token

    def name(self, place: int) -> str:
        token, is_pair = divmod(place, 2)
        start, end = self._starts.item(token - is_pair), self._ends.item(token)
        field = self._fields[bisect_right(self._offsets, start) - 1]
        return f"{field.name}:{b' '.join(self._buffer[start : end + 1].split()).decode(errors='replace')}"


class Features(Struct):
    """The vector of one message's passages, whose features can be traced back to their tokens."""

    vector: Vector
    _passages: Sequence[Passage]
    _tokens: _Tokens
    _places: NDArray[np.int64]  # where each feature first occurs

    def tokens(self, field: Field) -> bytes:
        """With white space between them."""
        return dict(self._passages)[field]

    def name(self, index: int) -> str:
        """The vector's feature at this index, as people read it: `from-type:edu`, `word:special offer`."""
        return self._tokens.name(self._places.item(index))


def features_of(messages: Sequence[Sequence[Passage]]) -> list[Features]:
    """Given each message's passages. Hashing several messages at once is quicker, and gives the same."""
    all_passages = list(chain.from_iterable(messages))
    if (half := len(messages) // 2) and sum([len(text) for _, text in all_passages]) > _MOST_BYTES_AT_ONCE:
        return features_of(messages[:half]) + features_of(messages[half:])
    tokens = _Tokens(all_passages)
    first_places = 2 * tokens.firsts.take(list(accumulate(map(len, messages), initial=0)))
    keys, counts, places, bounds = _distinct(tokens.keys, first_places)
    stretches = tokens.stretches.take(places >> 1)
    return [
        Features(Vector(keys[span], counts[span], stretches[span]), passages, tokens, places[span])
        for passages, span in zip(messages, map(slice, bounds, bounds[1:]), strict=False)
    ]


def token_keys(field: Field, tokens: Sequence[bytes]) -> Keys:
    """The keys that these tokens, none empty or spaced, have in a field."""
    *_, hashes = _hash_tokens(b" %b " % b" ".join(tokens))
    keys: Keys = (_mix(hashes + field.seed) >> _HASH_SHIFT) | field.group_bits
    return keys


def _hash_tokens(buffer: bytes) -> tuple[NDArray[np.intp], NDArray[np.intp], Keys]:
    """For each token: the offset of the space before it, that of its last byte, and a polynomial hash."""
    octets = np.frombuffer(buffer, np.uint8)
    in_token = octets > ord(" ")
    edges = (in_token[1:] != in_token[:-1]).nonzero()[0]
    starts, ends = edges[::2], edges[1::2]
    powers = _powers(len(octets).bit_length())
    sums = (octets * powers[0, : len(octets)]).cumsum(dtype=np.uint32).take(edges)
    return starts, ends, (sums[1::2] - sums[::2]) * powers[1].take(starts)


@cache
def _powers(bits: int) -> Keys:
    """The powers of the base, and of its inverse, which moves a token's sum back to offset zero."""
    bases = np.array([[_BASE], [pow(_BASE, -1, 1 << 32)]], np.uint32)
    return bases.repeat(1 << bits, axis=1).cumprod(axis=1, dtype=np.uint32)


def _mix(hashes: Keys) -> Keys:
    hashes = (hashes ^ (hashes >> _FIRST_FOLD)) * _MIXER
    return hashes ^ (hashes >> _SECOND_FOLD)


def _distinct(
    keys: Keys, first_places: NDArray[np.intp]
) -> tuple[Keys, NDArray[np.uint16], NDArray[np.int64], list[int]]:
    """Each message's keys, sorted, with how often and where first each occurs; and the messages' bounds.

    np.unique is far slower.
    """
    places = (keys < _NO_PAIRS).nonzero()[0]
    bounds = places.searchsorted(first_places)
    packed = (keys.take(places).astype(np.int64) << _PLACE_BITS) | places
    for start, end in pairwise(bounds.tolist()):
        packed[start:end].sort()
    ordered = (packed >> _PLACE_BITS).astype(np.uint32)
    is_edge = np.empty(len(packed) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
    is_edge[bounds] = True
    edges = is_edge.nonzero()[0]
    firsts = edges[:-1]
    counts = (edges[1:] - firsts).astype(np.uint16)
    first_seen = packed.take(firsts) & ((1 << _PLACE_BITS) - 1)
    return ordered.take(firsts), counts, first_seen, edges.searchsorted(bounds).tolist()
