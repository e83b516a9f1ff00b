"""Which later bunsetsu each one depends on. No two dependencies cross.

Where that is in doubt the nearest is taken, so that nothing is shown without what it may belong to.
"""

import re
from collections.abc import Iterator

from mailfilter.summary.japanese.bunsetsu import ADNOMINAL, SUBJECTS, Bunsetsu, Role
from mailfilter.summary.japanese.wording import NEGATION, SUPERLATIVE

ROOT = -1

# The clause in front of these nouns is their content, and may be as long as a sentence.
_TAKES_A_SENTENCE = re.compile(
    "(?:こと|事|もの|ため|ところ|際|場合|結果|ほか|事件|事故|問題|疑い|容疑|方針|予定|見通し|可能性|恐れ|^[中後他時])$"
)
_IN_PLACE_OF_A_VERB = re.compile(  # as in "老朽化を理由に"
    "(?:目的|理由|前|機|対象|中心|めど|メド|目処|もと|基|皮切り|きっかけ|最後|テーマ|舞台|相手|はじめ)(?:に|として|$)"
)
_ASPECTS = ("中", "後", "前", "時", "予定", "済み")
_OF_A_QUALITY = ("高", "低", "多", "少な", "な", "ある", "強", "弱", "良", "よい", "いい", "悪", "深")
_AUXILIARY = ("ことに", "ことと", "事に", "予定", "見通し", "見込み")
_DESCRIBES = re.compile("(?:行われ|開かれ|開催され|知られ|呼ばれ|予定され)(?:てい)?[るた]$|^[あな]る$")
_INTRANSITIVE = ("な", "あ", "いる", "いた")
_INQUIRED = ("調べた", "調査した", "確認した", "検査した", "分析した")
_ROUTE_ENDS = ("への", "までの", "にかけての")
_PASSIVE = re.compile("[さらわか]れ|^受け")


def attach(chunks: list[Bunsetsu]) -> list[int]:
    return _Attacher(chunks).heads


def are_alike(one: Bunsetsu, other: Bunsetsu) -> bool:
    """Two people, two places, two titles, or two compounds with the same last character."""
    people = "P" in one.classes and "P" in other.classes
    return people or one.classes[:1] + other.classes[:1] in ("LL", "[[") or one.noun[-1:] == other.noun[-1:]


class _Attacher:
    """Works from the end, so that the heads which a bunsetsu can reach are already known."""

    def __init__(self, chunks: list[Bunsetsu]) -> None:
        self._chunks = chunks
        self._root = len(chunks) - 1
        self._with_subject: set[int] = set()
        self._with_object: set[int] = set()
        self.heads = [ROOT] * len(chunks)
        for index in reversed(range(self._root)):
            self.heads[index] = self._head(index)

    def _head(self, index: int) -> int:
        chunks, chunk = self._chunks, self._chunks[index]
        if chunk.role in SUBJECTS:
            return self._subjects_head(index)
        if chunk.role in ADNOMINAL:
            return self._modified_noun(index)
        if chunk.role in (Role.PARTNER, Role.LISTED):
            return self._partner(index)
        if self._is_bound_to_next(index):
            return index + 1
        if chunk.text.endswith("から") and (goal := self._end_of_route(index)):
            return goal

        head = index + 1
        frames = chunk.comma and (chunk.role is Role.ABOUT or _TAKES_A_SENTENCE.search(chunk.noun))
        while head != self._root:
            is_taken = chunk.role is Role.OBJECT and (
                head in self._with_object or chunks[head].text.startswith(_INTRANSITIVE)
            )
            governs = _governs(chunks[head]) or head in self._with_subject
            if not is_taken and (self._ends_clause(head) if frames else governs):
                break
            head = self.heads[head]
        if chunk.role is Role.OBJECT:
            self._with_object.add(head)
        return head

    def _reachable(self, index: int) -> Iterator[int]:
        head = index + 1
        while head != ROOT:
            yield head
            head = self.heads[head]

    def _subjects_head(self, index: int) -> int:
        """が with a comma reaches the end of a clause. A predicate has one subject."""
        chunks, chunk = self._chunks, self._chunks[index]
        predicates = [head for head in self._reachable(index) if chunks[head].predicate or head == self._root]
        free = [head for head in predicates if head not in self._with_subject] or predicates
        if chunk.role is Role.TOPIC:
            head = self._topics_head(index, free)
        else:
            fitting = (
                head
                for head in free
                if head == index + 1
                or self._ends_clause(head)
                or (not chunk.comma and self._lacks_subject(head))
            )
            head = next(fitting, free[-1])
            while self._shares_subject(head, chunk):
                head = self.heads[head]
        self._with_subject.add(head)
        if head >= self._root - 2 and chunks[min(head + 1, self._root)].text.startswith(_AUXILIARY):
            self._with_subject.add(self._root)
        return head

    def _lacks_subject(self, index: int) -> bool:
        """In "東京で行われた試合", it is the noun that is the subject."""
        chunk = self._chunks[index]
        return _governs(chunk) and not (chunk.role is Role.RELATIVE and _DESCRIBES.search(chunk.text))

    def _topics_head(self, index: int, predicates: list[int]) -> int:
        """は reaches as far as it can, unless it is described at once or is inside another's clause."""
        chunks, nearest = self._chunks, predicates[0]
        for place in range(index + 2, self._root):
            if chunks[place].text == "ところ" and chunks[place - 1].text.endswith(_INQUIRED):
                return place - 1  # "市は調べたところ、" leaves the rest to what was found
        if not chunks[index].comma:
            describes = not chunks[nearest].verb and (
                chunks[nearest].role is not Role.RELATIVE or self._root in self._with_subject
            )
            if describes or any(
                c.comma and c.text.endswith(("は", "が")) and not c.predicate for c in chunks[:index]
            ):
                return nearest
        return next(
            (head for head in reversed(predicates) if chunks[head].role is not Role.RELATIVE), self._root
        )

    def _shares_subject(self, clause: int, subject: Bunsetsu) -> bool:
        """In "Aが〜を破り、進出した", A does both. After "Aが〜したとして、", something is done to A."""
        chunk, head = self._chunks[clause], self.heads[clause]
        if (
            chunk.role is not Role.CLAUSE
            or head in self._with_subject
            or self._chunks[head].role is Role.RELATIVE
        ):
            return False
        if self._chunks[head].role is Role.CLAUSE and not self._chunks[head].comma:
            return False
        if chunk.text.endswith("として"):
            return _PASSIVE.search(self._chunks[head].text) is not None
        return clause in self._with_object or "P" in subject.classes

    def _modified_noun(self, index: int) -> int:
        chunk, after = self._chunks[index], self._chunks[index + 1]
        may_be_subject = chunk.text.endswith("の") and not (chunk.comma or after.noun)
        is_quality = after.role is Role.ADVERB or after.text.startswith(_OF_A_QUALITY)
        if (may_be_subject and is_quality) or (after.role is Role.RELATIVE and NEGATION.search(after.text)):
            return index + 1  # "人気の高い店"
        for head in self._reachable(index):
            other = self._chunks[head]
            is_measure = other.classes[:1] == "#" and other.text.endswith(
                ("歳の", "度の", "組の", "日の", "代の")
            )
            passed = (other.role in ADNOMINAL and chunk.comma) or (is_measure and "#" not in chunk.classes)
            if other.noun and not passed and (head == index + 1 or other.role is not Role.RELATIVE):
                return head
            if other.role not in (*ADNOMINAL, Role.ADVERB) and not (
                other.role is Role.CLAUSE and not other.comma
            ):
                return head
        return self._root

    def _partner(self, index: int) -> int:
        """In "AとBのC", it is C if that is more like A than B is."""
        chunk = self._chunks[index]
        if self._chunks[index + 1].text.startswith(("同じ", "同様", "一緒", "共に", "ともに")):
            return index + 1
        reaches_far = chunk.comma and chunk.role is Role.PARTNER
        for head in self._reachable(index):
            other = self._chunks[head]
            in_a_clause = (
                reaches_far and self._chunks[self.heads[head]].role is Role.RELATIVE and not other.comma
            )
            if are_alike(chunk, other) and not in_a_clause:
                return head
            if other.role not in ADNOMINAL and not in_a_clause:
                break
        return head if reaches_far else index + 1

    def _end_of_route(self, index: int) -> int:
        """As in "AからBのCへの"; 0 if there is none."""
        head = next(head for head in self._reachable(index) if not _is_plain_genitive(self._chunks[head]))
        return head if self._chunks[head].text.endswith(_ROUTE_ENDS) else 0

    def _is_bound_to_next(self, index: int) -> bool:
        chunk, after = self._chunks[index], self._chunks[index + 1]
        if chunk.role is Role.SETTING and after.role is Role.GENITIVE and chunk.text == chunk.noun + "で":
            described = next(
                head for head in self._reachable(index) if self._chunks[head].role is not Role.GENITIVE
            )
            if "P" in self._chunks[described].classes and not _TAKES_A_SENTENCE.search(chunk.noun):
                return True  # "作家で元騎手のA氏"
        if chunk.comma:
            return False
        if chunk.role is Role.TIME and chunk.classes == "T" and SUPERLATIVE.match(after.text):
            return True  # "今年一番の"
        before = self._chunks[index - 1]
        has_argument = index > 0 and before.role <= Role.SETTING and before.text != before.noun
        if chunk.role is Role.ADVERB or (_is_a_stem(chunk) and not has_argument):
            return True
        if chunk.text.endswith("から") and (
            after.classes[:1] in ("#", "T") or after.text.endswith(("まで", "への"))
        ):
            return True  # "開業から10年"
        if chunk.role is Role.OBJECT and _IN_PLACE_OF_A_VERB.match(after.text):
            return True
        is_verbal_noun = "s" in after.classes[-2:] and after.noun.endswith(_ASPECTS)  # "〜を走行中の"
        return is_verbal_noun or (after.predicate and not after.verb)

    def _ends_clause(self, index: int) -> bool:
        chunk = self._chunks[index]
        if chunk.role is Role.RELATIVE:
            return chunk.text.endswith(("とする", "とされる", "という")) or bool(
                _TAKES_A_SENTENCE.search(self._chunks[index + 1].noun)
            )
        return chunk.predicate and (chunk.verb or chunk.comma or index == self._root)


def _is_plain_genitive(chunk: Bunsetsu) -> bool:
    return chunk.role is Role.GENITIVE and not chunk.text.endswith(_ROUTE_ENDS)


def _is_a_stem(chunk: Bunsetsu) -> bool:
    """As 遊び is in "遊び感覚", though MeCab takes it for a verb."""
    return chunk.role is Role.CLAUSE and not chunk.noun and chunk.morphemes[-1].letter == "V"


def _governs(chunk: Bunsetsu) -> bool:
    """A verb does, but an adjective in front of a noun seldom has dependents far away."""
    return chunk.verb or (
        chunk.predicate and (chunk.role in (Role.CLAUSE, Role.MAIN) or chunk.text.endswith("た"))
    )
