"""Feature groups, and the vector that learners take. Each group has its own say, whatever its size."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

GROUP_SHIFT = 28  # a key is a group in its top four bits, and a hash
GROUP_COUNT = 16
STRETCH_TOKENS = 60


class Group(IntEnum):
    WORD = 0
    PAIR = 1  # neighbouring words
    PHRASE = 2  # as written, with case and punctuation
    SUBJECT = 3
    SENDER = 4
    RECIPIENT = 5
    THREAD = 6  # and mailing list
    ROUTE = 7  # the hosts that passed the message on
    MAILER = 8  # the habits of the program that wrote it
    LINK = 9
    MARKUP = 10
    TRAIT = 11  # properties of the whole message
    SCRIPT = 12  # the writing system: not evidence, but it tells what the models have experience of


class Vector(NamedTuple):
    keys: NDArray[np.uint32]  # sorted and distinct
    counts: NDArray[np.uint16]
    stretches: NDArray[np.uint8]  # in which stretch of its text or header it first occurs

    @classmethod
    def empty(cls) -> Self:
        return cls(np.empty(0, np.uint32), np.empty(0, np.uint16), np.empty(0, np.uint8))

    @property
    def groups(self) -> NDArray[np.uint32]:
        return self.keys >> np.uint32(GROUP_SHIFT)

    def only(self, groups: Iterable[Group]) -> Self:
        wanted = np.zeros(GROUP_COUNT, bool)
        wanted[list(groups)] = True
        kept = wanted[self.groups]
        return type(self)(self.keys[kept], self.counts[kept], self.stretches[kept])
