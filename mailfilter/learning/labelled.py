"""The lessons that a first `learn STORE` would give, without touching the state: for measuring."""

from mailfilter.config.learning import LearningSettings
from mailfilter.features.extract import Extractor
from mailfilter.learning.policy import NOTHING, SCAN, label_of
from mailfilter.learning.survey import Survey
from mailfilter.mailboxes.stores import open_store
from mailfilter.mailboxes.troubles import Troubles
from mailfilter.store.ledger import Lesson


def lessons_in(
    location: str, settings: LearningSettings, extractor: Extractor | None, troubles: Troubles
) -> list[Lesson]:
    """Oldest first, one for each distinct message. Each has its vector if an extractor is given."""
    with open_store(location, settings) as store:
        survey = Survey(store, settings, extractor, troubles)
        survey.compare({}, lambda _: {})
    lessons = [
        survey.readings[copies[0].sighting.fingerprint].lesson(label, SCAN)
        for _, copies in survey.changes({})
        if (label := label_of(copies)) != NOTHING
    ]
    return sorted(lessons, key=lambda lesson: lesson.dated or 0)
