"""How a sentence can end sooner and still be true: without its frame, as a headline does, or at a clause."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from mailfilter.summary.japanese.bunsetsu import SUBJECTS, Bunsetsu, Role
from mailfilter.summary.japanese.wording import NEGATION
from mailfilter.summary.pattern_table import PatternTable

_TURNED_OUT = re.compile(
    r"(?:(?:わか|分か|判)(?:った|りました|り)|判明した?|明らか[にと]なった|確認され(?:まし)?た)$"
)
_ANNOUNCED = re.compile(r"(?:発表|公表|表明|明らかに)し(?:た|ました|ている|ています)$")
_REPORTED = re.compile("(?:発表し|報じ|伝え|報道し|明らかにし)(?:た|ている)$")
_DECIDED = re.compile(
    "(?:こと|事|方針)(?:[をが]決(?:めた|まった|定した)|[にと]なった|を固めた|を明らかにした)"
)
_HAPPENED = re.compile("が(?:あった|起きた|起こった)")
_BECAME = re.compile("[とに]な(?:った|っている|りました)")
_SHORTER = {
    r"(?<=[一-鿿ァ-ー]{2})(?<![ごお御]..)し(?:(?:まし|てい)?た)$": "",
    # Other passives keep their ending: without it, the victim would read as the doer.
    r"(?<=開催|発表|発見|決定|確認|公開|実施|可決|発令|解除|発売)され(?:まし)?た$": "",
    r"(?<=予定|方針|計画)(?:です|だ|である)$": "",
    r"^亡くなった$": "死去",
    r"^明らかにした$": "公表",
}
_ENDING = PatternTable(_SHORTER)

# A clause can be closed off as a fact only if nothing after it doubts it or makes it someone's claim.
_DOUBT = re.compile(
    r"疑い|容疑|[たる]として|とされ|という|と[見み]ら|可能性|恐れ|予定|方針|よう|はず|らしい|[」るただ]と|場合"
    rf"|[るた]こと[をにで]|{NEGATION.pattern}"
)
_REASON = re.compile(r"(.*(?:ます|た|です|ません))(?:ので|ため)")
_SETS_THE_SCENE = (
    "おり",
    "行き",
    "控え",
    "含め",
    "始め",
    "はじめ",
    "続き",
    "加え",
    "向け",
    "比べ",
    "限り",
    "つき",
)
_PAST = {"し": "した", "り": "った", "い": "った", "ち": "った", "き": "いた", "み": "んだ", "び": "んだ"}
_AFFAIR = re.compile("(?:事件|事故|問題|訴訟)(?:で|について)$")
_NO_TOPIC = re.compile("^.?$|(?:こと|もの|ため|うち|一部|疑い|容疑|理由|.{20}」)$")


def without_frame(chunks: list[Bunsetsu]) -> list[Bunsetsu]:
    """ "〜したことがわかった" says no more than "〜した", and "〜したことを発表" than "〜したと発表"."""
    ending = _text(chunks[-2:])
    chunks = _without_koto(chunks, ending)
    return (_REPORTED.search(_text(chunks[-2:])) and _without_source(chunks)) or chunks


def _without_koto(chunks: list[Bunsetsu], ending: str) -> list[Bunsetsu]:
    fact = next((i for i in reversed(range(1, len(chunks) - 1)) if chunks[i].noun in ("こと", "事")), 0)
    if not fact or chunks[fact - 1].role is not Role.RELATIVE:
        return chunks
    said, particle = chunks[fact - 1], chunks[fact].text[-1]
    text = said.text.removesuffix("という")
    if particle == "が" and _TURNED_OUT.search(ending):
        return [*chunks[: fact - 1], replace(said, text=text, role=Role.MAIN)]
    if particle == "を" and said.verb and _ANNOUNCED.search(ending) and not _has_verb(chunks[fact + 1 : -2]):
        return [*chunks[: fact - 1], replace(said, text=text + "と", role=Role.QUOTE), *chunks[fact + 1 :]]
    return chunks


def _without_source(chunks: list[Bunsetsu]) -> list[Bunsetsu]:
    """ "Aが〜したと新聞が報じた" is "新聞によると、Aが〜した"."""
    quote = next((i for i in reversed(range(len(chunks))) if chunks[i].role is Role.QUOTE), 0)
    before, said, source = chunks[:quote], chunks[quote], chunks[quote + 1 : -1]
    if not _has_subject(source):
        topics = [index for index, chunk in enumerate(before) if chunk.role is Role.TOPIC]
        if not topics or not _text(chunks[-1:]).startswith(("報", "伝え")):
            return []
        before = before[topics[0] + 1 :]
    if said.verb and _has_subject(before) and not _has_verb(source):
        return [*before, replace(said, text=said.text.removesuffix("と"), role=Role.MAIN)]
    return []


def as_headline(chunks: list[Bunsetsu], index: int, predicate: str) -> tuple[int, str]:
    """The shortest wording of a last predicate, after the index of the first bunsetsu that it stands for."""
    if index > 1 and len(noun := chunks[index - 1].noun) > 1:
        before, plan = chunks[index - 1], chunks[index - 2]
        rest = before.text.removeprefix(noun) + predicate
        if _DECIDED.fullmatch(noun + rest) and plan.noun and plan.text == plan.noun + "する":
            return index - 2, plan.noun + "へ"
        is_held = (
            rest == "が行われた"
            and index == len(chunks) - 1
            and all(c.role is not Role.TOPIC for c in chunks)
        )
        is_light = is_held or _HAPPENED.fullmatch(rest) or (rest == "を行った" and before.classes[-1] == "s")
        if (is_light and not _NO_TOPIC.search(noun)) or (noun == "方針" and _DECIDED.fullmatch(noun + rest)):
            return index - 1, noun
        if _BECAME.fullmatch(rest):
            return index - 1, noun + "に"
    if ending := _ENDING.pattern.search(predicate):
        return index, predicate[: ending.start()] + _ENDING.value_of(ending)
    return index, predicate


def as_topic(chunk: Bunsetsu) -> Bunsetsu | None:
    """A line that ends in "〜について" claims nothing but that the message speaks of it."""
    is_central = chunk.role <= Role.SETTING and chunk.role not in (Role.QUOTE, Role.COMPLEMENT)
    if not is_central or chunk.predicate or _NO_TOPIC.search(chunk.noun):
        return None
    return replace(chunk, text=chunk.noun + "について", role=Role.MAIN)


def early_ends(chunks: list[Bunsetsu], heads: list[int]) -> Iterator[tuple[int, str]]:
    """Each bunsetsu at which the sentence could stop, with its text as it would then read."""
    for index in range(1, len(chunks) - 1):
        chunk = chunks[index]
        if chunk.role is Role.CLAUSE:
            yield from _at_clause(chunks, heads, index)
        elif chunk.role is Role.QUOTE:
            yield from _at_own_announcement(chunks, heads, index)
        elif (
            chunk.comma
            and chunks[index - 1].verb
            and _AFFAIR.search(chunk.text)
            and max(heads[:index]) == index
        ):
            yield index, chunk.noun


def _at_clause(chunks: list[Bunsetsu], heads: list[int], index: int) -> Iterator[tuple[int, str]]:
    chunk, before, head = chunks[index], chunks[index - 1], heads[index]
    if not chunk.predicate:  # ため, ほか
        is_reason = chunk.text == "ため" and before.text.endswith(("ました", "ます", "ません"))
        is_another = (
            chunk.text in ("ほか", "他", "一方") and before.text.endswith("た") and head == len(chunks) - 1
        )
        if is_reason or (is_another and not _DOUBT.search(_text(chunks[index + 1 :]))):
            yield index - 1, before.text
    elif reason := _REASON.fullmatch(chunk.text):
        yield index, reason[1]
    elif index > 2 and _is_taken_as_fact(chunks[index - 2], before, chunk):
        yield index - 2, chunks[index - 2].text
    elif chunk.verb:
        has_no_tense = chunk.text.removesuffix("し") == chunk.noun != ""
        is_past = chunks[-1].text.endswith("た") or (has_no_tense and chunks[-1].text.endswith("ている"))
        is_free = chunks[head].role in (Role.MAIN, Role.CLAUSE) or _has_subject(chunks[index + 1 : head])
        ending = chunk.noun if has_no_tense else _past(chunk) * chunk.comma
        is_sure = chunks[index + 1].text == "また" or not _DOUBT.search(_text(chunks[index + 1 :]))
        if ending and is_past and is_free and is_sure:
            yield index, ending


def _is_taken_as_fact(said: Bunsetsu, frame: Bunsetsu, verb: Bunsetsu) -> bool:
    """As in "〜したことを受けて、" and "〜することがわかり、"."""
    if frame.text == "ことを":
        return verb.text.startswith("受け") and said.text.endswith("た")
    return frame.text == "ことが" and _TURNED_OUT.match(verb.text) is not None


def _at_own_announcement(chunks: list[Bunsetsu], heads: list[int], index: int) -> Iterator[tuple[int, str]]:
    """Of one's own act, "Aは撤退すると発表した" is "Aは撤退へ"."""
    chunk, later = chunks[index], chunks[index + 1 : -1]
    ending = {"すると": "へ", "したと": ""}.get(chunk.text.removeprefix(chunk.noun))
    if chunk.noun and ending is not None and _ANNOUNCED.search(_text(chunks[-2:])):
        of_another = [
            heads[i] for i in range(index) if chunks[i].role in SUBJECTS and heads[i] >= index
        ] not in ([], [len(chunks) - 1]) or sum([c.role is Role.TOPIC for c in chunks[:index]]) > 1
        if not (of_another or _has_subject(later) or _has_verb(later)):
            yield index, chunk.noun + ending


def _past(chunk: Bunsetsu) -> str:
    """From the form that runs on into another clause; "" if it is unsure."""
    last, text = chunk.morphemes[-1], chunk.text
    if (
        last.form != "連用形"
        or last.text == "で"
        or not text.endswith(last.text)
        or text.endswith(_SETS_THE_SCENE)
    ):
        return ""
    if text.endswith(("起き", "でき")) or text[-1] in "えけげせてでねべめれ":
        return text + "た"
    return text[:-1] + _PAST[text[-1]] if text[-1] in _PAST else ""


def _text(chunks: list[Bunsetsu]) -> str:
    return "".join([chunk.text for chunk in chunks])


def _has_subject(chunks: list[Bunsetsu]) -> bool:
    return any(chunk.role in SUBJECTS for chunk in chunks)


def _has_verb(chunks: list[Bunsetsu]) -> bool:
    return any(chunk.verb for chunk in chunks)
