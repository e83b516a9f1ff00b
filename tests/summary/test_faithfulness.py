import pytest

from tests.support.summaries import summaries_at_every_length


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
        ("I hear the lease for the depot in the north is cancelled.", "lease", ("cancelled", "…")),
        ("The form I sent to the auditors on Monday is wrong.", "orm", ("wrong", "…")),
        ("Do not leave the depot before the auditors have signed.", "leave", ("signed", "…")),
        ("The depot is open to visitors on weekdays only.", "open", ("only", "…")),
        ("We will pay the invoice provided that the goods arrive.", "pay", ("if", "provided")),
        ("If it rains, we close the yard and we open the hall.", "open", ("If", "…")),
        ("The clerk said that the lease is signed and the rent is paid.", "rent", ("said", "…")),
        ("According to Example Bank, the loan is approved for the depot.", "approved", ("According", "…")),
        ("Please compare the March figures with the April forecast.", "ompare", ("with", "…")),
        ("As the auditors noted in their report, the depot needs a roof.", "auditors noted", ("needs", "…")),
        ("The rent is $900 for the hall and for the yard it's $400.", "the yard", ("400", "…")),
        ("You need not only the gate key but also the code for the alarm.", "key", ("code", "…")),
        ("The rent for the depot rose from $900 to $950 in the spring.", "$900", ("$950", "…")),
        ("The depot is open every day, except on public holidays.", "open", "except"),
        ("At the depot I mentioned that you and I should attend the review.", "you", ("should", "…")),
        ("Either the rota has changed since May, or the clerk was wrong about it.", "wrong", " or "),
        (
            "Deliveries to the north were steady, with harbour depot throughput at 40%.",
            "with",
            ("40%", "…"),
        ),
        ("Three vans were damaged in two storms on the coast, the police said on Friday.", "said", "vans"),
        (
            "Is it possible through the menu or through the old console to change the code?",
            "possible",
            ("change", "…"),
        ),
        ("Weather permitting in the north, we will open the yard on Monday.", "open", "permitting"),
        (
            "金曜日までに入金が確認できない場合は、ご注文を自動的に取り消します。",
            "取り消",
            "確認できない場合",
        ),
        ("さて、来週の予算会議には、古い会議室の端末は使用できません。", "使用", "できません"),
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
        ("大会で15日、北の選手が銀メダル、南の山田選手が銅メダルを獲得した。", "北の選手が", "銀メダル"),
        ("気象台は、山口県を除いた中国地方の各地で梅雨が明けたと発表した。", "中国地方", "除いた"),
        ("昨年の調査で、日本が主要な国の中で最も多い38%を購入していることがわかった。", "多い", "最も"),
        (
            "連盟は3日、審査で認められた選手については全国大会への参加を許可した。",
            "許可",
            ("認められた", "…"),
        ),
        ("当社は5日、製品を回収し、希望者には1台5万円での引き取りに応じると発表した。", "応じる", "希望者"),
        ("県警は2日、店で現金を盗み、車で逃げたとして、山田太郎容疑者を逮捕した。", "盗", ("として", "…")),
        ("会社は3日、老朽化した北港の工場を来年3月に閉鎖すると発表した。", "閉鎖", ("へ", "すると")),
        ("先月から町で続き、収まる気配の見えない「朝市ブーム」が全国に広がった。", "気配", "見えない"),
        ("今週の順位では、話題の新作映画が初登場2位と首位に一歩及ばず。", "新作映画が", ("2位", "について")),
        ("県内は22日も晴天が続き、多くの観測地点で今年一番の暑さを記録した。", "一番", "今年"),
        ("警察は2日、会社員を道路法、ならびに河川法の違反の疑いで逮捕した。", "道路法", "河川法"),
        ("漁師は沖で船から落ち、高い波に流されて、そのまま行方不明となった。", "まま", "そのまま"),
        ("市は3日、古い台帳を調べたところ、住民200人が二重に登録されていたことがわかった。", "市は", "調べ"),
        ("北の港から南の島の新しい港への移転の計画で、市長は住民投票を実施した。", "港から", "への"),
        ("工場を北の町に移すことで、北日本電機と労働組合が合意した。", "合意", ("ことで", "…")),
        ("野球部の1年生の部員が、別の1年生の部員に殴られた。", "殴られ", ("別の", "…")),
        ("大会の事務局は、検査を拒んだ2人の選手について、出場の停止を決めた。", "選手について", "2人"),
        ("昨年に発売されて以来、学生に支持され続け、30万部を超える山田太郎の小説『港』。", "以来", "て以来"),
        ("港の新聞は、市長が新しい橋の工事を止めたと報じ、町で議論を呼んでいる。", "呼んで", ("報じ", "…")),
        ("港の町の若者が二年をかけて撮った長編の記録映画『灯台』がこの度完成。", "度", "この度"),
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
        (
            "元大統領、サッダーム・フセイン被告らを裁く法廷の初公判が19日に行われた。",
            {"ダーム": "サッダーム"},
        ),
    ],
)
def test_no_length_cuts_a_number_a_date_or_a_name(text, wholes):
    for summary in summaries_at_every_length(text):
        assert all(whole in summary for sign, whole in wholes.items() if sign in summary), summary
