"""The set phrases of Japanese mail."""

import re

_ADDRESSEE = re.compile(r"[^。、]{0,60}(?:(?<![仕模同多])様|さま|さん|殿|各位|御中|先生)へ?[、,:：]?$")

_COURTESY = re.compile(
    r"(?:お世話(?:に|さま|様)|お疲れ(?:様|さま)|ご苦労|ご無沙汰)[ぁ-ん、誠有難御座]*\W*$|ご清[栄祥]|ご健勝"
    r"|^(?:拝啓|前略|以上)(?:です)?\W*$"
    r"|^(?:こんにち[はわ]|こんばんは|おはよう|はじめまして)[ぁ-ん]*\W*$|と申します\W*$"
    r"|(?:[あ有][りリ][がが難]と?う|感謝申し上げ|御礼申し上げ)(?:ござい|御座い)?ま(?:す|した)\W*$"
    r"|^.{0,12}(?:よろしく|宜しく)お願い|ご(?:迷惑|不便|心配).{0,30}(?:申し訳|お詫び|ご理解)"
    r"(?:(?!が、).)*$"
    r"|^何(?:卒|とぞ).{0,15}ご(?:理解|了承)|^ご不明な点|失礼(?:いた|致)?します\W*$"
)
_SELF_INTRODUCTION = re.compile(r"(?:こちらは)?(?:[^\sぁ-ん]{1,20}の){0,2}[^\sぁ-ん\d]{1,16}です[。.]?$")

_FOOTER = re.compile(
    r"配信(?:の)?(?:停止|解除)(?:は|を(?:ご)?希望)|(?:送信|配信)専用|正しく表示されない|ブラウザで(?:表示|見る|ご覧)"
    r"|無断(?:転載|複製)|(?:本|この)メールは.{0,80}(?:お送り|配信|送信)(?:して|され|いた|させ)"
    r"|希望されていない方|メールに(?:お)?心当たり|はこちら(?:から)?\W*$"
)


def without_addressee(line: str) -> str:
    return "" if _ADDRESSEE.match(line) else line


def is_courtesy(sentence: str) -> bool:
    return len(sentence) < 80 and _COURTESY.search(sentence) is not None


def is_self_introduction(sentence: str) -> bool:
    """ "営業部の山田です。", with which Japanese mail opens."""
    return _SELF_INTRODUCTION.match(sentence) is not None


def is_footer(sentence: str) -> bool:
    return _FOOTER.search(sentence) is not None
