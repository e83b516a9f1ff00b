"""Turns a validation error into the key at fault and its mend."""

import difflib
import re
from typing import Any, get_args

import msgspec

from mailfilter.config.schema import Config

_TYPE_NAMES = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list, such as [a, b]",
    "object": "indented `key: value` lines",
}


def describe(error: msgspec.ValidationError) -> str:
    problem, _, place = str(error).partition(" - at `$")
    key = place.strip("`.")
    prefix = f"{key}." if key else ""
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        return f"{prefix}{unknown[1]}: no such key; {_suggest(unknown[1], key)}"
    if missing := re.fullmatch(r"Object missing required field `(.*)`", problem):
        return f"{prefix}{missing[1]}: missing; add it"
    if wrong := re.fullmatch(r"Expected `(\w+)[^`]*`(.*?)(?:, got `.*`)?", problem):
        return f"{key}: wrong value; give {_TYPE_NAMES.get(wrong[1], wrong[1])}{wrong[2]}"
    if problem.startswith("Invalid enum value"):
        kind = _type_at(key)
        return f"{key}: wrong value; give one of {', '.join(map(str, get_args(kind) or kind))}"
    return f"{key}: {problem}" if key else problem


def _suggest(name: str, section: str) -> str:
    siblings = list(_fields(_type_at(section)))
    if close := difflib.get_close_matches(name, siblings, 1):
        return f"did you mean {close[0]}?"
    for other, kind in _fields(Config).items():
        if name in _fields(kind):
            return f"move it under {other}"
    return f"use one of {', '.join(siblings)}"


def _type_at(key: str) -> Any:
    kind: Any = Config
    for step in re.findall(r"\w+|\[.*?\]", key):
        if step == "[...]":
            _, kind = get_args(kind)  # a mapping's value
        elif step.startswith("["):
            kind = get_args(kind)[0]
        else:
            kind = _fields(kind).get(step)
    return kind


def _fields(kind: Any) -> dict[str, Any]:
    is_section = isinstance(kind, type) and issubclass(kind, msgspec.Struct)
    return {field.name: field.type for field in msgspec.structs.fields(kind)} if is_section else {}
