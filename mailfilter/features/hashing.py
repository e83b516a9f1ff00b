"""Tokens to feature keys, for a whole message in a few array operations. Keys are the same everywhere."""

import zlib
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from mailfilter.features.groups import GROUP_SHIFT, Group, Vector

_BASE = 0x01000193
_MIXER = np.uint32(0x9E3779B1)
_NO_PAIRS = 15 << GROUP_SHIFT


class Field:
    """A place that tokens come from. The same token in two fields makes two features."""

    def __init__(self, name: str, group: Group, pairs: Group | None = None) -> None:
        """With `pairs`, each two neighbouring tokens are also a feature, of that group."""
        self.name = name
        pair_bits = _NO_PAIRS if pairs is None else pairs << GROUP_SHIFT
        self.row = np.array([zlib.crc32(name.encode()), group << GROUP_SHIFT, pair_bits], np.uint32).tobytes()


Passage = tuple[Field, bytes]  # tokens, with white space between them


class Features:
    """The features of some passages, which can be traced back to their tokens."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._fields, texts = zip(*passages, strict=True)
        self._texts: tuple[bytes, ...] = texts
        self._buffer = b" %b " % b" ".join(texts)
        self._edges, hashes = _hash_tokens(self._buffer)

        ends = np.array([len(text) + 1 for text in texts]).cumsum()
        self._passage_of = ends.searchsorted(self._edges[::2], "right")
        rows = np.frombuffer(b"".join([field.row for field in self._fields]), np.uint32).reshape(-1, 3)
        seeds, groups, pair_groups = rows.T.take(self._passage_of, axis=1)
        hashes = _mix(hashes + seeds)

        paired = (self._passage_of[1:] == self._passage_of[:-1]) & (pair_groups[1:] != _NO_PAIRS)
        self._pair_starts = paired.nonzero()[0]
        pair_keys = _keys(_mix(hashes[:-1] * _MIXER + hashes[1:]), pair_groups[1:])
        self.keys_in_order = np.concatenate((_keys(hashes, groups), pair_keys[self._pair_starts]))

    @cached_property
    def vector(self) -> Vector:
        keys = np.sort(self.keys_in_order)
        is_edge = np.ones(len(keys) + 1, bool)
        np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
        edges = is_edge.nonzero()[0]
        return Vector(keys[edges[:-1]], (edges[1:] - edges[:-1]).astype(np.uint16))

    def tokens(self, field: Field) -> list[bytes]:
        return self._texts[self._fields.index(field)].split()

    def name(self, key: int) -> str:
        """A feature as people read it, such as `from-domain:example.org` or `word:special offer`."""
        first = last = int((self.keys_in_order == key).argmax())
        if first >= len(self._passage_of):
            first = int(self._pair_starts[first - len(self._passage_of)])
            last = first + 1
        text = self._buffer[self._edges[2 * first] + 1 : self._edges[2 * last + 1] + 1]
        return (
            f"{self._fields[self._passage_of[first]].name}:{b' '.join(text.split()).decode(errors='ignore')}"
        )


def token_keys(field: Field, tokens: Sequence[bytes]) -> NDArray[np.uint32]:
    """The keys that these tokens, none empty or spaced, have in a field."""
    seed, group_bits, _ = np.frombuffer(field.row, np.uint32)
    _, hashes = _hash_tokens(b" %b " % b" ".join(tokens))
    return _keys(_mix(hashes + seed), group_bits)


def _hash_tokens(buffer: bytes) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """For each token the offsets before its first byte and of its last, and a polynomial hash."""
    octets = np.frombuffer(buffer, np.uint8)
    in_token = octets > ord(" ")
    edges = (in_token[1:] != in_token[:-1]).nonzero()[0]
    powers, inverse_powers = _powers(len(octets).bit_length())
    sums = (octets * powers[: len(octets)]).cumsum(dtype=np.uint32).take(edges)
    return edges, (sums[1::2] - sums[::2]) * inverse_powers.take(edges[::2])


@cache
def _powers(bits: int) -> NDArray[np.uint32]:
    bases = np.array([[_BASE], [pow(_BASE, -1, 1 << 32)]], np.uint32)
    return bases.repeat(1 << bits, axis=1).cumprod(axis=1, dtype=np.uint32)


def _mix(hashes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    hashes = (hashes ^ (hashes >> np.uint32(15))) * _MIXER
    return hashes ^ (hashes >> np.uint32(13))


def _keys(hashes: NDArray[np.uint32], group_bits: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return (hashes >> np.uint32(32 - GROUP_SHIFT)) | group_bits
