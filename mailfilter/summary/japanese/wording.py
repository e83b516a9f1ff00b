"""Rewording that saves room and keeps the meaning: no asides or padding, and a headline's endings."""

import re

from mailfilter.summary.japanese.phrases import GUARD

_ASIDE = re.compile(r"[(（][^()（）]{1,80}[)）]")
_STRAY_SPACE = re.compile(" (?=[ぁ-ん、。])|(?<=[ぁ-ん、]) | (?= )")
_SOURCE = re.compile(
    r"(?:^(?:(?!は、)[^「]|「[^」]*」){1,50}?|(?<=、)[^、]{1,20})(?:によると|によれば|によりますと)、?"
)
_PADDING = re.compile(
    r"^(?:さて|なお|また|つきましては|残念ながら|このたびは?|この度は?)、"
    r"|^(?:いつも)?(?:大変)?(?:お世話になって(?:おり|い)ます|お疲れ(?:様|さま)です|こんにちは)、"
    r"|(?:誠に|大変)?(?:勝手ながら|(?:お手数で|恐れ入りま|恐縮で|申し訳(?:ございません|ありません)で?)す?が)、?"
)
_SHORTER = {
    **dict.fromkeys(["にある", "である", "における", "で行われた", "で開かれた", "で開催された"], "の"),
    **dict.fromkeys(["に対し、", "に対して、"], "に"),
    "において": "で",
    "につきまして": "について",
}
_LONGER = re.compile(f"(?<=[^ぁ-ん、])(?:{'|'.join(_SHORTER)})(?=[^ぁ-ん。事為可必場旨])")

_ENDINGS = {
    r"(?<=[一-鿿ァ-ー]{2})(?:し|しまし|(?:いた|致)しまし|させて(?:いただ|頂)きまし)た$": "",
    # Other passives keep their ending: without it, the victim would read as the doer.
    r"(?<=開催|発表|発見|決定|承認|確認|公開|実施|可決|発令|解除)され(?:まし)?た$": "",
    r"(?<=[一-鿿ァ-ー])(?:いた|致|させて(?:いただ|頂))[しき]ます$": "します",
    r"ております$": "ています",
    r"(?<=予定)(?:です|だ|である)$": "",
}
_ENDING = re.compile("|".join(f"({pattern})" for pattern in _ENDINGS))
_REPLACEMENTS = list(_ENDINGS.values())


def without_padding(sentence: str) -> str:
    sentence = _ASIDE.sub(
        lambda aside: aside[0] if GUARD.search(aside[0]) or "場合" in aside[0] else "", sentence
    )
    sentence = _STRAY_SPACE.sub("", sentence)
    if "によ" in sentence:
        sentence = _SOURCE.sub("", sentence)
    return _LONGER.sub(lambda words: _SHORTER[words[0]], _PADDING.sub("", sentence))


def headline_ending(predicate: str) -> str:
    if (ending := _ENDING.search(predicate)) and ending.lastindex:
        return predicate[: ending.start()] + _REPLACEMENTS[ending.lastindex - 1]
    return predicate
