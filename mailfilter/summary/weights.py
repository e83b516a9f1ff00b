"""How much a word says about its text."""

from collections.abc import Sequence
from typing import Any, Protocol

from numpy.typing import NDArray


class Corpus(Protocol):
    """The learned mail, as far as tf-idf needs it."""

    @property
    def documents(self) -> int: ...

    def frequencies(self, words: Sequence[bytes]) -> NDArray[Any]: ...
