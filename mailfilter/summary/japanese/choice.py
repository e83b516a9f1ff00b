"""Which of a Japanese message's opening sentences makes its point, judged before any of them is parsed.

Mail and articles often open with a caption, a maxim or a promise of news. The sentence that has the
news itself is usually the one that echoes the subject.
"""

import re
from functools import lru_cache

from mailfilter.summary.sentences import Sentence, is_japanese

# A sentence counts this much of the one before it. Without a subject, there is little else to go by.
_DECAY, _DECAY_WITHOUT_SUBJECT = 0.8, 0.25
_ECHO = 0.8  # what a sentence gains by each piece of the subject that it has
_FULL_ECHO = 6
_CONVINCING = 2.5
_LEANING = 0.3
_WEAK = 0.3
_SHORT = 16

_PIECE = re.compile("[一-鿿]{2}|[ァ-ー]{3,5}|[A-Za-z]{3,}")
_TAG = re.compile(r"\[[^]]*\]|重要|緊急")
_LEANS_BACK = re.compile(
    "これ|そ[のれうこんし]|こ[うん]|この(?!たび|度|メール)|同|しかし|ただし|だが|でも|一方|また|なお|さらに|ところが|すると|もちろん|特に|なぜなら|つまり|実際|というのも|[をがはにでと](?:[^ぁ-ん]|[おご][一-鿿])"
)
_REFERS_BACK = re.compile("その[^た]|それ[がをはも]|同[社氏作番国市店]|本[作機品]|彼女?[のはが]")
_HAS_A_SUBJECT = re.compile("[^ぁ-ん][はがも]|[んま][はが]|まし?[すたせ]|ださい")
_POINTS_ELSEWHERE = re.compile(
    "(?:以下|下記|上記|次)の?(?:通り|とおり|リンク|ボタン|ページ|手順|内容|点|URL|より|から)"
)
_SAYS_LITTLE = re.compile(
    r"(?:(?:お知らせ|ご連絡|ご案内)を(?:申し上げ|いたし|し)ます|努めて(?:おり|い)ます|続報"
    r"|[だでし][ろょ]うか?|[でま]すか|ませんか|よ?ね|こんにちは|はず|もの|[?？…—・」])[。！!]?$"
)
_HAS_A_PREDICATE = re.compile("[ぁ-ん][。．.！!]+$|(?:ます|ました|です|ださい|ません)$")


def merits(sentences: list[Sentence], subject: str, limit: int) -> list[float]:
    decay = _DECAY if subject else _DECAY_WITHOUT_SUBJECT
    found, factor = [], 1.0
    for place, sentence in enumerate(sentences):
        leans = place and _leans_back(sentence.text)
        length = min(limit / len(sentence.text), 1) ** 0.3
        found.append(_merit(sentence.text, subject) * factor * length * (_LEANING if leans else 1))
        factor *= decay if sentence.has_stop else _DECAY
    return found


def is_convincing(sentence: Sentence, subject: str) -> bool:
    """Whether there is no need to read on."""
    return _merit(sentence.text, subject) >= (_CONVINCING if _pieces(subject) else 1)


def can_follow(sentence: Sentence) -> bool:
    """Whether it is worth the room that another sentence has left."""
    return sentence.has_stop and is_japanese(sentence.text) and _merit(sentence.text, "") > _WEAK


def _leans_back(text: str) -> bool:
    return bool(_LEANS_BACK.match(text) or _REFERS_BACK.search(text) or not _HAS_A_SUBJECT.search(text))


@lru_cache(maxsize=16)
def _merit(text: str, subject: str) -> float:
    merit = 1 + _ECHO * min(sum([piece in text for piece in _pieces(subject)]), _FULL_ECHO)
    ending = text[-14:]
    if _SAYS_LITTLE.search(ending) or _POINTS_ELSEWHERE.search(text):
        merit *= _WEAK
    elif "ださい" in ending:  # the reason for a request says more
        merit *= 0.7
    elif not _HAS_A_PREDICATE.search(ending):
        merit *= 0.5 if text.endswith("。") else _WEAK
    return merit * min(len(text) / _SHORT, 1)


@lru_cache(maxsize=2)
def _pieces(subject: str) -> frozenset[str]:
    return frozenset(_PIECE.findall(_TAG.sub(" ", subject[:100])))
