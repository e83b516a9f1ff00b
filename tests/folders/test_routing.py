import random

import numpy as np
import pytest

from mailfilter.config.folders import FolderSettings
from mailfilter.features.groups import Vector
from mailfilter.models import arrays, classifier, sparse_weights
from mailfilter.models.folders import FolderModel
from mailfilter.models.tags import TagModel
from mailfilter.models.track_record import TrackRecord
from mailfilter.models.window import newest_of_each, window
from tests.support.mail import letter
from tests.support.topics import about, history, vector_of

SETTINGS = FolderSettings()
TOPICS = {"Work/Budget": "budget", "旅行": "travel", "INBOX": "chat"}


def stored(model):
    return b"".join(arrays.encode(model.to_arrays()))


def reloaded(model):
    return type(model).from_arrays(arrays.decode(stored(model))[0])


@pytest.fixture(scope="module")
def fitted():
    return FolderModel.fit(*history(TOPICS, 30), SETTINGS)


@pytest.fixture
def model(fitted):
    return reloaded(fitted)


def destination(model, raw, gone=()):
    return model.route(vector_of(raw), gone, SETTINGS)[0]


def likeliest(model, raw):
    return model.route(vector_of(raw), (), SETTINGS)[1][0][0]


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_mail_goes_to_its_folder(penalty):
    model = FolderModel.fit(*history(TOPICS, 15), FolderSettings(penalty=penalty))
    assert {folder: destination(model, about(topic, 999)) for folder, topic in TOPICS.items()} == {
        folder: folder for folder in TOPICS
    }


def test_steps_alone_learn_to_route():
    model = FolderModel.empty()
    for vector, folder in zip(*history(TOPICS, 15), strict=True):
        model.learn(vector, folder)
    assert destination(model, about("travel", 999)) == "旅行"


def test_folders_learned_one_after_another_are_all_routed_to():
    vectors, folders = history({"Budget": "budget", "Travel": "travel"}, 10)
    model = FolderModel.fit(vectors[::2] + vectors[1::2], folders[::2] + folders[1::2], SETTINGS)
    assert [destination(model, about(topic, 999)) for topic in ("budget", "travel")] == ["Budget", "Travel"]
    assert {destination(model, about("novel", number)) for number in range(20)} == {"INBOX"}


def test_mail_like_that_settled_in_inbox_stays_although_a_folder_shares_its_words():
    def personal(number):
        return about("budget", number).replace(b"@budget.example", b"@family.example")

    vectors, folders = history({"Budget": "budget", "Travel": "travel"}, 20)
    assert destination(FolderModel.fit(vectors, folders, SETTINGS), personal(999)) == "Budget"
    settled = [vector_of(personal(number)) for number in range(100, 120)]
    model = FolderModel.fit(settled + vectors, ["INBOX"] * 20 + folders, SETTINGS)
    assert destination(model, personal(999)) == "INBOX"
    assert destination(model, about("budget", 999)) == "Budget"


def test_unfamiliar_mail_stays_in_inbox(model):
    assert {destination(model, about("novel", number)) for number in range(20)} == {"INBOX"}
    assert model.route(Vector.empty(), (), SETTINGS)[0] == "INBOX"


def test_one_folder_is_no_choice():
    model = FolderModel.fit(*history({"Budget": "budget"}, 30), SETTINGS)
    assert model.missing()
    assert destination(model, about("budget", 999)) == "INBOX"


def test_a_user_who_files_at_random_gets_nothing_routed():
    vectors, folders = history({"A": "budget", "B": "travel", "C": "chat"}, 60)
    random.Random(1).shuffle(folders)
    model = FolderModel.fit(vectors, folders, SETTINGS)
    assert {model.route(vector, (), SETTINGS)[0] for vector in vectors} == {"INBOX"}


@pytest.mark.parametrize("folder", ["旅行", "New"])
def test_one_move_makes_a_similar_message_follow(model, folder):
    def notice(day):
        text = f"Your parcel will be delivered on {day} between nine and noon. common1 common2 chat1 chat2"
        return letter(text, f"Parcel delivery on {day}", "notices@parcels.example")

    model.learn(vector_of(notice("Monday")), "INBOX")
    model.unlearn(vector_of(notice("Monday")), "INBOX")
    model.learn(vector_of(notice("Monday")), folder)
    assert destination(model, notice("Friday")) == folder
    assert destination(model, about("budget", 999)) == "Work/Budget"


def test_recent_habits_outweigh_old_ones():
    old, new = history({"Old": "budget", "Travel": "travel"}, 60), history({"New": "budget"}, 40)
    model = FolderModel.fit(old[0] + new[0], old[1] + new[1], SETTINGS)
    assert likeliest(model, about("budget", 999)) == "New"


def test_a_reply_follows_its_thread_and_a_posting_its_list(model):
    model.learn(vector_of(letter("First.", "Lease", message_id="<lease@example.org>")), "Home")
    model.learn(vector_of(letter("Other.", "Release", list_id="Users <users.example.org>")), "Lists")
    assert likeliest(model, letter("Yes.", "Changed", in_reply_to="<lease@example.org>")) == "Home"
    assert likeliest(model, letter("Yes.", "Re: [home:12] Re: lease")) == "Home"
    assert likeliest(model, letter("Yes.", "Changed", list_id="<users.example.org>")) == "Lists"


def test_a_gone_folder_gets_nothing_and_passes_nothing_on(model):
    folder, ranking = model.route(vector_of(about("travel", 999)), {"旅行"}, SETTINGS)
    assert folder == "INBOX"
    assert {name for name, _ in ranking} == {"INBOX", "Work/Budget"}


def test_forgetting_a_folders_only_lesson_forgets_the_folder_and_its_words(model, fitted):
    vector = vector_of(about("novel", 1))
    model.learn(vector, "New")
    model.unlearn(vector, "New")
    assert model.lessons == fitted.lessons
    assert "New" not in dict(model.route(vector, (), SETTINGS)[1])
    assert np.array_equal(model.classifier.weights.keys, fitted.classifier.weights.keys)


def test_a_reloaded_model_learns_exactly_like_the_original():
    model = FolderModel.fit(*history(TOPICS, 5), SETTINGS)
    copy = reloaded(model)
    for each in model, copy:
        each.learn(vector_of(about("novel", 1)), "New")
        each.learn(Vector.empty(), "旅行")
        each.unlearn(Vector.empty(), "旅行")
    assert stored(copy) == stored(model)


@pytest.mark.parametrize("folders", [[], ["A"], ["A", "B", "A"]])
def test_lessons_without_features_can_be_fitted(folders):
    model = FolderModel.fit([Vector.empty()] * len(folders), folders, SETTINGS)
    assert destination(reloaded(model), about("budget", 1)) == "INBOX"


def test_steps_keep_the_model_within_its_bounds(model, monkeypatch):
    monkeypatch.setattr(sparse_weights, "MAX_ROWS", 400)
    monkeypatch.setattr(sparse_weights, "MAX_CELLS", 600)
    for number in range(60):
        model.learn(vector_of(about(f"novel{number}x", number)), "INBOX")
    assert len(model.classifier.weights.keys) <= 440
    assert len(model.classifier.weights.values) <= 660
    assert likeliest(model, about("budget", 999)) == "Work/Budget"


def test_the_folders_unused_for_longest_age_out(monkeypatch):
    monkeypatch.setattr(classifier, "MAX_LABELS", 2)
    assert FolderModel.fit(*history(TOPICS, 5), SETTINGS).lessons == {"旅行": 5, "INBOX": 5}


def test_the_window_keeps_small_folders_whole_and_the_newest_of_large_ones():
    assert window(list("abbbbbcccb"), 6) == [0, 5, 6, 7, 8, 9]


def test_a_small_class_leaves_no_share_to_the_large_one_when_each_has_its_own_window():
    assert newest_of_each(list("abbbbbb"), 3) == [0, 4, 5, 6]


def test_the_threshold_rises_above_the_mistakes_that_precision_cannot_afford():
    record = TrackRecord()
    assert record.threshold(0.9) == 1
    for confidence, right in [(0.99, True)] * 20 + [(0.875, False), (0.75, False), (0.75, False)]:
        record.add(confidence, right)
    assert [record.threshold(precision) for precision in (0.8, 0.9, 0.95, 0.99)] == [0.7, 0.75, 0.875, 1]


def tagged(rounds):
    topics = {("$Work", "todo"): "budget", ("todo",): "travel", (): "chat"}
    return history(topics, rounds)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_several_tags_are_suggested_at_once_or_none(penalty):
    model = reloaded(TagModel.fit(*tagged(20), FolderSettings(penalty=penalty)))
    suggested = [
        set(model.suggest(vector_of(about(topic, 999)))) for topic in ("budget", "travel", "chat", "novel")
    ]
    assert suggested == [{"$Work", "todo"}, {"todo"}, set(), set()]


def test_a_new_tag_is_suggested_for_similar_mail_alone_until_it_is_forgotten():
    model = TagModel.fit(*tagged(20), SETTINGS)
    vector = vector_of(about("novel", 1))
    twin = vector_of(about("novel", 1, message_id="<twin@example.org>") + b"One more line.\n")
    model.learn(vector, ["fresh"])
    assert model.suggest(twin) == ("fresh",)
    assert model.suggest(vector_of(about("chat", 999))) == ()
    model.unlearn(vector, ["fresh"])
    assert model.suggest(twin) == ()
