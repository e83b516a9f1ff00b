from hypothesis import given
from hypothesis import strategies as st

from tests.support.mail import letter
from tests.support.summaries import Texts, summarized


def test_spam_gets_its_first_sentence_clipped_and_no_keywords():
    spam = letter("Hi friend,\n\nOur watches are the finest in the world at any price. Order one today.")
    assert summarized(spam, spam=True) == ("Our watches are the finest in the world at any price.", ())
    assert summarized(spam, 45, spam=True).text == "Our watches are the finest in the world…"


def test_the_default_length_follows_the_language_and_the_settings():
    english = letter("The depot opens in spring. " * 20)
    japanese = letter("新しい倉庫は春に開業します。" * 20)
    assert 45 < len(summarized(english).text) <= 100
    assert 20 < len(summarized(japanese).text) <= 45
    assert 0 < len(summarized(japanese, japanese_chars=20).text) <= 20


def test_keywords_are_the_rare_words_as_they_were_spelled():
    corpus = Texts("the review has moved", "a review was moved", "review")
    assert summarized(letter("The Kestrel review has moved."), corpus=corpus, keywords=2).keywords == (
        "Kestrel",
        "moved",
    )
    assert summarized(letter("予算会議を延期します。")).keywords == ("予算会議", "延期")


ENGLISH = 'the a if not that and but , . ? : - ( ) " we you is sent to of in Bob 12 please'
ENGLISH += " when which so will don't I'm it's review all ; ... * thanks as"
JAPANESE = "、 。 「 」 （ ） は が を に で と ない 場合 した 発表 こと 会議 3月 なった ため によると"
ODD = "http://example.org/a \n \n\n > -- \x00 \x1b \u202e İ ﷺ From: To: Subject:"
PIECES = f"{ENGLISH} {JAPANESE} {ODD}".split(" ")


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60),
    st.sampled_from(["", " "]),
    st.integers(1, 120),
    st.booleans(),
    st.sampled_from(["tfidf", "hgs", "hgs-single"]),
)
def test_any_text_gives_one_printable_line_within_the_limit(pieces, gap, chars, spam, weighting):
    summary = summarized(letter(gap.join(pieces)), chars, spam, Texts("会議 Bob"), weighting=weighting)
    assert len(summary.text) <= chars
    assert (summary.text + "".join(summary.keywords)).isprintable()
