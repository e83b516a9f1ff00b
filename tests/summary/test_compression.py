import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.mail import letter
from tests.support.summaries import Texts, summarized, summary_of


@pytest.mark.parametrize(
    ("text", "chars", "expected"),
    [
        (
            "I just wanted to let you know that the budget review has moved to Thursday"
            " because the hall is taken.",
            45,
            "The budget review has moved to Thursday",
        ),
        (
            "Attached please find the signed contract (two copies) for the northern depot,"
            " which opens in spring.",
            50,
            "Attached: signed contract for northern depot",
        ),
        (
            "The review has moved to Thursday, because the figures from the northern depot are late.",
            45,
            "The review has moved to Thursday",
        ),
        (
            "来週の予算会議は、資料の準備が遅れているため、木曜日の10時に変更になりました。",
            25,
            "来週の予算会議は木曜日の10時に変更になりました",
        ),
        (
            "After a long and rather tiring search, we have hired a new accountant for the northern depot.",
            35,
            "We have hired a new accountant",
        ),
        (
            "Could you please send the quarterly figures to the auditors for their yearly depot review?",
            50,
            "Please send the quarterly figures to the auditors",
        ),
        (
            "さて、先日ご相談した来期の予算会議は、会場の都合により、木曜日の午後に延期いたしました。",
            25,
            "予算会議は会場の都合により、木曜日の午後に延期",
        ),
        (
            "新聞によると、3月2日午前9時(日本時間)、港の近くにある化学工場で大きな火災が発生したことがわかった。",
            18,
            "化学工場で大きな火災が発生",
        ),
        (
            "本社の受付システムが更新されましたので、お手すきの際にあらためてご確認くださいますようお願いいたします。",
            20,
            "本社の受付システムが更新されました",
        ),
    ],
)
def test_a_long_sentence_is_compressed_into_a_shorter_one(text, chars, expected):
    assert summary_of(text, chars) == expected


@pytest.mark.parametrize(
    ("text", "chars", "expected"),
    [
        (
            "The review has moved to Thursday, because the figures from the northern depot are late.",
            60,
            "The review has moved to Thursday [northern depot]",
        ),
        (
            "The review has moved to Thursday, because the figures from the Bank of Example Town are late.",
            60,
            "The review has moved to Thursday",
        ),
        (
            "先月から北日本電機工業の担当者と何度も話し合ってきた結果を受けて、当社は新しい倉庫の建設を決定した。",
            30,
            "【北日本電機工業】当社は新しい倉庫の建設を決定",
        ),
    ],
)
def test_a_whole_name_or_compound_that_was_left_out_is_added_in_brackets(text, chars, expected):
    assert summary_of(text, chars) == expected


def test_spam_gets_its_first_sentence_clipped_and_no_keywords():
    spam = letter("Hi friend,\n\nOur watches are the finest in the world at any price. Order one today.")
    assert summarized(spam, spam=True) == ("Our watches are the finest in the world at any price.", ())
    assert summarized(spam, 45, spam=True).text == "Our watches are the finest in the world…"


@pytest.mark.parametrize(
    ("text", "chars", "expected"),
    [
        (
            "Team, could you please sign the lease and the deed prior to Friday?",
            35,
            "Sign lease & deed before Friday",
        ),
        ("The new depot is ready for the first delivery.", 35, "New depot ready for first delivery"),
        ("The auditor was asked to leave the depot.", 35, "Auditor was asked to leave depot"),
        ("I approve the lease for the new depot.", 30, "I approve lease for new depot"),
        ("Cancelled: the review of the lease.", 40, "Cancelled: the review of the lease."),
    ],
)
def test_a_headline_drops_small_words_but_not_those_that_say_who_did_what(text, chars, expected):
    assert summary_of(text, chars) == expected


def summaries_at_every_length(text):
    found = {summary_of(text, chars) for chars in range(1, len(text) + 1)} - {""}
    assert len(found) > 1
    return found


@pytest.mark.parametrize(
    ("text", "claim", "needs"),
    [
        ("We will ship the order on Monday from the depot unless you cancel it.", "ship", "unless"),
        ("We will refund the deposit to your account if the goods come back by Friday.", "refund", "if"),
        ("If the tests pass, we will release the update to the customers on Friday.", "release", "If"),
        ("The proposal from the northern depot for a new loading bay was not approved.", "proposal", "not"),
        ("I would love to join the dinner on Friday at the club, but I can't come.", "join", "can't"),
        ("Please do not restart the mail server during the nightly backup.", "restart", ("backup", "…")),
        ("Please delete all the files in the scratch folder.", "delete", ("scratch", "…")),
        ("The meeting on Tuesday in the large hall has been cancelled.", "eeting", ("cancelled", "…")),
        (
            "金曜日までに入金が確認できない場合は、ご注文を自動的に取り消します。",
            "取り消",
            "確認できない場合",
        ),
        ("さて、来週の予算会議には、古い会議室の端末は使用できません。", "端末", "できません"),
        ("なお、申請書は、本社の総務部へ金曜日までに提出してください。", "提出", "金曜日までに"),
        ("さて、来週の予算会議は、資料が遅れているため、木曜日の10時に変更します。", "10時", "木曜日"),
        (
            "新聞社は2日、町の農家が、長く使われていない畑を守るために一人で行進した、と報じた。",
            "新聞社",
            "農家",
        ),
        (
            "業界首位の北石油と、多くの給油所を持つ南鉱業は、来年の秋に経営統合する。",
            "南鉱業",
            ("北石油", "…"),
        ),
        (
            "弊社では、規約に基づき、要件を満たしていないお客様に対して利用を制限します。",
            "制限",
            "満たしていない",
        ),
        ("At the depot I mentioned that you and I should attend the review.", "you", ("should", "…")),
        ("警察は2日、港の倉庫で無許可で燃料を販売した会社員を逮捕した。", "販売", "無許可"),
    ],
)
def test_no_length_loses_what_the_claim_depends_on(text, claim, needs):
    for summary in summaries_at_every_length(text):
        assert claim not in summary or any(
            word in summary for word in ((needs,) if isinstance(needs, str) else needs)
        )


@pytest.mark.parametrize(
    ("text", "wholes"),
    [
        (
            "We paid $1,250,000.50 to Northern Example Holdings on March 3, 2026 for the river depot.",
            {"$": "$1,250,000.50", "Northern": "Northern Example Holdings", "March": "March 3, 2026"},
        ),
        (
            "当社は2026年3月3日、北日本電機工業に1,250万円の代金を銀行振込で支払いました。",
            {"年": "2026年3月3日", "電機": "北日本電機工業", "万円": "1,250万円"},
        ),
    ],
)
def test_no_length_cuts_a_number_a_date_or_a_name(text, wholes):
    for summary in summaries_at_every_length(text):
        assert all(whole in summary for sign, whole in wholes.items() if sign in summary), summary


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
