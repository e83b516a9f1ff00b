import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.ranking import analyse, rank
from mailfilter.summary.sentences import split_sentences
from mailfilter.summary.weights import hgs, passage_score, tfidf
from mailfilter.text.words import split_words
from tests.support.summaries import Texts

# Six documents: "budget" is in one, "review" in three, "moved" in none. So log(N / df) is
# log(8/2), log(8/4) and log(8/1), that is 2, 1 and 3 times log 2.
CORPUS = Texts("budget review", "review", "review", "lunch", "lunch", "lunch")
LOG2 = math.log(2)


def ranked(text, corpus=CORPUS, subject="", headings=(), **settings):
    message = Message(b"", {}, subject=subject, text=text, headings=headings)
    sentences = list(split_sentences(text.split("\n")))
    return rank(analyse(sentences), message, split_words(text), corpus, SummarySettings(**settings))


def test_tfidf_by_hand():
    assert tfidf([3, 1, 2], 6, [1, 3, 6]) == pytest.approx([6 * LOG2, LOG2, 2 * math.log(8 / 7)])


def test_before_anything_is_learned_words_rank_by_their_counts():
    [sentence] = ranked("The budget review is a budget matter.", Texts())
    assert sentence.weights == pytest.approx({b"budget": 2 * LOG2, b"review": LOG2, b"matter": LOG2})


def test_sentence_score_by_hand():
    first, second = ranked("The budget review has moved. It is the budget.", lead=False)
    assert first.score == pytest.approx((2 * 2 + 1 + 3) * LOG2 / math.sqrt(3))
    assert second.score == pytest.approx(2 * 2 * LOG2)
    assert passage_score([]) == 0


def test_lead_doubles_the_first_paragraph_and_each_first_sentence():
    text = "It has moved. It has moved.\n\nIt has moved. It has moved."
    plain = ranked(text, lead=False)[0].score
    assert [sentence.score / plain for sentence in ranked(text)] == pytest.approx([4, 2, 2, 1])


@pytest.mark.parametrize("title", [{"subject": "Re: BUDGET reviews"}, {"headings": ("Budget",)}])
def test_title_words_weigh_double(title):
    [sentence] = ranked("The budget review.", **title)
    assert sentence.weights == pytest.approx({b"budget": 4 * LOG2, b"review": LOG2})


def test_japanese_title_words_weigh_double():
    [sentence] = ranked("予算の会議です。", Texts(), subject="来期予算について")
    assert sentence.weights == pytest.approx({"予算".encode(): 2 * LOG2, "会議".encode(): LOG2})


@given(st.data())
def test_hgs_agrees_with_scipy(data):
    population = data.draw(st.integers(1, 20_000))
    successes = data.draw(st.integers(0, population))
    draws = data.draw(st.integers(0, min(population, 300)))
    seen = data.draw(st.integers(0, min(successes, draws)))
    expected = -hypergeom.logsf(seen - 1, population, successes, draws)
    assert hgs(population, successes, draws, seen) == pytest.approx(expected, rel=1e-6, abs=1e-7)


def test_hgs_of_a_single_document_draws_a_paragraph():
    first, second = ranked("Budget budget review.\n\nReview lunch review menu.", weighting="hgs-single")
    assert first.weights[b"budget"] == pytest.approx(-hypergeom.logsf(1, 7, 2, 3))
    assert second.weights[b"review"] == pytest.approx(-hypergeom.logsf(1, 7, 3, 4))


def test_hgs_against_the_corpus_draws_the_message():
    [sentence] = ranked("Budget budget review.", weighting="hgs")
    assert sentence.weights[b"budget"] == pytest.approx(-hypergeom.logsf(1, 21, 3, 3))
