import pytest

from tests.support.summaries import summaries_at_every_length, summary_of


@pytest.mark.parametrize(
    ("text", "chars", "expected"),
    [
        (
            "来週の予算会議は、資料の準備が遅れているため、木曜日の10時に変更になりました。",
            25,
            "来週の予算会議は木曜日の10時に変更になりました",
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
            "先月から北日本電機工業の担当者と何度も話し合ってきた結果を受けて、当社は新しい倉庫の建設を決定した。",
            30,
            "【北日本電機工業】当社は新しい倉庫の建設を決定",
        ),
    ],
)
def test_a_whole_name_or_compound_that_was_left_out_is_added_in_brackets(text, chars, expected):
    assert summary_of(text, chars) == expected


@pytest.mark.parametrize(
    ("text", "claim", "needs"),
    [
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
            "当社は2026年3月3日、北日本電機工業に1,250万円の代金を銀行振込で支払いました。",
            {"年": "2026年3月3日", "電機": "北日本電機工業", "万円": "1,250万円"},
        ),
    ],
)
def test_no_length_cuts_a_number_a_date_or_a_name(text, wholes):
    for summary in summaries_at_every_length(text):
        assert all(whole in summary for sign, whole in wholes.items() if sign in summary), summary
