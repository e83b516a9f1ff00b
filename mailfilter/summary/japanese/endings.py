"""Where a Japanese sentence can end early and still be a true sentence."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from mailfilter.summary.japanese.bunsetsu import Bunsetsu, Role
from mailfilter.summary.japanese.phrases import GUARD
from mailfilter.summary.japanese.wording import headline_ending

_TURNED_OUT = re.compile(r"(?:わかっ|分かっ|判っ|判明し|明らか[にと]なっ)た$")
_LIGHT_PREDICATE = re.compile(r"(?:が(?:あった|起きた|起こった|行われた|開かれた)|を行った|([とに]なった))$")

# A clause can be closed off as a fact only if nothing after it doubts it or makes it someone's claim.
_DOUBT = re.compile(
    r"疑い|容疑|として|とされ|という|と[見み]ら|可能性|恐れ|予定|方針|よう|はず|らしい|[」るた]と|場合"
)
_CONTINUATIVE = re.compile(r"(?:[一-鿿ァ-ー]し|[れけげせめえ])$")
_POLITE_REASON = re.compile(r"(.*(?:ます|ました|です|ません|でした))(?:ので|ため)$")


def readings(chunks: list[Bunsetsu]) -> Iterator[list[Bunsetsu]]:
    """The sentence, then each of its beginnings that is a sentence too."""
    past = chunks[-1].text.endswith("た")
    chunks = _without_light_predicate(_without_frame(chunks))
    yield _closed(chunks, chunks[-1].text)
    for index, chunk in enumerate(chunks[:-1]):
        if chunk.role is Role.CLAUSE and chunk.comma and index:
            if reason := _POLITE_REASON.match(chunk.text):
                yield _closed(chunks[: index + 1], reason[1])
            elif past and chunk.verb and (ending := _past(chunk.text)):
                rest = "".join([later.text for later in chunks[index + 1 :]])
                if not (_DOUBT.search(rest) or GUARD.search(rest)) and _is_past(chunks[-1], ending):
                    yield _closed(chunks[: index + 1], ending)


def _without_frame(chunks: list[Bunsetsu]) -> list[Bunsetsu]:
    """The frame "〜したことがわかった" says no more than "〜した"."""
    if _TURNED_OUT.search("".join([chunk.text for chunk in chunks[-2:]])):
        for index in reversed(range(len(chunks) - 2)):
            if chunks[index + 1].text in ("ことが", "事が"):
                return [
                    *chunks[:index],
                    replace(chunks[index], text=chunks[index].text.removesuffix("という")),
                ]
    return chunks


def _without_light_predicate(chunks: list[Bunsetsu]) -> list[Bunsetsu]:
    """A light verb goes: "地震があった" is "地震" in a headline, and "中止となった" is "中止に"."""
    if len(chunks) > 2 and (noun := chunks[-2].noun):
        light = _LIGHT_PREDICATE.match(chunks[-2].text.removeprefix(noun) + chunks[-1].text)
        if light:
            return [*chunks[:-2], replace(chunks[-2], text=noun + "に" * bool(light[1]), verb=True)]
    return chunks


def _past(continuative: str) -> str:
    if continuative.endswith(("あり", "なり")):
        return continuative[:-1] + "った"
    return continuative + "た" if _CONTINUATIVE.search(continuative) else ""


def _is_past(last: Bunsetsu, ending: str) -> bool:
    """What turned out may lie ahead; then only an ending without tense will do."""
    return not last.text.endswith(("る", "う", "す")) or not headline_ending(ending).endswith("た")


def _closed(chunks: list[Bunsetsu], text: str) -> list[Bunsetsu]:
    return [*chunks[:-1], replace(chunks[-1], text=headline_ending(text), role=Role.ARGUMENT)]
