"""The spam model on generated mail, in which the classes share most of their words."""

import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailfilter.assessment import log_odds_of
from mailfilter.config.spam import SpamSettings
from mailfilter.features.extract import Extractor
from mailfilter.features.groups import Vector
from mailfilter.message.parse import parse
from mailfilter.models import bayes, calibration
from mailfilter.models.spam import SpamModel
from mailfilter.models.spam_score import score, score_all
from tests.support.mail import letter

SPAM_FROM = log_odds_of(SpamSettings().threshold)
extract = Extractor(SpamSettings())


def prose(chance, topic, length=80):
    """Words by Zipf's law; half of them are the topic's own."""
    return " ".join(f"{chance.choice([topic, 'w'])}{int(2000 ** chance.random())}" for _ in range(length))


PADDING = prose(random.Random(0), "ham", 1500)


def vector_of(text, **headers):
    return extract(parse(letter(text, **headers))).vector


def mail(topic, count, seed, layout="{text}"):
    chance = random.Random(f"{topic}{seed}")
    return [
        vector_of(
            layout.format(text=prose(chance, topic), padding=PADDING),
            subject=prose(chance, topic, 4),
            sender=f"a{chance.randrange(30)}@{topic}{chance.randrange(9)}.example",
            x_mailer=prose(chance, topic, 6),
        )
        for _ in range(count)
    ]


def fitted(ham, spam):
    return SpamModel.fit([*ham, *spam], [False] * len(ham) + [True] * len(spam))


def scores(vectors, *layers):
    return np.array([score(vector, layers).log_odds for vector in vectors])


HAM, SPAM = mail("ham", 200, 1), mail("spam", 200, 1)
NEW_HAM, NEW_SPAM = mail("ham", 50, 2), mail("spam", 50, 2)


@pytest.fixture
def model(arrays):
    return SpamModel.from_arrays({name: array.copy() for name, array in arrays.items()})


@pytest.fixture(scope="module")
def arrays():
    return fitted(HAM, SPAM).to_arrays()


def test_unseen_mail_is_told_apart(model):
    assert scores(NEW_HAM, model).max() < -2
    assert scores(NEW_SPAM, model).min() > SPAM_FROM


@pytest.mark.parametrize(("ham", "spam"), [(10, 10), (10, 200), (200, 10)])
def test_a_young_or_lopsided_model_does_not_condemn_what_it_has_not_seen(ham, spam):
    assert scores(NEW_HAM + mail("other", 50, 2), fitted(HAM[:ham], SPAM[:spam])).max() < SPAM_FROM


def test_padding_after_the_pitch_does_not_get_spam_through(model):
    assert scores(mail("spam", 50, 2, "{text} {padding}"), model).min() > SPAM_FROM


def test_padding_before_the_pitch_does_not_make_it_ham(model):
    assert scores(mail("spam", 50, 2, "{padding} {text}"), model).min() > 0


def test_contributions_add_up(model):
    result = score(NEW_SPAM[0], [model])
    assert result.contributions.sum() + result.baseline + result.script_discount == pytest.approx(
        result.log_odds, abs=1e-4
    )


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from([*NEW_HAM[:3], *NEW_SPAM[:3], Vector.empty(), vector_of(PADDING)]), min_size=1)
)
def test_a_score_does_not_depend_on_what_is_scored_with_it(arrays, vectors):
    layers = [SpamModel.from_arrays(arrays)] * 2
    for vector, together in zip(vectors, score_all(vectors, layers), strict=True):
        for alone, beside_others in zip(score(vector, layers), together, strict=True):
            assert np.array_equal(alone, beside_others)


def test_dense_and_sparse_tables_score_alike(model):
    dense = SpamModel.from_arrays(model.to_arrays())
    dense.learn(SPAM[0], True)  # writing makes a table dense
    assert (
        scores(NEW_HAM, dense).tolist() == scores(NEW_HAM, SpamModel.from_arrays(dense.to_arrays())).tolist()
    )


def twins():
    text = prose(random.Random(3), "ham")
    return vector_of(f"{text} one"), vector_of(f"{text} two")


def test_one_correction_moves_its_twin_and_is_taken_back(model):
    missed, twin = twins()
    [before] = scores([twin], model)
    model.learn(missed, True)
    assert scores([twin], model) > before + 4
    model.unlearn(missed, True)
    assert scores([twin], model) == pytest.approx(before, abs=0.01)


def test_a_users_one_correction_moves_its_twin_and_little_else(model):
    missed, twin = twins()
    own = SpamModel.empty()
    own.learn(missed, True)
    assert scores([twin], model, own) > scores([twin], model) + 4
    assert scores(NEW_HAM, model, own).max() < -1


@settings(max_examples=10)
@given(st.permutations(range(6)))
def test_counts_are_taken_back_exactly_in_any_order(order):
    model = SpamModel.empty()
    lessons = [(vector, index % 2 == 0) for index, vector in enumerate(HAM[:6])]
    for lesson in lessons:
        model.learn(*lesson)
    for index in order:
        model.unlearn(*lessons[index])
    rows = model.read(np.concatenate([vector.keys for vector, _ in lessons]))
    assert (model.ham, model.spam, rows["ham"].any(), rows["spam"].any()) == (0, 0, False, False)


def test_a_language_is_not_evidence_enough():
    def phishing(number):
        text = f"お客様の口座に異常があります。{number}時間以内に、下記からパスワードの確認をお願いします。"
        return vector_of(
            f"{text}\nhttp://login{number}.example/", subject="【重要】確認のお願い", sender="a@bank.test"
        )

    def ordinary(text):
        return vector_of(text, subject="確認のお願い", sender="soumu@example.co.jp")

    spam = [phishing(number) for number in range(60)]
    request = ordinary("お客様からの質問があります。下記の資料の確認をお願いします。")
    assert scores([request], fitted(HAM, spam)) < 2

    japanese_ham = [
        ordinary(f"{day}日の会議の資料を送ります。よろしくお願いします。") for day in range(1, 11)
    ]
    assert scores([phishing(99)], fitted(HAM + japanese_ham, spam)) > SPAM_FROM


def test_a_little_easy_ham_hardly_lowers_the_border():
    def correction(ham_score, ham):
        return calibration.border_correction([ham_score], [0.0], ham, ham)

    assert -2 < correction(-40.0, 50) < 0
    assert correction(-40.0, 5000) == pytest.approx(-20, abs=0.1)
    assert correction(20.0, 50) > 6


def test_textbook_score_by_hand():
    result = bayes.textbook_scores(np.array([2.0, 0.0]), np.array([[3, 0], [1, 6]]), np.array([4, 6]))
    assert result == pytest.approx([math.log(0.4 * (3.5 / 5) ** 2), math.log(0.6 * (0.5 / 7) ** 2)])
