"""Patterns that are tried in one pass, each with a value of its own."""

import re
from collections.abc import Mapping
from typing import Generic, TypeVar

Value = TypeVar("Value")


class PatternTable(Generic[Value]):
    """The patterns must have no capturing groups: the group that matched tells which pattern did."""

    def __init__(self, values: Mapping[str, Value], flags: int = 0) -> None:
        self.pattern = re.compile("|".join(f"({pattern})" for pattern in values), flags)
        self._by_group: dict[int | None, Value] = dict(enumerate(values.values(), 1))

    def value_of(self, match: re.Match[str]) -> Value:
        return self._by_group[match.lastindex]
