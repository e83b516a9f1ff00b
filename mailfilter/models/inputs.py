"""A message as the folder and tag models see it: its words, subject, correspondents and thread.

Each group has a fixed length, so a long body cannot drown the sender, the list or the thread.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mailfilter.features.groups import GROUP_COUNT, Group, Vector

_LENGTHS = {Group.WORD: 1.0, Group.SUBJECT: 0.6, Group.SENDER: 0.6, Group.RECIPIENT: 0.6, Group.THREAD: 0.6}
_LENGTH_OF_GROUP = np.zeros(GROUP_COUNT, np.float32)
_LENGTH_OF_GROUP[list(_LENGTHS)] = list(_LENGTHS.values())


class Inputs(NamedTuple):
    keys: NDArray[np.uint32]  # sorted and distinct
    amounts: NDArray[np.float32]


def inputs_of(vector: Vector) -> Inputs:
    """Only whether a feature is there counts: a footer that comes once may be what tells folders apart."""
    sizes = np.bincount(vector.groups, minlength=GROUP_COUNT)
    shares = _LENGTH_OF_GROUP / np.sqrt(np.maximum(sizes, 1), dtype=np.float32)
    amounts = shares.astype(np.float32, copy=False).repeat(sizes)
    used = amounts > 0
    return Inputs(vector.keys[used], amounts[used])


def counted_inputs_of(vector: Vector) -> Inputs:
    """A word that is repeated counts for more, as it is likelier to be what the message is about."""
    vector = vector.only(_LENGTHS)
    groups, amounts = vector.groups, 1 + np.log(vector.counts, dtype=np.float32)
    amounts *= _LENGTH_OF_GROUP[groups] / np.sqrt(np.bincount(groups, amounts * amounts))[groups]
    return Inputs(vector.keys, amounts)
