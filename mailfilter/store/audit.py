"""Reads all that the store holds, and raises a Failure that says how to mend the first fault."""

import os
import shlex
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

import msgspec
import zstandard

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.message.extract import unpack
from mailfilter.models import arrays
from mailfilter.store.catalog import GROUPS, opened
from mailfilter.store.connection import Damaged, Database
from mailfilter.store.database import connect, exists
from mailfilter.store.snapshots import snapshot_root

MIN_FREE_BYTES = 100 << 20  # the site's snapshot, its draft, and a checkpoint on its way to the ledger


def audit_state(state: Path) -> str:
    folder = shlex.quote(str(state))
    nearest = require_writable(state, "--state")
    account = _owner_of(nearest)
    if (free := shutil.disk_usage(nearest).free) < MIN_FREE_BYTES:
        raise Failure(f"only {free >> 20} MB are free in {nearest}; make room for {MIN_FREE_BYTES >> 20}")
    if nearest != state:
        return f"{state} will be created"
    if state.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise Failure(f"others may write in {state}; run `chmod 700 {folder}`")
    for path, status in _files(state):
        if status.st_uid != state.stat().st_uid:
            raise Failure(f"{path} belongs to {_owner_of(path)}; run `chown -R {account} {folder}`")
        if status.st_mode & (stat.S_IRWXG | stat.S_IRWXO) and not stat.S_ISSOCK(status.st_mode):
            raise Failure(f"{path} is open to others; run `chmod -R go= {folder}`")
    return f"{state} is private to {account}, with {free / 2**30:.1f} GB free"


def require_writable(folder: Path, setting: str) -> Path:
    """Returns the folder, or the one in which it will be created."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise Failure(f"{nearest} is not a folder; mend {setting}")
    if not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
        raise Failure(f"cannot write in {nearest}; run this as {_owner_of(nearest)}, or mend {setting}")
    return nearest


def audit_store(config: Config) -> str:
    for group in GROUPS:
        if exists(config, group[0]):
            with opened(config, group) as database:
                database.verify()
    if not exists(config):
        return "no ledger yet; `mailfilter learn` starts one"
    with connect(config) as database, database.reading():
        _read_checkpoints(database)
        return f"{database.name} is whole, with {_read_lessons(database):,} lessons"


def _read_checkpoints(database: Database) -> None:
    for batch in database.stream("SELECT kind, arrays FROM checkpoints"):
        for kind, encoded in batch:
            try:
                arrays.decode(encoded)
            except ValueError:
                raise Damaged(f"a checkpoint of a {kind} model is damaged; run `mailfilter refit`") from None


def _read_lessons(database: Database) -> int:
    count = 0
    for batch in database.stream("SELECT extract FROM lessons"):
        try:
            count += len([unpack(extract) for (extract,) in batch])
        except (zstandard.ZstdError, msgspec.DecodeError):
            raise Damaged("a lesson is damaged; run `mailfilter restore --replace` with a backup") from None
    return count


def _owner_of(path: Path) -> str:
    try:
        return path.owner()
    except KeyError:
        return str(path.stat().st_uid)


def _files(state: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Not those of a Maildir in the state folder, which may be millions."""
    for path in (*state.iterdir(), *snapshot_root(state).rglob("*")):
        try:
            yield path, path.stat()
        except FileNotFoundError:
            continue  # the service is running
