"""YAML as people type it: a key may be in any case or left empty, but may not be given twice."""

import re
from typing import Any

import yaml

_KEYS_ARE_NAMES = (".users.accounts", ".learning.folders")
# Pasted from a web page, or typed with a Japanese input method, where YAML needs a plain space.
_ODD_SPACE = re.compile(r"(?m)^ *(?:-|[\w.@-]+:)?([\xa0\u3000])")


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            name = str(key.value).lower()
            if name in seen:
                raise yaml.MarkedYAMLError(problem=f"{name} is given twice", problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def read_settings(content: bytes) -> dict[str, Any]:
    text = content.decode(errors="replace")
    if odd := _ODD_SPACE.search(text):
        mark = yaml.Mark("", odd.start(), text.count("\n", 0, odd.start()), 0, None, 0)
        raise yaml.MarkedYAMLError(problem=f"U+{ord(odd[1]):04X} is not a plain space", problem_mark=mark)
    document = yaml.load(content, _Loader)
    if not isinstance(document, dict | None):
        raise yaml.MarkedYAMLError(problem="expected lines such as `key: value`")
    settings: dict[str, Any] = _tidy(document or {})
    return settings


def _tidy(value: Any, path: str = "") -> Any:
    if isinstance(value, list):
        return [_tidy(item) for item in value]
    if not isinstance(value, dict):
        return value
    if path in _KEYS_ARE_NAMES:
        return {str(name): item or [] for name, item in value.items()}
    # A section whose lines are all commented out is empty, and keeps its defaults.
    lowered = {str(key).lower(): item for key, item in value.items() if item is not None}
    return {key: _tidy(item, f"{path}.{key}") for key, item in lowered.items()}
