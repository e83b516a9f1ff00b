"""Lessons for tests of the store, and ways to see what they did to the models."""

import random

import numpy as np
from msgspec.structs import replace

from mailfilter.config.users import SITE
from mailfilter.learning.follower import catch_up
from mailfilter.learning.teacher import Teacher
from mailfilter.message.extract import pack
from mailfilter.message.parse import parse
from mailfilter.models import arrays
from mailfilter.store.database import connect
from mailfilter.store.ledger import Lesson
from mailfilter.store.snapshots import Snapshots
from tests.support.mail import letter

TOPICS = {
    "spam": "prize winner claim pills cheap casino bonus lottery urgent wire",
    "ham": "lunch notes thanks tomorrow question draft call update reply office",
    "Budget": "budget forecast quarter invoice costs approval figures audit ledger tax",
    "旅行": "flight hotel booking station ticket luggage itinerary airport taxi visa",
}


def mail(topic, number):
    words = random.Random(f"{topic}{number}").choices(TOPICS[topic].split(), k=12)
    sender = f"desk@{list(TOPICS).index(topic)}.example.org"
    return letter(f"{' '.join(words)} ref{number}x", subject=words[0], sender=sender)


def lesson(topic, number, **changes):
    """Spam, ham, or filed in the folder of that name."""
    message = parse(mail(topic, number))
    label = {"spam": topic == "spam"} if topic in ("spam", "ham") else {"folder": topic, "tags": ()}
    return replace(Lesson(message.fingerprint, pack(message), dated=1e9 + number, **label), **changes)


def course(count, start=0):
    return [lesson(topic, number) for number in range(start, start + count) for topic in TOPICS]


def teach(config, lessons, owner=SITE):
    with Teacher(config) as teacher:
        changes = teacher.teach(owner, lessons)
        teacher.publish()
    return changes


def forget(config, lessons, owner=SITE):
    with Teacher(config) as teacher:
        changes = teacher.forget(owner, [each.fingerprint for each in lessons])
        teacher.publish()
    return changes


def models(config, owner=SITE):
    return Snapshots(config.state).get(owner)


def contents(config, owner=SITE):
    """Every byte of the owner's models on this machine."""
    spam, folders, tags, layout = models(config, owner)
    return [b"".join(arrays.encode(model.to_arrays())) for model in (spam, folders, tags)], layout


def rebuilt(config, owner=SITE):
    """The contents of a machine that starts with no snapshots."""
    other = another_machine(config)
    catch_up(other, owner)
    return contents(other, owner)


def another_machine(config):
    state = config.state.with_name(f"machine-{len(list(config.state.parent.iterdir()))}")
    state.mkdir()
    if not config.database:
        with connect(config) as database:
            database.execute("VACUUM INTO ?", (str(state / "ledger.db"),))
    return replace(config, state=state)


def counts(config, vectors, owner=SITE):
    """The spam model's lessons, and in how many of them it has seen each of these features."""
    spam = models(config, owner).spam
    rows = spam.read(np.concatenate([each.keys for each in vectors]))
    return spam.ham, spam.spam, rows[["ham", "spam"]].tolist()


def query(config, sql, *parameters):
    with connect(config) as database:
        return database.execute(sql, parameters)
