import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from mailfilter.models import loglinear
from mailfilter.models.loglinear import Penalty

both_modes = pytest.mark.parametrize("exclusive", [True, False])


@pytest.fixture(scope="module")
def problem():
    """Three labels, which only the first four of twenty features tell apart."""
    chance = np.random.default_rng(1)
    examples = chance.normal(size=(300, 20))
    scores = examples[:, :4] @ chance.normal(size=(4, 3)) * 2 + chance.gumbel(size=(300, 3))
    return csr_array(examples), scores == scores.max(axis=1, keepdims=True)


def gradient(examples, targets, weights, exclusive):
    return examples.T @ (loglinear.probabilities(examples @ weights, exclusive=exclusive) - targets)


@both_modes
def test_l2_fit_is_where_the_penalty_balances_the_loss(problem, exclusive):
    weights = loglinear.fit(*problem, Penalty(l2=5), exclusive=exclusive)
    assert np.abs(weights).max() > 0.5
    assert gradient(*problem, weights, exclusive) == pytest.approx(-5 * weights, abs=0.5)


@both_modes
def test_l1_fit_drops_useless_features(problem, exclusive):
    weights = loglinear.fit(*problem, Penalty(l1=20), exclusive=exclusive)
    assert weights[:4].any()
    assert not weights[4:].any()
    slope = gradient(*problem, weights, exclusive)
    assert slope[weights != 0] == pytest.approx(-20 * np.sign(weights[weights != 0]), abs=1)


def test_weights_outside_the_support_stay_zero(problem):
    support = np.arange(60).reshape(20, 3) % 2 == 0
    weights = loglinear.fit(*problem, Penalty(l2=1), exclusive=True, support=support)
    assert ((weights != 0) == support).all()


def test_importance_and_offset_give_the_known_answer():
    weights = loglinear.fit(
        csr_array(np.ones((2, 1))),
        np.array([[True], [False]]),
        Penalty(),
        exclusive=False,
        importance=np.array([3.0, 1.0]),
        offset=-2,
    )
    assert weights.item() - 2 == pytest.approx(np.log(3), abs=0.02)


@both_modes
@given(scores=st.lists(st.floats(-300, 300), min_size=1, max_size=8), reach=st.floats(0.01, 300))
def test_a_step_follows_the_gradient_where_it_lands(exclusive, scores, reach):
    scores, targets = np.array(scores), np.arange(len(scores)) == 0
    move = loglinear.step(scores, targets, reach, exclusive=exclusive)
    landed = loglinear.probabilities(scores + move, exclusive=exclusive)
    assert move / reach == pytest.approx(targets - landed, abs=1e-3)


@both_modes
def test_the_last_step_is_taken_back_exactly(exclusive):
    scores, targets = np.array([-1.0, 2.0, 0.5]), np.array([True, False, False])
    moved = scores + loglinear.step(scores, targets, 30, exclusive=exclusive)
    assert moved.argmax() == 0
    assert moved + loglinear.step_back(moved, targets, 30, exclusive=exclusive) == pytest.approx(
        scores, abs=1e-2
    )
