import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailfilter.summary.english.analysis import EnglishAnalysis
from mailfilter.summary.english.reading import Reading
from mailfilter.summary.english.tagger import tagger
from mailfilter.summary.english.tags import Tag
from mailfilter.summary.sentences import LONGEST, Sentence
from tests.support.summaries import summary_of


def tagged(text, tag):
    analysis = EnglishAnalysis(Sentence(text, 0, 0, opens_paragraph=True, listed=False, japanese=False))
    return [analysis.words.texts[place].strip() for place in Reading(analysis).places(tag)]


@pytest.mark.parametrize(
    ("text", "tag", "words"),
    [
        ("We signed the new lease, but the bank wants a deposit.", Tag.STOP, [","]),
        ("After the long review, we signed the lease.", Tag.START, ["After", "we"]),
        ("We signed the lease a few days ago.", Tag.SMALL, ["the"]),
        ("We sent the annual safety report to the city council.", Tag.TOPIC, ["annual", "city"]),
        ("Wir haben den neuen Vertrag gestern unterschrieben, aber die Bank wartet.", Tag.STOP, []),
    ],
)
def test_the_shipped_weights_read_plain_sentences(text, tag, words):
    assert tagged(text, tag) == words


@given(st.lists(st.text(min_size=1, max_size=8), min_size=1, max_size=40))
def test_any_tokens_get_finite_odds_and_the_same_ones_again(tokens):
    odds = tagger().log_odds(tokens)
    assert odds.shape == (len(Tag), len(tokens))
    assert np.isfinite(odds).all()
    assert np.array_equal(odds, tagger().log_odds(tokens))


@pytest.mark.parametrize("piece", [", ", "a, ", "we go, and "])
def test_the_longest_sentence_still_gets_a_line(piece):
    assert summary_of("We will meet at the depot " + piece * LONGEST).startswith("We will meet")
