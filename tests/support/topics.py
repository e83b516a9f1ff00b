"""Made-up mail on a few topics, each with its own words and senders among words that all mail has."""

import random
from email.utils import formatdate

from mailfilter.config.spam import SpamSettings
from mailfilter.features.extract import Extractor
from mailfilter.message.parse import parse
from tests.support.mail import letter

_COMMON = [f"common{number}" for number in range(60)]
_extract = Extractor(SpamSettings())


def about(topic, number, **headers):
    """The same arguments give the same message. Its number is also its hour."""
    chance = random.Random(f"{topic} {number}")
    own = [f"{topic}{word}" for word in range(40)]
    return letter(
        " ".join(chance.sample(own, 12) + chance.sample(_COMMON, 20)),
        " ".join(chance.sample(own, 3)),
        f"desk{chance.randrange(3)}@{topic}.example",
        **{"date": formatdate(1_600_000_000 + 3600 * number), "message_id": f"<{topic}{number}@example.org>"}
        | headers,
    )


def vector_of(raw):
    return _extract(parse(raw)).vector


def history(topic_of_label, rounds):
    """Vectors and their labels: each round has a message for every label."""
    labels = list(topic_of_label) * rounds
    return [vector_of(about(topic_of_label[label], number)) for number, label in enumerate(labels)], labels
