"""Rewording that saves room and keeps the meaning: no asides, sources or ceremony, and short forms."""

import re

from mailfilter.summary.pattern_table import PatternTable

NEGATION = re.compile(
    r"な(?:い|かっ|く(?![なと])|けれ)|ません|[かがさたなばまらわえきけせてめれ]ず"
    r"|未[^明来成]|不[可要]|以外|のみ|だけ(?![るまれな])|除[きく]"
)
SUPERLATIVE = re.compile("初(?:めて|の|と)|最[^後終近初]|唯一|一番|[1一]位|首位")
REFERS_BACK = re.compile("[こそ][のれ]|同[^一じ時意盟士様僚性等]")
_POLITE = re.compile("ます|まし[たょ]|ません|です|でし[たょ]|くださ|下さ")

_ASIDE = re.compile(r"[(（][^()（）]{1,80}[)）]")
_READING = re.compile("[(（][ぁ-ん・ ]+[)）]")
_QUALIFIES = re.compile(rf"{NEGATION.pattern}|場合|予定\W$|税[別抜]")
_STRAY_SPACE = re.compile(r" (?:(?=[、-ん一-鿿])|(?<=[、-ん一-鿿] )|(?<=[ァ-ー] )(?![ァ-ー]))")
# A source opens a sentence or follows a comma, and holds no topic or clause of the sentence's own.
_SOURCE = re.compile(
    r"(?:^(?:(?![はがしで]、)[^「]|「[^」]*」)+?|(?<=、)[^、]{1,20})(?:によると|によれば|によりますと)、?"
)
# Only beside a name: "株式会社を設立" keeps its noun.
_LEGAL_FORM = re.compile(
    r"(?<=[ァ-ーA-Za-z])株式会社|(?<=[一-鿿]{3})株式会社(?=[はがのと])"
    r"|(?:株式会社|(?:一般|公益)?[社財]団法人|独立行政法人)・?(?=[ァ-ーA-Za-z]|[一-鿿]{4})"
)
_PREAMBLE = re.compile(
    r"(?:【[^】]{0,8}(?:重要|緊急|至急|注意|お知らせ)[^】]{0,4}】|[※＊*▼→⇒]|こんにちは、?"
    r"|[A-Za-z0-9_.+-]+@[a-z0-9.-]+ ?(?:会員)?様、"
    r"|(?:さて|さあ|なお|また|しかし|だが|そして|そこで|つきましては|実は)、|(?:この(?:たび|度)|今般)は?、?"
    r"|[^、]{0,40}(?:お世話になって(?:おり|い)ます|お疲れ(?:様|さま)です|、?(?:誠に)?ありがとうございます)、)+"
)
_APOLOGY = re.compile(
    r"(?:誠に|大変)?(?:(?:勝手|遺憾|残念)ながら|(?:お手数|恐縮)で(?:す|はございます)が|恐れ入りますが"
    r"|申し訳(?:ございません|ありません)が|お手数をおかけ(?:いた)?しますが)、?"
)

_AFTER_A_NOUN = {
    **dict.fromkeys(["させていただきま", "させて頂きま", "いたしま", "致しま"], "しま"),
    "させていただき、": "し、",
    "させていただいて": "して",
    "させていただく": "する",
    "させていただきた": "した",
    **dict.fromkeys(["することができ", "することが出来"], "でき"),
    **dict.fromkeys(["に対し、", "に対して、"], "に"),
    "として知られ": "で知られ",
    **dict.fromkeys(["、および", "、及び", "、ならびに", "、並びに"], "および"),
    **dict.fromkeys(["、または", "、又は", "、もしくは"], "または"),
    **dict.fromkeys(["において", "に於いて", "にて"], "で"),
    "につきまして": "について",
}
_BETWEEN_NOUNS = dict.fromkeys(
    ["にある", "である", "における", "に於ける", "で行われた", "で開かれた", "で開催された"], "の"
)
_BEFORE_A_NOUN = {"いただきました": "いただいた", "ておりました": "ていた"}
_ANYWHERE = {
    "ておりま": "ていま",
    "がございま": "がありま",
    **dict.fromkeys(["お願い申し上げま", "お願いいたしま"], "お願いしま"),
    "お知らせいたしま": "お知らせしま",
    "の件ですが、": "の件は、",
    "た、と": "たと",
    "る、と": "ると",
    "このところ": "最近",
    "このほど": "",
    # The short forms that newspapers use.
    "アメリカ合衆国": "アメリカ",
    "大韓民国": "韓国",
    "中華人民共和国": "中国",
    "国際連合": "国連",
    "内閣総理大臣": "首相",
    "自由民主党": "自民党",
    "厚生労働省": "厚労省",
    "国土交通省": "国交省",
    "文部科学省": "文科省",
    "経済産業省": "経産省",
    "農林水産省": "農水省",
    "最高裁判所": "最高裁",
    "高等裁判所": "高裁",
    "地方裁判所": "地裁",
    "地方検察庁": "地検",
    "県警察本部": "県警",
    "府警察本部": "府警",
    "高等学校": "高校",
    "原子力発電所": "原発",
    "東京証券取引所": "東証",
    "最高検察庁": "最高検",
    "朝鮮民主主義人民共和国": "北朝鮮",
    "日本プロサッカーリーグ": "Jリーグ",
    "日本放送協会": "NHK",
    "日本中央競馬会": "JRA",
    "宇宙航空研究開発機構": "JAXA",
    "アメリカ航空宇宙局": "NASA",
    "欧州連合": "EU",
    "世界保健機関": "WHO",
    "北大西洋条約機構": "NATO",
    "国際オリンピック委員会": "IOC",
    "国際サッカー連盟": "FIFA",
    **{
        f"{region}旅客鉄道": f"JR{region}"
        for region in ("北海道", "東日本", "東海", "西日本", "四国", "九州")
    },
}
_REWORDINGS = _AFTER_A_NOUN | _BETWEEN_NOUNS | _BEFORE_A_NOUN | _ANYWHERE
_WORDY = re.compile("|".join(sorted(_REWORDINGS, key=len, reverse=True)))
_AT_END_OF_NOUN = re.compile("(?<=[^ぁ-ん、])|(?<=[一-鿿]{2}げ|お[一-鿿][けりえ])")  # 値上げ, お届け
_OPENS_A_NOUN = re.compile("(?![事為旨]|可能|必要|場合|以上|一方)[^ぁ-ん、。！？!?]")

_CEREMONIOUS_ENDINGS = {
    "(?:いただ[きけ]|頂[きけ]|ください|下さい)ますよう、?お願いします": "ください",
    "た[くい]と?(?:存じ|思い|思ってい|考えてい)ます": "たいです",
    "ますでしょうか": "ますか",
    "(?<![のな])(?:ので|ため|ことを)、?(?:お知らせ|ご連絡|ご報告)し(?:ます|ました|ています)": "",
    "し、ご連絡しました": "しました",
    "とのことで(?:す|した)": "とのこと",
}
_CEREMONIOUS = PatternTable({f"(?:{ending})$": plain for ending, plain in _CEREMONIOUS_ENDINGS.items()})
# "予定していた会議ですが、" brings up a topic, and does not contrast it.
_BROUGHT_UP = re.compile("^([^、]{2,40}た[一-鿿ァ-ー]{2,12})ですが、")


def is_polite(text: str) -> bool:
    return _POLITE.search(text, len(text) - 6) is not None


def plainly(sentence: str) -> str:
    """Without its full stop, too."""
    sentence = _WORDY.sub(_reworded, _without_padding(sentence)).strip(" .!:;,。！．、：")
    if "ですが、" in sentence:
        sentence = _BROUGHT_UP.sub(r"\1は、", sentence)
    if ending := _CEREMONIOUS.pattern.search(sentence, len(sentence) - 20):
        return sentence[: ending.start()] + _CEREMONIOUS.value_of(ending)
    return sentence


def _without_padding(sentence: str) -> str:
    if "(" in sentence or "（" in sentence:
        sentence = _ASIDE.sub(
            _if_it_qualifies, _ASIDE.sub(_if_it_qualifies, sentence)
        )  # one may hold another
    if " " in sentence:
        sentence = _STRAY_SPACE.sub("", sentence)
    if "会社" in sentence or "法人" in sentence:
        sentence = _LEGAL_FORM.sub("", sentence)
    if "によ" in sentence:
        sentence = _SOURCE.sub("", sentence)
    if preamble := _PREAMBLE.match(sentence):
        sentence = sentence[preamble.end() :]
    return (
        _APOLOGY.sub("", sentence)
        if "すが" in sentence or "ながら" in sentence or "んが" in sentence
        else sentence
    )


def _if_it_qualifies(aside: re.Match[str]) -> str:
    return aside[0] if _QUALIFIES.search(aside[0]) and not _READING.fullmatch(aside[0]) else ""


def _reworded(match: re.Match[str]) -> str:
    words, (start, end) = match[0], match.span()
    if (words in _AFTER_A_NOUN or words in _BETWEEN_NOUNS) and not _AT_END_OF_NOUN.match(match.string, start):
        return words
    if _REWORDINGS[words].isupper() and _REWORDINGS[words] in match.string:
        return words  # the writer is explaining the abbreviation
    if (words in _BEFORE_A_NOUN or words in _BETWEEN_NOUNS) and not _OPENS_A_NOUN.match(match.string, end):
        return words.replace("おりま", "いま")
    return _REWORDINGS[words]
