"""Flags over the environment over the YAML file. A mistake gives one line: the file, the key, the mend."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from mailfilter.config.schema import Config
from mailfilter.errors import Failure

_ENVIRONMENT = {"state": "MAILFILTER_STATE", "database": "MAILFILTER_DATABASE"}
_SYSTEM_FILE = Path("/etc/mailfilter/mailfilter.yaml")


def load_config(path: Path | None, flags: Mapping[str, object]) -> Config:
    """`flags` has dotted keys, such as "serve.listen"; those set to None were not given."""
    path = path or _usual_file()
    settings = _read_yaml(path) if path else {}
    config = _convert(settings, str(path))  # alone first, so that a mistake is blamed on its source
    environment = {key: os.environ.get(variable) or None for key, variable in _ENVIRONMENT.items()}
    overrides = [(key, value) for key, value in [*environment.items(), *flags.items()] if value is not None]
    for key, value in overrides:
        section, _, name = key.rpartition(".")
        (settings.setdefault(section, {}) if section else settings)[name] = value
    return _convert(settings, "the command line or environment") if overrides else config


def _convert(settings: dict[str, Any], source: str) -> Config:
    try:
        return msgspec.convert(settings, Config, strict=False, dec_hook=_to_path)
    except msgspec.ValidationError as error:
        from mailfilter.config.mistakes import describe

        raise Failure(f"{source}: {describe(error)}", os.EX_CONFIG) from None


def _usual_file() -> Path | None:
    if named := os.environ.get("MAILFILTER_CONFIG"):
        return Path(named)
    return _SYSTEM_FILE if os.access(_SYSTEM_FILE, os.F_OK) else None


def _read_yaml(path: Path) -> dict[str, Any]:
    import yaml

    from mailfilter.config.yaml_reader import read_settings

    try:
        return read_settings(path.read_bytes())
    except OSError as error:
        raise Failure(f"{path}: {error.strerror}; check --config", os.EX_CONFIG) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        is_tab = "'\\t'" in str(error.problem)
        problem = "indented with a tab; use spaces" if is_tab else f"{error.problem}; mend the YAML there"
        raise Failure(f"{path}: line {line}: {problem}", os.EX_CONFIG) from None
    except yaml.YAMLError:
        raise Failure(f"{path}: not readable as text; save it as UTF-8", os.EX_CONFIG) from None


def _to_path(kind: type, value: object) -> Path:
    if kind is not Path or not isinstance(value, str | Path):
        raise TypeError("expected a path")
    try:
        return Path(value).expanduser().absolute()
    except RuntimeError:
        raise ValueError(f"{value} names no account's home; write the path in full") from None
