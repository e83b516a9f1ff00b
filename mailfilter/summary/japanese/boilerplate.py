"""The set phrases of Japanese mail."""

import re

_ADDRESSEE = re.compile(r"[^。、]{0,60}(?:(?<![仕模同多])様|さま|さん|殿|各位|御中|先生)へ?[、,:：]?$")

_OPENING_COURTESY = re.compile(
    r"(?:拝啓|前略|以上)(?:です)?\W*$|(?:こんにち[はわ]|こんばんは|おはよう|はじめまして)[ぁ-ん]*\W*$"
    r"|.{0,12}(?:よろしく|宜しく)お願い|何(?:卒|とぞ).{0,15}ご(?:理解|了承)|ご不明な点"
)
# Each alternative here and in _FOOTER starts with a plain character, which the regex engine can skip to.
_PLEASANTRY = r"[ぁ-ん、誠有難御座]*\W*$"
_THANKS = r"(?:ござい|御座い)?ま(?:す|した)\W*$"
_COURTESY = re.compile(
    rf"お(?:世話(?:に|さま|様)|疲れ(?:様|さま)){_PLEASANTRY}|ご(?:苦労|無沙汰){_PLEASANTRY}|ご清[栄祥]|ご健勝"
    rf"|あ[りリ]がと?う{_THANKS}|有[りリ]?[が難]と?う{_THANKS}|感謝申し上げ{_THANKS}|礼申し上げ{_THANKS}"
    r"|と申します\W*$|失礼(?:いた|致)?します\W*$"
    r"|ご(?:迷惑|不便|心配).{0,30}(?:申し訳|お詫び|ご理解)(?:(?!が、).)*$"
)
_SELF_INTRODUCTION = re.compile(
    r"(?:こちらは|こんにちは、?|お疲れ様です、)?(?:[^\sぁ-ん]{1,20}の){0,2}[^\sぁ-ん\d]{1,16}です[。.]?$"
)

_FOOTER = re.compile(
    r"配信の?(?:停止|解除)(?:は|をご?希望)|送信専用|配信専用|正しく表示されない|ブラウザで(?:表示|見る|ご覧)"
    r"|無断(?:転載|複製)|メール(?:(?<=本メール)|(?<=このメール))は.{0,80}(?:お送り|配信|送信)(?:して|され|いた|させ)"
    r"|希望されていない方|メールにお?心当たり|はこちら(?:から)?\W*$"
)


def without_addressee(line: str) -> str:
    return "" if _ADDRESSEE.match(line) else line


def is_courtesy(sentence: str) -> bool:
    return len(sentence) < 80 and bool(_COURTESY.search(sentence) or _OPENING_COURTESY.match(sentence))


def is_self_introduction(sentence: str) -> bool:
    """ "営業部の山田です。", with which Japanese mail opens."""
    return "です" in sentence and _SELF_INTRODUCTION.match(sentence) is not None


def is_footer(sentence: str) -> bool:
    return _FOOTER.search(sentence) is not None
