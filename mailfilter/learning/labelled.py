"""The lessons that a first `learn STORE` would give, without touching the state: for measuring."""

from mailfilter.config.learning import LearningSettings
from mailfilter.features.extract import Extractor
from mailfilter.learning.fetcher import Fetcher
from mailfilter.learning.policy import SCAN, turn_of
from mailfilter.learning.survey import Survey
from mailfilter.mailboxes.stores import open_store
from mailfilter.mailboxes.troubles import Troubles
from mailfilter.store.ledger import Lesson


def lessons_in(
    location: str, settings: LearningSettings, extractor: Extractor | None, troubles: Troubles
) -> list[Lesson]:
    """Oldest first, one for each distinct message. Each has its vector if an extractor is given."""
    with open_store(location, settings) as store, Fetcher(store, extractor, troubles) as fetcher:
        changes = Survey(fetcher, settings, {}, lambda _: {}).changes({})
        turns = [turn for before, after in changes if (turn := turn_of(before, after))]
        return [
            fetcher.reading(turn.fingerprint).lesson(turn.label, SCAN) for turn in fetcher.oldest_first(turns)
        ]
