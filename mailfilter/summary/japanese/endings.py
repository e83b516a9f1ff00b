"""Where a Japanese sentence can end early and still be a true sentence."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from mailfilter.summary.japanese.bunsetsu import Bunsetsu, Role
from mailfilter.summary.japanese.phrases import GUARD
from mailfilter.summary.japanese.wording import headline_ending

_TURNED_OUT = re.compile(r"(?:わかっ|分かっ|判っ|判明し|明らか[にと]なっ)た$")
_ANNOUNCED = re.compile(r"(?:発表(?:し|しまし|いたしまし)|明らかにし)た$")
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
            elif past and (ending := _past(chunk.text)):
                rest = "".join([later.text for later in chunks[index + 1 :]])
                if not (_DOUBT.search(rest) or GUARD.search(rest)) and _is_past(chunks[-1], ending):
                    yield _closed(chunks[: index + 1], ending)


def _without_frame(chunks: list[Bunsetsu]) -> list[Bunsetsu]:
    """ "〜したことがわかった" and "〜すると発表した" say little more than what they frame."""
    ending = "".join([chunk.text for chunk in chunks[-2:]])
    turned_out, announced = _TURNED_OUT.search(ending), _ANNOUNCED.search(ending)
    for index in reversed(range(1, len(chunks) - 1) if turned_out or announced else range(0)):
        text = chunks[index].text
        if turned_out and text in ("ことが", "事が"):
            return [
                *chunks[: index - 1],
                replace(chunks[index - 1], text=chunks[index - 1].text.removesuffix("という")),
            ]
        if announced and (text == "ことを" or (chunks[index].verb and text.endswith("と"))):
            said = chunks[: index + (text != "ことを")]
            # The announcer can stay as the subject only if what is announced has no other.
            if sum(chunk.text.endswith(("は", "が")) for chunk in said) == 1:
                return [*said[:-1], replace(said[-1], text=said[-1].text.removesuffix("と"))]
            break
    return chunks


def _without_light_predicate(chunks: list[Bunsetsu]) -> list[Bunsetsu]:
    """ "地震があった" is "地震" in a headline, and "中止となった" is "中止に"."""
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
    """What is announced may lie ahead; then only an ending without tense will do."""
    return not last.text.endswith(("る", "う", "す")) or not headline_ending(ending).endswith("た")


def _closed(chunks: list[Bunsetsu], text: str) -> list[Bunsetsu]:
    return [*chunks[:-1], replace(chunks[-1], text=headline_ending(text), role=Role.ARGUMENT)]
