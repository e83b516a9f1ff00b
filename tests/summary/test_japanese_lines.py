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
            "先日ご相談した来期の予算会議は木曜日の午後に延期",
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
    ("text", "chars", "expected"),
    [
        ("北日本電機は3日、港町にある古い倉庫を売却すると発表した。", 16, "北日本電機は港町の倉庫を売却へ"),
        ("東京地方裁判所は3日、北日本電機に賠償を命じた。", 18, "東京地裁は北日本電機に賠償を命じた"),
        ("港の化学工場で火災が発生したと、地元の新聞社が3日に報じた。", 16, "港の化学工場で火災が発生"),
        ("俳優の山田太郎さんが3日、肺炎のため病院で亡くなった。", 18, "【訃報】山田太郎さんが肺炎のため死去"),
        ("長野県松本市で3日、観光バスが横転し、警察が原因を調べている。", 16, "長野県松本市で観光バスが横転"),
    ],
)
def test_a_line_may_end_as_a_headline_does(text, chars, expected):
    assert summary_of(text, chars) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "来週火曜日に予定しておりました定例会議ですが、部長の出張が急遽決まったため、"
            "木曜日の午後3時からに変更させていただきたく存じます。",
            "来週火曜日に予定していた定例会議は木曜日の午後3時からに変更したいです",
        ),
        (
            "こんにちは、高橋です。\nご注文の商品を本日、宅配便にて発送いたしましたのでお知らせいたします。",
            "ご注文の商品を本日、宅配便で発送しました",
        ),
        (
            "今年の忘年会は12月20日の19時から駅前の居酒屋で開催しますので、"
            "参加できる方は今週金曜日までに私まで返信してください。",
            "今年の忘年会は12月20日の19時から駅前の居酒屋で開催します",
        ),
        ("住所の確認のため、ご連絡いたしました。", "住所の確認のため、ご連絡しました"),
        ("キタニホン株式会社から請求書が届きました。", "キタニホンから請求書が届きました"),
        ("新しく株式会社を設立しました。", "新しく株式会社を設立しました。"),
        ("【重要】カードのご利 用を一部制 限させていただきました。", "カードのご利用を一部制限しました"),
    ],
)
def test_mail_loses_its_ceremony_and_keeps_its_dates(text, expected):
    assert summary_of(text, subject="ご連絡") == expected


def test_the_sentence_that_echoes_the_subject_is_chosen():
    text = "朝晩はめっきり冷え込む季節になってまいりました。\n"
    text += "社員食堂は改装工事のため、来週から1か月の間お休みします。"
    assert summary_of(text, subject="社員食堂の改装工事").startswith("社員食堂は")
    assert summary_of(text).startswith("朝晩は")


def test_a_sentence_that_only_points_elsewhere_is_passed_over():
    text = "下記の通り、皆様にご案内を申し上げますのでご一読ください。\n"
    text += "本社の駐車場は来週の月曜日から舗装工事で閉鎖されます。"
    assert summary_of(text, subject="ご案内") == "本社の駐車場は来週の月曜日から舗装工事で閉鎖されます。"


def test_a_sentence_that_cannot_be_cut_gives_its_subject_matter():
    text = (
        "北日本電機の工場で先月から今月にかけて製造された小型の電池パックは、寒い地域の屋外では使用できない。"
    )
    assert summary_of(text).endswith("製造された小型の電池パックについて")


def test_a_topic_must_be_in_the_subject_if_there_is_one():
    text = (
        "先月から北日本電機工業の担当者と何度も話し合ってきた結果を受けて、当社は新しい倉庫の建設を決定した。"
    )
    assert summary_of(text, 30, subject="北日本電機工業の件").startswith("【北日本電機工業】")
    assert not summary_of(text, 30, subject="お知らせ").startswith("【")


def test_another_person_is_no_topic():
    text = "北公園利用者の感染症の流行について、埼玉県の男性が熱病にかかっていたことが分かった。"
    assert not any(line.startswith("【") and "者】" in line for line in summaries_at_every_length(text))


def test_a_place_from_another_sentence_is_no_topic():
    text = (
        "古い鉄道が20日、最後の運行を終えた。北見駅には客が集まった。北見駅の花束を、北見駅の駅長が渡した。"
    )
    assert summary_of(text, 28) == "古い鉄道が20日、最後の運行を終えた"


def test_a_name_with_an_exclamation_mark_or_an_aside_ends_no_sentence():
    text = "Yahoo!の障害は午前9時(日本時間(JST)。以下同じ)に復旧しました。"
    assert summary_of(text) == "Yahoo!の障害は午前9時に復旧しました"


def test_an_address_that_opens_a_sentence_is_left_out():
    assert summary_of("kim@example.org 会員様、ご登録のカードは期限が切れています。").startswith("ご登録")


def test_a_sentence_that_quotes_english_is_still_japanese():
    summary = summary_of("起動すると no such file or directory と表示されます.", subject="質問")
    assert summary.endswith("と表示されます")
