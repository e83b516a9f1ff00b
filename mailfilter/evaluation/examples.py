"""Labelled mail as an evaluation needs it: in date order, with its features, and without its text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mailfilter.config.schema import Config
from mailfilter.engine.rules import Rules
from mailfilter.features.extract import Extractor
from mailfilter.features.groups import Vector
from mailfilter.message.extract import unpack
from mailfilter.parallel import parallel_map
from mailfilter.store import database
from mailfilter.store.journal import SPAM, Journal
from mailfilter.store.ledger import Ledger, Lesson


class Example(NamedTuple):
    vector: Vector
    rules: float  # the log-odds that the config's rules add
    spam: bool
    folder: str | None
    tags: tuple[str, ...] | None


def learned_lessons(config: Config, owner: str) -> list[Lesson]:
    """What the owner has taught, which always has a spam or ham label. No state is created."""
    if not database.exists(config):
        return []
    with database.connect(config) as connection:
        ledger = Ledger(connection)
        by_giver: dict[str, list[bytes]] = {}
        for label in Journal(connection, owner, SPAM).standing():
            by_giver.setdefault(label.lesson.giver, []).append(label.lesson.fingerprint)
        # A lesson that a user shares with the site brings only its spam label along.
        return [
            lesson
            if giver == owner
            else Lesson(lesson.fingerprint, lesson.extract, lesson.spam, dated=lesson.dated)
            for giver, fingerprints in by_giver.items()
            for lesson in ledger.lessons_of(giver, fingerprints).values()
        ]


def examples_of(lessons: Iterable[Lesson], config: Config) -> list[Example]:
    """A message that is given twice counts once, with its last label: it must not be its own lesson."""
    extract, rules = Extractor(config.spam), Rules(config.spam)

    def example(lesson: Lesson) -> Example:
        message = unpack(lesson.extract)
        log_odds = sum(rule.log_odds for rule in rules.apply(message))
        folder, tags = (None, None) if lesson.spam else (lesson.folder, lesson.tags)
        return Example(extract(message).vector, log_odds, bool(lesson.spam), folder, tags)

    distinct = {lesson.fingerprint: lesson for lesson in lessons if lesson.labels()}
    return list(parallel_map(example, in_date_order(list(distinct.values()))))


def in_date_order(lessons: Sequence[Lesson]) -> list[Lesson]:
    """Undated mail is spread evenly among the rest. Fingerprints settle ties, and know nothing of labels."""
    dated = [lesson for lesson in lessons if lesson.dated is not None]
    undated = [lesson for lesson in lessons if lesson.dated is None]
    placed = [*_places(dated), *_places(undated)]
    return [lesson for _, lesson in sorted(placed, key=lambda pair: pair[0])]


def _places(lessons: Sequence[Lesson]) -> Iterator[tuple[float, Lesson]]:
    for number, lesson in enumerate(sorted(lessons, key=lambda each: (each.dated, each.fingerprint))):
        yield (number + 0.5) / len(lessons), lesson
