"""Named arrays as bytes that can be used in place, from a mapped file or from a database row.

The layout is a preamble (magic with the format version, checksum, header length), a JSON header, and
the arrays, each aligned. The checksum covers all that follows it, so no damage passes for a model.
"""

import math
import mmap
import struct
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np
import xxhash
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]

_MAGIC = b"MFARRAY1"
_PREAMBLE = struct.Struct("<8sQI")
_ALIGNMENT = 64


class _Header(msgspec.Struct):
    note: Any
    arrays: list[tuple[str, Any, tuple[int, ...]]]  # name, type, shape


def encode(arrays: Arrays, note: object = None) -> list[bytes | memoryview]:
    """The pieces to write one after another. Large arrays are not copied."""
    described = [(name, dtype_to_descr(array.dtype), array.shape) for name, array in arrays.items()]
    header = msgspec.json.encode({"note": note, "arrays": described}, order="sorted")
    pieces: list[bytes | memoryview] = [header, _padding(_PREAMBLE.size + len(header))]
    for array in arrays.values():
        pieces += [array.ravel().view(np.uint8).data, _padding(array.nbytes)]
    checksum = xxhash.xxh3_64()
    for piece in pieces:
        checksum.update(piece)
    return [_PREAMBLE.pack(_MAGIC, checksum.intdigest(), len(header)), *pieces]


def decode(buffer: bytes | mmap.mmap) -> tuple[dict[str, NDArray[Any]], Any]:
    """Read-only views of the arrays, and the note. Raises ValueError unless the bytes are whole."""
    if len(buffer) < _PREAMBLE.size or buffer[: len(_MAGIC)] != _MAGIC:
        raise ValueError("not in this release's format")
    _, checksum, length = _PREAMBLE.unpack_from(buffer)
    if xxhash.xxh3_64_intdigest(memoryview(buffer)[_PREAMBLE.size :]) != checksum:
        raise ValueError("wrong checksum")
    offset = _PREAMBLE.size + length
    header = msgspec.json.decode(buffer[_PREAMBLE.size : offset], type=_Header)
    arrays = {}
    for name, description, shape in header.arrays:
        offset += len(_padding(offset))
        dtype = descr_to_dtype(description)
        arrays[name] = np.frombuffer(buffer, dtype, math.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return arrays, header.note


def _padding(size: int) -> bytes:
    return bytes(-size % _ALIGNMENT)
