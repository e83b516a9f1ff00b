"""MeCab's morphemes in coarse classes, one letter each, so that grammar can be written as patterns.

n noun       s noun that takes する   k adjectival noun   t noun that can be an adverb   r pronoun
P person     L place                  N other name        g 県, 市 and the like
# numeral    c counter                Y 年, 月            d 日, 時, 分                   T 午前, 昨夜
p prefix     x suffix                 f a noun that ends a compound: ごろ, ため
V verb       v light verb             A adjective         o ない, よい                   a auxiliary
j particle   e the て of a verb       D adverb            C conjunction                  R 連体詞
[ ] brackets , comma                  m the dot ・        y other symbol
"""

import re
from functools import lru_cache
from typing import NamedTuple

from mailfilter.text.japanese import tagger
from mailfilter.text.words import normalize

# The surface with the spaces in front of it, the part of speech, and the inflected form.
_FORMAT = ("-O", "", "-F", r"%M\t%F-[0,1,2]\t%f[5]\n", "-E", r"\n")

_BY_PART_OF_SPEECH = {  # the first prefix that matches counts
    "名詞-固有名詞-人名": "P",
    "名詞-固有名詞-地名": "L",
    "名詞-固有名詞": "N",
    "名詞-数詞": "#",
    "名詞-普通名詞-サ変": "s",
    "名詞-普通名詞-副詞可能": "t",
    "名詞-普通名詞-助数詞可能": "c",
    "名詞-助動詞語幹": "a",
    "名詞": "n",
    "代名詞": "r",
    "形状詞-助動詞語幹": "a",
    "形状詞": "k",
    "接頭辞": "p",
    "接尾辞-名詞的-助数詞": "c",
    "接尾辞-動詞的": "v",
    "接尾辞-形容詞的": "o",
    "接尾辞": "x",
    "動詞-非自立可能": "v",
    "動詞": "V",
    "形容詞-非自立可能": "o",
    "形容詞": "A",
    "助動詞": "a",
    "助詞": "j",
    "副詞": "D",
    "接続詞": "C",
    "連体詞": "R",
    "補助記号-読点": ",",
    "補助記号-括弧開": "[",
    "補助記号-括弧閉": "]",
}
_BY_WORD = {
    word: letter
    for letter, words in {
        "Y": "年 月",
        "d": "日 時 分 秒",
        "T": "午前 午後 正午 未明 早朝 朝 昼 夕 夕方 夜 深夜 今朝 今夜 昨夜 同日"
        " 本日 昨日 今日 明日 前日 翌日 先日 今回"
        " 今年 昨年 去年 来年 同年 今月 先月 来月 同月 今週 先週 来週 上旬 中旬 下旬",
        "g": "都 府 県 市 区 町 村 郡 州",
        "f": "ごろ 頃 過ぎ すぎ ため",
        "j": "および 及び または 又は ならびに 並びに もしくは",
        "m": "・",
        "y": ", ，",  # also between the digits of a number
    }.items()
    for word in words.split()
}
_EMPTY_NOUNS = re.compile("こと|事|もの|ため|ところ|とき|はず|わけ|つもり|場合|以下|下記|上記|お?客")


class Morpheme(NamedTuple):
    text: str
    letter: str
    term: bytes  # as a keyword; empty if it is none
    form: str  # 連体形, 連用形 and so on; "" if it does not inflect


def tag(sentence: str) -> list[Morpheme]:
    return list(map(_morpheme, filter(None, tagger(*_FORMAT).parse(sentence).split("\n"))))


@lru_cache(maxsize=20_000)
def _morpheme(line: str) -> Morpheme:
    text, part_of_speech, form = line.split("\t")
    letters = (letter for prefix, letter in _BY_PART_OF_SPEECH.items() if part_of_speech.startswith(prefix))
    letter = _BY_WORD.get(text) or next(letters, "y")
    if part_of_speech == "助詞-接続助詞" and text in ("て", "で"):
        letter = "e"
    word = normalize(text).strip().lower()
    is_keyword = letter in "nskPLN" and word.isalnum() and not _EMPTY_NOUNS.fullmatch(word)
    return Morpheme(text, letter, word.encode() if is_keyword else b"", form[:3])
