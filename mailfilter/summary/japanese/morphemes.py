"""MeCab's morphemes in coarse classes, one letter each, so that grammar can be written as patterns.

n noun       N proper name   s noun that takes する   t noun of time    # numeral   k adjectival noun
p prefix     x suffix        y symbol                 [ ] brackets      , comma
V verb       v light verb    A adjective              o ない, よい       a auxiliary
j particle   e the て of a verb                       D adverb          C conjunction   R 連体詞
d 日         f a noun that ends a compound: ごろ, ため
"""

import re
from functools import lru_cache
from typing import NamedTuple

from mailfilter.text.japanese import tagger
from mailfilter.text.words import normalize

# The surface with the spaces in front of it, the part of speech, and the inflected form.
_FORMAT = ("-O", "", "-F", r"%M\t%F-[0,1,2]\t%f[5]\n", "-E", r"\n")

_LETTERS = {  # the first prefix that matches counts
    "名詞-固有名詞": "N",
    "名詞-数詞": "#",
    "名詞-普通名詞-サ変": "s",
    "名詞-普通名詞-副詞可能": "t",
    "名詞-普通名詞-助数詞可能": "x",
    "名詞": "n",
    "代名詞": "t",
    "形状詞-助動詞語幹": "a",
    "形状詞": "k",
    "接頭辞": "p",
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
_NOUN_ENDS = {"日": "d", "ごろ": "f", "頃": "f", "ため": "f", "および": "j", "及び": "j", "または": "j"}
_EMPTY_NOUNS = re.compile("こと|もの|ため|ところ|とき|はず|わけ|つもり|場合|以下|下記|上記|お?客")


class Morpheme(NamedTuple):
    text: str
    letter: str
    terms: tuple[bytes, ...]
    form: str  # 連体形, 連用形 and so on; "" if it does not inflect


def tag(sentence: str) -> list[Morpheme]:
    return list(map(_morpheme, filter(None, tagger(*_FORMAT).parse(sentence).split("\n"))))


@lru_cache(maxsize=20_000)
def _morpheme(line: str) -> Morpheme:
    text, part_of_speech, form = line.split("\t")
    letter = next((letter for prefix, letter in _LETTERS.items() if part_of_speech.startswith(prefix)), "y")
    if part_of_speech == "助詞-接続助詞" and text in ("て", "で"):
        letter = "e"
    elif text in _NOUN_ENDS:
        letter = _NOUN_ENDS[text]
    elif text == ",":  # also between the digits of a number
        letter = "y"
    word = normalize(text).strip().lower()
    is_keyword = letter in "nNsk" and word.isalnum() and not _EMPTY_NOUNS.fullmatch(word)
    return Morpheme(text, letter, (word.encode(),) if is_keyword else (), form[:3])
