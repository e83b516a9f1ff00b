"""Bunsetsu as a dependency tree, cut only where what remains is still grammatical and true.

Each bunsetsu depends on a later one. Where the head is in doubt the nearest is taken, so that a
modifier is never shown without what it may really belong to.
"""

import re
from collections.abc import Iterator

from mailfilter.summary.japanese.bunsetsu import Bunsetsu, Role
from mailfilter.summary.tree import ROOT, Phrase

GUARD = re.compile(
    r"な(?:い|かっ|く(?!な)|けれ)|ません|[かさたなまらわえきけせてめれ]ず|未[^明来]|不[可要]|以外|のみ|だけ(?![るまれな])|除[きく]"
)
# These say little by themselves: the words in front of them are their content.
_NEEDS_CONTENT = re.compile(
    r"^一|(?:こと|もの|ため|ところ|とき|うち|よう|ほか|はず|予定|疑い|容疑|可能性|恐れ|おそれ|必要|方針|方向|見通し|見込み|模様"
    r"|問題|事件|事故|結果|場合|状態|状況|情勢|目的|理由|意向|考え|計画|判決|決定|一部|以[上下内外降後前来]|直[前後]"
    r"|お客様|お客さま|皆様|[つ人%％割倍間形])$"
)
_HEDGE = re.compile(
    r"[無不非誤]|違法|故意|初めて|ほぼ|ほとんど|一部|一時|おそらく|恐らく|たぶん|多分|まだ|もし|万が?一|あまり|必ずしも|およそ|ことで|方向で|間で|以下の|下記の"
)
_LIMIT = re.compile("まで|以[内上下降前後]")
_IN_PLACE_OF_A_VERB = re.compile("(?:目的|理由|前|機|対象|中心|めど|メド|もと|基|皮切り|きっかけ|最後)に$")
_REFERS_BACK = re.compile("[こそ][れの]")
_REPORTS = re.compile("報じ|伝え|述べ|語っ|発表|明らかに")
_DEADLINE = re.compile("(?:まで|以内)に")
_REQUEST = re.compile("くださ|下さ|願い")
_POLITE = re.compile("ます|まし|です|くださ")
_OBLIQUE = re.compile(
    r"(?:に(?:対して?|ついて|関して?|て|より|よって|伴い|基づき)?|として|を受けて?|を通じて)$"
)


def parse(chunks: list[Bunsetsu], bold: bool = False) -> list[Phrase]:
    """A bold parse may cut any modifier that narrows no negation or condition, sure of it or not."""
    heads = _attach(chunks)
    if bold:
        _raise_subject(chunks, heads)
    phrases = [Phrase(_spelling(chunk), chunk.terms, head) for chunk, head in zip(chunks, heads, strict=True)]
    phrases[-1].text = chunks[-1].text
    tree = _Tree(chunks, heads)

    # Under a negation or in a condition, each modifier narrows the claim: without it, it would be false.
    guarded = [chunk.role is Role.CONDITION or bool(GUARD.search(chunk.text)) for chunk in chunks]
    for index in reversed(range(len(chunks) - 1)):
        chunk = chunks[index]
        if chunk.role is Role.CONJUNCTION:
            phrases[index].optional = True
        elif chunk.role is Role.CLAUSE and chunk.comma:  # it stands or falls as a whole, negation and all
            phrases[index].optional = bold or tree.may_go(index)
        elif guarded[index] or guarded[heads[index]]:
            guarded[index] = True
        else:
            phrases[index].optional = tree.may_go(index) or (bold and tree.is_modifier(index))

    for index in _binding(chunks):
        while index != ROOT:
            phrases[index].optional = False
            index = heads[index]
    return phrases


def _binding(chunks: list[Bunsetsu]) -> Iterator[int]:
    """What must stay whichever head it has: conditions and their like, parties, and antecedents."""
    request = _REQUEST.search(chunks[-1].text)
    addressed = any(_POLITE.search(chunk.text) for chunk in chunks) or request
    for index, chunk in enumerate(chunks):
        deadline = request and _DEADLINE.search(chunk.text)
        restricts = addressed and chunk.role is Role.ADNOMINAL and GUARD.search(chunk.text)  # 未納の方は
        party = chunk.comma and _is_conjunct(chunk)
        referred_to = (
            chunk.comma
            and chunk.predicate
            and any(_REFERS_BACK.match(c.text) for c in chunks[index + 1 : index + 4])
        )
        if chunk.role is Role.CONDITION or deadline or restricts or party or referred_to:
            yield index
    if _REPORTS.match(chunks[-1].text.removeprefix("と")):
        yield from [index for index, chunk in enumerate(chunks) if _is_subject(chunk)][1:2]


class _Tree:
    def __init__(self, chunks: list[Bunsetsu], heads: list[int]) -> None:
        self._chunks, self._heads = chunks, heads
        pairs = list(zip(chunks, heads, strict=True))
        self._with_subject = {head for chunk, head in pairs if _is_subject(chunk)}
        self._with_object = {head for chunk, head in pairs if chunk.text.endswith(("を", "たと", "ると"))}

    def _must_stay(self, index: int) -> bool:
        """A hedge; or what may be the partner of the bunsetsu before it, as B is in "AとBのC"."""
        chunk, before = self._chunks[index], self._chunks[index - 1]
        listed = index > 0 and (_is_conjunct(before) or (before.role is Role.COORDINATE and before.comma))
        inside_name = self._chunks[index + 1].text.startswith("・")
        return bool(_HEDGE.match(chunk.text)) or (listed and not chunk.predicate) or inside_name

    def may_go(self, index: int) -> bool:
        chunk, head_index = self._chunks[index], self._heads[index]
        head = self._chunks[head_index]
        if self._must_stay(index):
            return False
        if head.verb and head.role is Role.ADNOMINAL and self._heads.count(head_index) == 1:
            return False  # "起きた地震" says nothing without its when or where
        match chunk.role:
            case Role.CLAUSE:
                lends_subject = index in self._with_subject and head_index not in self._with_subject
                joined = head_index == index + 1 and not chunk.comma
                return index in self._heads and not (lends_subject or joined)
            case Role.ADNOMINAL:
                return (
                    head.role is not Role.TIME
                    and _stands_alone(head, chunk)
                    and not (chunk.verb and self._with_subject == {index})
                )
            case Role.TIME:
                return not (chunk.text.endswith("に") and head.noun.endswith(("変更", "延期", "延長")))
            case Role.COORDINATE:
                return chunk.text.endswith("や") or "など" in head.text
            case Role.ARGUMENT:
                distant = head_index > index + 1 and (chunk.predicate or index not in self._with_object)
                return distant and bool(_OBLIQUE.search(chunk.text)) and not _LIMIT.search(chunk.text)
        return chunk.role in (Role.SETTING, Role.ADVERB)

    def is_modifier(self, index: int) -> bool:
        chunk, head_index = self._chunks[index], self._heads[index]
        if self._must_stay(index) or self._chunks[head_index].role is Role.TIME:
            return False
        if chunk.role is Role.ADNOMINAL:
            noun = self._chunks[head_index].noun
            return len(noun) > 1 and not _NEEDS_CONTENT.search(noun)
        if chunk.role is Role.TOPIC:  # a headline can leave out who did it
            return head_index in self._with_object and not any(_POLITE.search(c.text) for c in self._chunks)
        return head_index > index + 1 and not (chunk.text.endswith(("が", "を", "と")) or _is_conjunct(chunk))


def _attach(chunks: list[Bunsetsu]) -> list[int]:
    """From the end, each takes the nearest fitting head that no other dependency hides from it."""
    heads = [ROOT] * len(chunks)
    for index in reversed(range(len(chunks) - 1)):
        head = index + 1
        while heads[head] != ROOT and not _accepts(chunks[head], chunks[index], head == index + 1):
            head = heads[head]
        heads[index] = head

    # In "Aは〜し、Bが〜した", the topic belongs to the first clause: the last has its own subject.
    topic = clause = None
    for index, chunk in enumerate(chunks):
        if heads[index] != len(chunks) - 1:
            continue
        if topic is None:
            topic = index if chunk.role is Role.TOPIC else None
        elif clause is None:
            clause = index if chunk.role is Role.CLAUSE else None
        elif _is_subject(chunk):
            heads[topic] = clause
    return heads


def _raise_subject(chunks: list[Bunsetsu], heads: list[int]) -> None:
    """Gives a last clause that has no subject the nearest clause's, so that this clause can be cut."""
    root = len(chunks) - 1
    subjects = [index for index in range(root) if _is_subject(chunks[index])]
    if all(heads[index] != root for index in subjects):
        for index in reversed(subjects):
            if chunks[heads[index]].role is Role.CLAUSE:
                heads[index] = root
                return


def _accepts(head: Bunsetsu, chunk: Bunsetsu, adjacent: bool) -> bool:
    role = chunk.role
    if role is Role.ADNOMINAL:
        return not chunk.predicate or (bool(head.noun) and head.role is not Role.TIME)
    if role is Role.COORDINATE:
        return bool(head.noun) and head.role is not Role.ADNOMINAL
    if role in (Role.TOPIC, Role.CONJUNCTION):
        return False
    if _is_conjunct(chunk):
        return head.role is not Role.ADNOMINAL or (head.verb and adjacent)  # "AとB", or "Aと会う"
    if chunk.text.endswith("から") and not chunk.predicate:
        return head.predicate or (adjacent and head.text[:1].isdigit())  # "開業から10年"
    if chunk.comma and role in (Role.ARGUMENT, Role.SETTING):
        return head.predicate and head.role is not Role.ADNOMINAL
    if adjacent and chunk.text.endswith("を") and _IN_PLACE_OF_A_VERB.match(head.text):
        return True
    return (
        head.verb
        or head.role is Role.CLAUSE
        or (head.predicate and (head.role is not Role.ADNOMINAL or (adjacent and not chunk.comma)))
    )


def _stands_alone(head: Bunsetsu, modifier: Bunsetsu) -> bool:
    """A name or a long compound does; a short noun can lose only an adjective."""
    shortest = 2 if modifier.predicate and not modifier.verb else 3
    specific = head.named or len(head.noun) >= shortest
    return specific and not head.predicate and not _NEEDS_CONTENT.search(head.noun)


def _is_conjunct(chunk: Bunsetsu) -> bool:
    return not chunk.predicate and chunk.text.endswith(("と", "および", "及び", "または"))


def _is_subject(chunk: Bunsetsu) -> bool:
    return chunk.role is Role.TOPIC or (chunk.role is Role.ARGUMENT and chunk.text.endswith("が"))


def _spelling(chunk: Bunsetsu) -> str:
    """A headline has no comma after a particle."""
    needed = chunk.comma and (
        chunk.predicate or not chunk.text.endswith(("は", "が", "を", "に", "で", "も"))
    )
    return chunk.text + "、" * needed
