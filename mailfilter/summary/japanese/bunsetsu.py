"""Morphemes to bunsetsu (a content word and what follows it), each with its role in the sentence."""

import re
from enum import Enum, auto

from msgspec import Struct

from mailfilter.summary.japanese.morphemes import Morpheme

_NOUN = r"(?:\[[^]]*\]|[nNst#kpxy\[\]]|d(?<!x#d)(?![sk]*sv)|d(?![nNsk]))+[df]?|f"
_BUNSETSU = re.compile(
    rf"(?:({_NOUN})(?:(?<=[snkx])v+|(?<=p)[VvA]+)?|[VvAo][Vvx]*|.)(?:a[vo]?|ev*|j(?:(?<=[ae]j)[vo])?|o)*,*"
)
_PREDICATE = re.compile(r"[VvAoa][^]]*$")
_VERB = re.compile(r"[Vv][^]]*$")
# Verbs that have become particles: に + ついて, と + して, を + めぐり.
_COMPOUND_PARTICLE = re.compile(
    r"(?:に(?:つい|つき|対[しす]|関[しす]|よ[るりれっ]|おい|おけ|向け|伴[いう]|わた[りるっ]|基づ|とっ|かけて)"
    r"|と(?:して|いう|いった)|を(?:[めぐ巡]+[りるっ]|通じ|受け[て、]))[てたるきくいしばとのはもます]*、?$"
)


class Role(Enum):
    CONJUNCTION = auto()
    ADVERB = auto()
    TIME = auto()
    SETTING = auto()  # 〜で
    TOPIC = auto()
    ARGUMENT = auto()
    ADNOMINAL = auto()
    COORDINATE = auto()
    CLAUSE = auto()  # an adverbial one
    CONDITION = auto()


_CONDITION = re.compile(
    r"(?:[えけげせてねべめれ]ば|[ただ]ら|なら|(?:場合|限り|とき|次第|際)[にはも]*|ないと|ても)$"
)
_REASON = re.compile(r"(?:ため|為|ところ|結果|ことから|ことで|一方|ほか|ものの|[中後時他])に?$")
_TIME = re.compile(
    r"(?:[\d０-９]+(?:年|月|日|時|分|秒)|[同本昨今先来翌前][日年月週]|午[前後]|[早今]?朝|[深今昨]?夜|夕方?|未明|昼"
    r"|[上中下]旬|ごろ|頃|半|過ぎ|すぎ|平成|昭和|令和|現在"
    r"|最近|先日|日本時間|現地時間|このたび|この度|今回| )+に?$"
)
_COORDINATE = re.compile(r"(?:や|および|及び|または|ならびに)$")


class Bunsetsu(Struct):
    text: str  # without its comma
    comma: bool
    terms: list[bytes]
    noun: str  # the noun that it starts with, if any
    named: bool  # whether that holds a proper name
    predicate: bool
    verb: bool
    role: Role = Role.ARGUMENT


def chunk(morphemes: list[Morpheme]) -> list[Bunsetsu]:
    letters = "".join([morpheme.letter for morpheme in morphemes])
    texts = [morpheme.text for morpheme in morphemes]
    chunks: list[Bunsetsu] = []
    for match in _BUNSETSU.finditer(letters):
        start, end = match.span()
        own = match[0].rstrip(",")
        stop = start + len(own)
        text = "".join(texts[start:stop])
        last = morphemes[max(stop - 1, start)]
        if chunks and own[:1] in "Vv" and _is_compound_particle(chunks[-1], text + "、" * (stop < end)):
            current = chunks[-1]
            current.text += text
            current.comma = stop < end
        else:
            noun = "".join(texts[start : match.end(1)]) if match[1] else ""
            terms = [term for morpheme in morphemes[start:stop] for term in morpheme.terms]
            predicate, verb = bool(_PREDICATE.search(own)), bool(_VERB.search(own))
            chunks.append(current := Bunsetsu(text, stop < end, terms, noun, "N" in own, predicate, verb))
        current.role = _role(current, last)
    return chunks


def _is_compound_particle(previous: Bunsetsu, text: str) -> bool:
    return not previous.comma and _COMPOUND_PARTICLE.match(previous.text[-1:] + text) is not None


def _role(chunk: Bunsetsu, last: Morpheme) -> Role:
    text, ending = chunk.text, chunk.text[-6:]
    if _CONDITION.search(ending) or (chunk.predicate and chunk.comma and text.endswith(("ると", "すと"))):
        return Role.CONDITION
    if chunk.noun and _TIME.match(text):
        return Role.TIME
    if last.letter == "R" or last.text == "の" or (last.form in ("連体形", "終止形") and last.text != "ず"):
        return Role.ADNOMINAL
    if _COORDINATE.search(ending):
        return Role.COORDINATE
    if (
        last.letter in "CD"
        or (text == chunk.noun == last.text and last.letter == "t")
        or text.endswith(("的に", "正式に"))
    ):
        return Role.CONJUNCTION if last.letter == "C" else Role.ADVERB
    if _REASON.match(text):
        return Role.CLAUSE
    if last.text == "は":
        return Role.TOPIC
    if last.text == "で" and not chunk.verb:
        chunk.predicate = False  # MeCab often takes the particle for the copula
        return Role.SETTING
    if chunk.predicate:
        return Role.CLAUSE if (chunk.comma and last.text != "と") or last.letter in "Vve" else Role.ARGUMENT
    return Role.COORDINATE if chunk.comma and text == chunk.noun and last.letter != "t" else Role.ARGUMENT
