"""Show what has been learned, for whom, and what is still missing before verdicts and routing begin.

Example:
  mailfilter status --user sales@example.org
"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec
from wcwidth import wcswidth

from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.learning.publisher import Publisher
from mailfilter.models.spam import missing_lessons
from mailfilter.store.database import Database, connect, exists
from mailfilter.store.journal import FOLDERS, SPAM, TAGS, Journal
from mailfilter.store.owners import marks
from mailfilter.store.schema import LEDGER
from mailfilter.store.snapshots import Snapshots
from mailfilter.text.display import printable


class Learned(msgspec.Struct):
    """One owner's standing lessons."""

    ham: int
    spam: int
    folders: dict[str, int]
    tags: dict[str, int]
    junk: str
    gone: list[str]
    verdicts_need: str
    routing_needs: str


class Status(msgspec.Struct):
    state: str
    database: str | None
    format: int
    site: Learned
    users: dict[str, Learned]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--user", metavar="NAME", help="show this user's folders and tags")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace, config: Config) -> int:
    owner = config.users.named(args.user)
    if exists(config):
        with connect(config) as database:
            status = _survey(config, database, owner)
    else:
        status = _survey(config, None, owner)
    if args.json:
        print(msgspec.json.encode(status).decode())
    else:
        print(*map(printable, _lines(status, config, owner)), sep="\n")
    return 0


def _survey(config: Config, database: Database | None, owner: str) -> Status:
    known = marks(database) if database else {}
    users = {owner} if owner != SITE else {*known, *map(str.lower, config.users.accounts)} - {SITE}
    snapshots = Snapshots(config.state)
    learned = {each: _learned(config, database, snapshots, each) for each in (SITE, *sorted(users))}
    return Status(
        state=printable(str(config.state)),
        database=printable(database.name) if database else None,
        format=LEDGER.version,
        site=learned.pop(SITE),
        users=learned,
    )


def _learned(config: Config, database: Database | None, snapshots: Snapshots, owner: str) -> Learned:
    if database:
        Publisher(config, database).publish(owner)
    classes, folders, tag_sets = (
        Journal(database, owner, kind).counts() if database else {} for kind in (SPAM, FOLDERS, TAGS)
    )
    tags: Counter[str] = Counter()
    for names, count in tag_sets.items():
        tags.update(dict.fromkeys(names, count))
    models = snapshots.get(owner)
    layers = [snapshots.get(each).spam for each in {SITE, owner}]
    return Learned(
        ham=classes.get(False, 0),
        spam=classes.get(True, 0),
        folders=dict(sorted(folders.items())),
        tags=dict(sorted(tags.items())),
        junk=models.junk,
        gone=sorted(models.gone),
        verdicts_need=missing_lessons(sum(each.ham for each in layers), sum(each.spam for each in layers)),
        routing_needs=models.folders.missing(),
    )


def _lines(status: Status, config: Config, owner: str) -> Iterator[str]:
    learned = status.users.get(owner, status.site)
    rows = [
        ("State", status.state),
        ("Ledger", f"{status.database} (format {status.format})" if status.database else "none yet"),
        ("Site", _classes(status.site)),
        *([("User", f"{owner}: {_classes(learned)}")] if owner != SITE else []),
        ("Verdicts", _readiness(learned.verdicts_need)),
    ]
    if owner != SITE or not config.users.configured:  # otherwise each user has their own folders
        yield from _table([*rows, ("Spam goes to", learned.junk), ("Routing", _routing(learned, config))])
        yield from _lessons_by("Folder", learned.folders, learned.gone)
        yield from _lessons_by("Tag", learned.tags, [])
    else:
        yield from _table(rows)
    if owner == SITE and status.users:
        yield ""
        yield from _users(status.users, config)


def _lessons_by(heading: str, counts: dict[str, int], gone: list[str]) -> Iterator[str]:
    if counts:
        rows = [(name, f"{n:7,}", "receives no mail" if name in gone else "") for name, n in counts.items()]
        yield ""
        yield from _table([(heading, "Lessons", ""), *rows])


def _users(users: dict[str, Learned], config: Config) -> Iterator[str]:
    rows = [("User", "    Ham", "   Spam", "Folders", "Verdicts", "Routing")]
    for name, user in users.items():
        ham, spam, folders = (f"{count:7,}" for count in (user.ham, user.spam, len(user.folders)))
        rows.append((name, ham, spam, folders, _readiness(user.verdicts_need), _routing(user, config)))
    return _table(rows)


def _readiness(needs: str) -> str:
    return f"not yet: needs {needs}" if needs else "on"


def _classes(learned: Learned) -> str:
    return f"{learned.ham:,} ham, {learned.spam:,} spam"


def _routing(learned: Learned, config: Config) -> str:
    return _readiness(learned.routing_needs) if config.folders.enabled else "off in the config"


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Aligned as a terminal shows it, where a Japanese character is two columns wide."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True))
        yield "  ".join(padded).rstrip()
