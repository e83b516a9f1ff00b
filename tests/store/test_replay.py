import random

import pytest
from msgspec.structs import replace

from mailfilter.config.spam import SpamSettings
from mailfilter.config.users import SITE, UserSettings
from mailfilter.features.extract import Extractor
from mailfilter.learning import publisher
from mailfilter.learning import vectors as vectors_module
from mailfilter.learning.follower import catch_up
from mailfilter.learning.publisher import Publisher
from mailfilter.learning.teacher import Teacher
from mailfilter.message.extract import unpack
from mailfilter.models.spam import SpamModel
from mailfilter.store.database import connect
from mailfilter.store.journal import SPAM, Journal
from mailfilter.store.ledger import Changes
from mailfilter.store.snapshots import SnapshotFiles
from tests.support.lessons import (
    TOPICS,
    contents,
    counts,
    course,
    forget,
    lesson,
    models,
    query,
    rebuilt,
    teach,
)


def vectors(lessons):
    return [Extractor(SpamSettings())(unpack(each.extract)).vector for each in lessons]


def checkpoints(config):
    return dict(query(config, "SELECT kind, sequence FROM checkpoints WHERE owner = ''"))


def with_phrases(config):
    return replace(config, spam=SpamSettings(phrases=("cheap pills",)))


@pytest.mark.parametrize("owner", [SITE, "sales"])
def test_models_are_the_same_however_replay_was_batched(config, owner):
    chance = random.Random(1)
    teach(config, course(4), owner)
    for _ in range(12):
        topic, number = chance.choice(list(TOPICS)), chance.randrange(6)
        change = chance.choice(
            [{}, {"spam": True}, {"folder": "Budget", "spam": None, "tags": ("due",)}, None]
        )
        if change is None:
            forget(config, [lesson(topic, number)], owner)
        else:
            teach(config, [lesson(topic, number, **change)], owner)
    assert contents(config, owner) == rebuilt(config, owner)


def test_forgetting_and_relabelling_restore_the_counts(config):
    teach(config, course(3))
    fitted, extra = lesson("ham", 0), lesson("spam", 9)
    seen = vectors([fitted, extra])
    before = counts(config, seen)

    teach(config, [extra])
    teach(config, [replace(fitted, spam=True)])
    assert counts(config, seen)[:2] == (8, 5)
    assert forget(config, [extra]) == Changes(forgotten=1)
    teach(config, [fitted])
    assert counts(config, seen) == before
    assert forget(config, [extra]) == Changes(unchanged=1)


def test_old_lessons_age_out_and_forgetting_one_subtracts_nothing(config, monkeypatch):
    monkeypatch.setattr(SpamModel, "WINDOW", 3)
    lessons = [lesson("spam", number) for number in range(5)] + [lesson("ham", 0)]
    teach(config, lessons)
    before = counts(config, vectors(lessons))
    assert before[:2] == (1, 3)
    assert teach(config, lessons[:1]) == Changes(unchanged=1)

    forget(config, lessons[:1])
    assert counts(config, vectors(lessons)) == before
    forget(config, lessons[4:5])
    assert counts(config, vectors(lessons))[:2] == (1, 2)


def test_one_message_never_refits_and_many_do_when_due(on_sqlite):
    teach(on_sqlite, [lesson("spam", 100)])
    assert checkpoints(on_sqlite) == {}
    teach(on_sqlite, course(25))
    assert checkpoints(on_sqlite) == {"spam": 101, "folders": 50, "tags": 50}
    teach(on_sqlite, [lesson("spam", 101), lesson("spam", 102)])
    assert checkpoints(on_sqlite)["spam"] == 101
    teach(on_sqlite, [lesson("spam", number) for number in range(103, 150)])
    assert checkpoints(on_sqlite) == {"spam": 150, "folders": 50, "tags": 50}


def test_a_long_backlog_is_fitted_and_not_replayed(on_sqlite, monkeypatch):
    monkeypatch.setattr(publisher, "MAX_REPLAY", 5)
    with Teacher(on_sqlite) as killed:
        killed.teach(SITE, course(2))
    catch_up(on_sqlite)
    assert checkpoints(on_sqlite) == {"spam": 8}
    assert models(on_sqlite).spam.ham == 6


def test_only_what_changed_is_rewritten(on_sqlite):
    teach(on_sqlite, course(2))
    files = SnapshotFiles(on_sqlite.state, SITE)
    before = files.versions()
    teach(on_sqlite, [lesson("Budget", 0, folder="旅行")])
    catch_up(on_sqlite)
    assert [old != new for old, new in zip(before, files.versions(), strict=True)] == [
        False,
        True,
        False,
        False,
    ]


def test_a_vector_at_hand_is_not_made_again(on_sqlite, monkeypatch):
    lessons = course(2)
    unpacked = []
    monkeypatch.setattr(vectors_module, "unpack", lambda extract: unpacked.append(extract) or unpack(extract))
    teach(
        on_sqlite, [replace(each, vector=made) for each, made in zip(lessons, vectors(lessons), strict=True)]
    )
    assert unpacked == []
    teach(on_sqlite, course(1, start=2))
    assert len(unpacked) == len(set(unpacked)) == 12


def test_a_forgotten_extract_goes_with_the_next_checkpoint(config):
    teach(config, course(2))
    forget(config, [lesson("spam", 0), lesson("Budget", 0)])
    assert query(config, "SELECT count(*) FROM lessons") == [(6,)]
    assert query(config, "SELECT * FROM labels WHERE withdrawn IS NOT NULL") == []


def test_forgetting_everything_leaves_empty_models(config):
    untaught = contents(config)
    teach(config, course(2))
    forget(config, course(2))
    assert contents(config) == untaught


def test_lessons_that_were_never_published_reach_the_next_score(config):
    with Teacher(config) as killed:
        killed.teach(SITE, course(2))
    catch_up(config)
    assert (models(config).spam.ham, models(config).spam.spam) == (6, 2)


def test_new_features_rebuild_the_models_from_the_extracts(config, tmp_path):
    teach(config, course(3))
    old = contents(config)
    catch_up(with_phrases(config))
    fresh = replace(with_phrases(config), state=tmp_path / "fresh", database=None)
    teach(fresh, course(3))
    assert contents(config) == contents(fresh) != old


def test_two_schemes_share_a_ledger_until_one_is_left_behind(config):
    teach(config, course(2))
    catch_up(with_phrases(config))
    made = sorted(query(config, "SELECT id FROM checkpoints"))
    catch_up(config)
    catch_up(with_phrases(config))
    assert sorted(query(config, "SELECT id FROM checkpoints")) == made and len(made) == 6
    teach(with_phrases(config), course(2, start=2))
    assert query(config, "SELECT count(*) FROM checkpoints") == [(3,)]


def test_a_slow_fit_does_not_replace_a_newer_one(config):
    teach(config, course(2))
    with connect(config) as database:
        journal = Journal(database, SITE, SPAM)
        before = journal.checkpoints()
        for scheme in Publisher(config, database).vectors.scheme, "another":
            journal.save_checkpoint(scheme, 4, 4, b"stale", up_to=0)
        assert journal.checkpoints() == before


def test_a_damaged_checkpoint_is_fitted_again(config):
    teach(config, course(2))
    query(config, "UPDATE checkpoints SET arrays = ?", b"damaged")
    assert rebuilt(config) == contents(config)


def test_a_damaged_extract_does_not_stop_other_lessons(on_sqlite, caplog):
    teach(on_sqlite, [*course(2), lesson("Budget", 7, extract=b"damaged")])
    assert models(on_sqlite).spam.spam == 2
    assert "a stored lesson is unreadable" in caplog.text


def test_a_renamed_folder_takes_its_lessons_along(config):
    teach(config, course(2))
    with Teacher(config) as teacher:
        assert teacher.rename_folder(SITE, "Budget", "Money") == 2
        teacher.set_layout(SITE, "迷惑メール", ["Budget"])
        teacher.publish()
    assert models(config).folders.lessons == {"Money": 2, "旅行": 2}
    assert (models(config).junk, models(config).gone) == ("迷惑メール", {"Budget"})


def test_a_user_teaches_the_site_nothing_by_default(config):
    teach(config, course(2), "sales")
    assert models(config, "sales").spam.spam == 2
    assert contents(config) == contents(config, "support") != contents(config, "sales")


def test_shared_lessons_teach_the_site_spam_and_ham_but_no_folders(config):
    config = replace(config, users=UserSettings(share_lessons=True))
    teach(config, course(2), "sales")
    teach(config, [lesson("spam", 0)], "support")
    site = models(config)
    assert (site.spam.ham, site.spam.spam, site.folders.lessons) == (6, 3, {})

    forget(config, course(2), "sales")
    assert (models(config).spam.ham, models(config).spam.spam) == (0, 1)
    assert contents(config) == rebuilt(config)
