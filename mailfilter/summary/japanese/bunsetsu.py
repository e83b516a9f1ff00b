"""Morphemes to bunsetsu (a content word and what follows it), each with its role in the sentence."""

import re
from enum import IntEnum, auto

from msgspec import Struct

from mailfilter.summary.japanese.morphemes import Morpheme
from mailfilter.summary.pattern_table import PatternTable


class Role(IntEnum):
    TOPIC = auto()  # は
    SUBJECT = auto()  # が, も
    OBJECT = auto()  # を
    GOAL = auto()  # に, へ, から
    QUOTE = auto()  # 〜したと
    COMPLEMENT = auto()  # whatever else a predicate cannot do without
    ABOUT = auto()  # について
    SETTING = auto()  # で, により
    TIME = auto()
    ADVERB = auto()
    CONJUNCTION = auto()
    GENITIVE = auto()  # の, に関する
    RELATIVE = auto()  # a predicate in front of a noun
    PARTNER = auto()  # と, および
    LISTED = auto()  # や, or only a comma
    CLAUSE = auto()  # an adverbial one
    CONDITION = auto()
    MAIN = auto()


SUBJECTS = (Role.TOPIC, Role.SUBJECT)
ADNOMINAL = (Role.GENITIVE, Role.RELATIVE)


class Bunsetsu(Struct):
    text: str  # without its comma
    morphemes: list[Morpheme]
    noun: str  # the noun that it starts with, if any
    classes: str  # that noun's letters
    role: Role = Role.GENITIVE
    comma: bool = False
    predicate: bool = False
    verb: bool = False


# These are over the morphemes' letters. A date stands alone even with no particle after it, unless it
# is the start of a compound, as in 10日放送の.
_DATE = r"(?:p?#+Y|T)*(?:p?#+d|T)(?:#+(?:y#|d)|T)*+f?(?![xcdYytmv#]|[sn](?:[j,fd]|$))"
_NOUN = r"(?:\[(?:[^][]|\[[^][]*\])*\]|[nsktrPLNg#cYdpxym\[\]]|(?<![nsPLNx\]])T|T(?=[nsxj])|Ax)+f?|[Tf]"
_ENDING = r"(?:a[vo]?|e[vo]*|j(?:(?<=[ae]j)[vo])?|o)*"
_BUNSETSU = re.compile(
    rf"(?:({_DATE})|({_NOUN})(?:(?<=[snkxd])v+|(?<=p)[VvA]+)?|[VvAo][Vvx]*|.){_ENDING}(,*)"
)
# What a name can do without: 俳優・ or 映画 in front of it, a town's prefecture, an event's 第5回.
_QUALIFIER = re.compile(r"([^P\[]*[nsx]m)(?=.)|[^P\[]*[nsx](?=\[)|[nsxp]+[nsx](?=[PN])|Lg(?=Lg)|(p#c)(?=.)")
_DESCRIPTION = re.compile("(?:[一-鿿]|メーカー|チーム|グループ|サイト|タレント)・")
_STREET = re.compile(r"(?:L+g)+?((?:L+[gn]?|#c)+)$")  # what follows the town in an address

_BY_PARTICLE = {
    "は": Role.TOPIC,
    **dict.fromkeys(["が", "も"], Role.SUBJECT),
    "を": Role.OBJECT,
    **dict.fromkeys(["に", "へ", "から", "にも", "には", "からも"], Role.GOAL),
    **dict.fromkeys(["で", "にて", "では", "でも"], Role.SETTING),
    **dict.fromkeys(
        ["と", "か", "および", "及び", "または", "又は", "ならびに", "並びに", "もしくは"], Role.PARTNER
    ),
    "や": Role.LISTED,
}
_BY_LETTER = {"C": Role.CONJUNCTION, "R": Role.GENITIVE, "D": Role.ADVERB}
# Verbs that have become particles: に + ついて, と + して, を + めぐり.
_COMPOUND_PARTICLES = {
    r"に(?:対する|関する|よる|おける|於ける|伴う|基づく|[わ渡]た?る|向けた)|と(?:いう|いった)|を(?:めぐ|巡)る"
    r"|(?:について|として|に向けて|にかけて)の": Role.GENITIVE,
    r"に(?:つ(?:いて|き)|関して?)[はも]?|を(?:めぐ|巡)(?:り|って)は?": Role.ABOUT,
    r"に(?:対して?|向けて?|とって)[はも]?|として[はも]?": Role.GOAL,
    r"に(?:よ(?:り|って)|おいて[はも]?|伴(?:い|って)|基づ(?:き|いて)|[わ渡]た?(?:り|って)|かけて|先立ち)"
    r"|を(?:通じて?|もって)": Role.SETTING,
}
_COMPOUND_PARTICLE = PatternTable(_COMPOUND_PARTICLES)
_NEEDS_A_VERB = (Role.SUBJECT, Role.OBJECT, Role.GOAL, Role.SETTING, Role.TIME)
_CONDITION = re.compile(r"(?:[えけげせてねべめれ]ば|[ただ]ら|なら|ないと|[てで]も|次第)$")
_CLAUSE_NOUNS = {
    "ため",
    "為",
    "ところ",
    "結果",
    "一方",
    "ほか",
    "他",
    "中",
    "後",
    "あと",
    "時",
    "際",
    "うえ",
    "上",
    "末",
}
_DAY = re.compile(r"\d[日時月]|\d{4}年|曜日?$|^(?:現在|最近)$")
_DURATION = re.compile("[^時]間|ぶり|以|目|連続|[^午][前後]")


def chunk(morphemes: list[Morpheme]) -> list[Bunsetsu]:
    letters = "".join([morpheme.letter for morpheme in morphemes])
    texts = [morpheme.text for morpheme in morphemes]
    chunks: list[Bunsetsu] = []
    for match in _BUNSETSU.finditer(letters):
        start, stop, comma = match.start(), match.start(3), bool(match[3])
        classes = match[1] or match[2] or ""
        middle = start + len(classes)
        ending, tail = "".join(texts[middle:stop]), letters[middle:stop]
        if not classes and chunks and _joins(chunks[-1], ending, comma):
            continue
        if len(classes) > 2 and (length := _qualifier_length(classes, texts[start:middle])):
            text = "".join(texts[start : start + length])
            chunks.append(
                Bunsetsu(text, morphemes[start : start + length], text.rstrip("・"), classes[:length])
            )
            start, classes = start + length, classes[length:]
        own = morphemes[start:stop]
        if (
            "gL" in classes
            and (street := _STREET.match(classes))
            and own[street.start(1) - 1].text in "市区町村"
        ):
            classes = classes[: street.start(1)]
            del own[street.start(1) : street.end(1)]

        noun = "".join(texts[start : start + len(classes)])
        verb = "v" in tail or "V" in tail
        predicate = verb or (tail.strip("j") != "" and tail[0] in "Aoaj" and ending not in _BY_PARTICLE)
        current = Bunsetsu(noun + ending, own, noun, classes, Role.MAIN, comma, predicate, verb)
        last = morphemes[stop - 1]
        current.role = (
            _predicates_role(current, last) if predicate else _role(current, ending, last, bool(match[1]))
        )
        if chunks and not chunks[-1].comma:
            _reconcile(chunks[-1], current)
        chunks.append(current)
    if len(chunks) > 1 and chunks[-1].text in ("?", "？"):
        mark = chunks.pop().text
        chunks[-1].text += mark
    if chunks:
        chunks[-1].role, chunks[-1].predicate = Role.MAIN, True
        chunks[-1].verb |= chunks[-1].classes[-1:] == "s"
    return chunks


def _qualifier_length(classes: str, texts: list[str]) -> int:
    """In morphemes; 0 if the noun has no qualifier."""
    qualifier = _QUALIFIER.match(classes)
    if not qualifier:
        return 0
    length = qualifier.end()
    text, name = "".join(texts[:length]), classes[length]
    if qualifier[1] and name != "[":  # the dot may instead join a list, or the halves of a foreign name
        is_name = name in "PN" or (not texts[length][0] >= "一" and texts[length][0].isalpha())
        is_list = name == "L" and "L" in qualifier[1]
        return length if is_name and not is_list and _DESCRIPTION.search(text) else 0
    return length if len(text) > 2 and (not qualifier[2] or texts[0] + texts[2] == "第回") else 0


def _joins(previous: Bunsetsu, verb: str, comma: bool) -> bool:
    """Adds a verb to the bunsetsu before it, if the two make one particle."""
    particle = None if previous.comma else _COMPOUND_PARTICLE.pattern.fullmatch(previous.text[-1:] + verb)
    if not particle:
        return False
    role = _COMPOUND_PARTICLE.value_of(particle)
    if previous.predicate and particle[0][0] == "と":
        role = Role.RELATIVE if role is Role.GENITIVE else Role.CLAUSE
    previous.text += verb
    previous.comma, previous.role = comma, role
    return True


def _reconcile(previous: Bunsetsu, current: Bunsetsu) -> None:
    """Only a neighbour shows that "Aを逮捕、" has left out its し, or that "中止となる" has no partner."""
    if current.role is Role.LISTED and current.classes[-1] == "s" and current.text == current.noun:
        if previous.role in _NEEDS_A_VERB:
            current.role, current.predicate, current.verb = Role.CLAUSE, True, True
    elif current.predicate and previous.role is Role.PARTNER:
        previous.role = Role.COMPLEMENT


def _predicates_role(chunk: Bunsetsu, last: Morpheme) -> Role:
    text = chunk.text
    if last.text == "の" or (
        last.form in ("連体形", "終止形") and last.text != "ず" and not (last.text == "だ" and not chunk.verb)
    ):
        return Role.RELATIVE
    if _CONDITION.search(text[-3:]):
        return Role.CONDITION
    if last.letter != "j":
        return Role.CLAUSE if chunk.verb or chunk.comma else Role.ADVERB
    if text.endswith(("のを", "のが", "のは", "かを", "かが", "かは")):
        return _BY_PARTICLE.get(last.text, Role.COMPLEMENT)
    if last.text == "と":
        return Role.CONDITION if chunk.comma and text[-2] in "るすくう" else Role.QUOTE
    return Role.CLAUSE if chunk.comma or last.text in ("ながら", "つつ", "から", "など") else Role.COMPLEMENT


def _role(chunk: Bunsetsu, ending: str, last: Morpheme, is_date: bool) -> Role:
    noun, classes = chunk.noun, chunk.classes
    if ending.endswith("の"):
        return Role.GENITIVE
    if not noun:
        return _BY_LETTER.get(last.letter, Role.COMPLEMENT)
    if noun.endswith(("場合", "限り", "とき")) or (noun in ("際", "時") and ending.endswith("は")):
        return Role.CONDITION
    if is_date and ending in ("", "に", "までに"):
        return Role.TIME
    if ending in ("", "に"):
        if classes[-1] in "YdTtf" and _DAY.search(noun) and not _DURATION.search(noun):
            return Role.TIME
        if noun in _CLAUSE_NOUNS:
            return Role.CLAUSE
        if ending and (classes[-1] == "k" or noun.endswith(("的", "ぶり"))):
            return Role.ADVERB
    if ending in ("", "など"):
        return Role.LISTED if chunk.comma and classes[-1] not in "tf" else Role.COMPLEMENT
    if ending == "と" and classes[0] + classes[-1] == "[]" and len(noun) > 12:
        return Role.QUOTE
    return _BY_PARTICLE.get(ending.removeprefix("など"), Role.COMPLEMENT)
