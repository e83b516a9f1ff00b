"""What it costs to leave a bunsetsu out, with all that depends on it, while its head stays.

A cut is ruled out if what remains could be false or ungrammatical, and is dear if that would be vague.
Costs are in the unit of a bunsetsu's worth: characters that a headline would have had.
"""

import math
import re
from collections.abc import Iterator

from mailfilter.summary.japanese.attachment import ROOT, are_alike
from mailfilter.summary.japanese.bunsetsu import ADNOMINAL, SUBJECTS, Bunsetsu, Role
from mailfilter.summary.japanese.wording import NEGATION, REFERS_BACK, SUPERLATIVE, is_polite

FREE, VAGUE, DEAR, NEVER = 0.0, 0.3, 1.2, math.inf

# These say little by themselves: the words in front of them are their content.
_NEEDS_CONTENT = re.compile(
    r"[前翌]|期間|一部|[東西南北]{1,3}(?:約|\d|$)|(?:問題|事件|事故|訴訟|[長次三][男女]|[妻夫父母娘])$"
    r"|.*(?:こと|事|もの|ため|ところ|ほど|まま|とき|うち|ほか|はず|予定|疑い|容疑|可能性|恐れ|おそれ"
    r"|必要|方針|方向|見通し|見込み|模様|結果|場合|条件|状態|状況|情勢|目的|理由|意向|考え|一部"
    r"|以[上下内外降後前来]|直[前後]|付近|近く|周辺|両[社国者氏]|お客様|お客さま|皆様|[つ%％割倍間形方側旨])$"
)
_HEDGE = re.compile(
    r"[無不非誤偽]|初めて|違法|故意|ほぼ|ほとんど|一部|一時|おそらく|恐らく|たぶん|多分|まだ|もし|万が?一|あまり"
    r"|必ずしも|およそ|事実上|原則|少なくとも|最大|ことで|方向で|間で|以下の|下記の|別の|他の|架空"
)
_EXCEPTION = re.compile("もちろん|最も|除[いきく]|以外|のみ|だけ|限[らりっ定]")
_LIMIT = re.compile("まで|以[内上下降前後]")
_STOPS_SOMETHING = re.compile("禁止|停止|中止|休止|廃止|制限|終了|撤退|断念|拒否|否定|否決|見送|解除|取り?消")
_MOVES_A_DATE = ("変更", "延期", "延長", "前倒")
_TAKES_A_RESULT = ("な", "し", "す", "さ")  # なる and する


def costs(chunks: list[Bunsetsu], heads: list[int]) -> list[float]:
    return _Appraisal(chunks, heads).costs


class _Appraisal:
    def __init__(self, chunks: list[Bunsetsu], heads: list[int]) -> None:
        self._chunks, self._heads = chunks, heads
        self._root = len(chunks) - 1
        self._roles: list[list[Role]] = [[] for _ in chunks]  # of each one's dependents
        for index in range(self._root):
            self._roles[heads[index]].append(chunks[index].role)
        self._doubled = {
            head
            for head, roles in enumerate(self._roles)
            if len(roles) > 1 and max(map(roles.count, (Role.TOPIC, Role.SUBJECT, Role.OBJECT))) > 1
        }
        self._polite = is_polite(chunks[-1].text)  # mail, in which the writer and reader go unnamed
        self._general = self._polite and not chunks[-1].text.endswith("た")  # a rule or request, not an event

        self.costs = [NEVER] * len(chunks)
        self._price_all_that_narrow_nothing()
        self._keep_verbs_supported()
        for index, chunk in enumerate(chunks):
            if chunk.role is Role.CONDITION or (self._general and _LIMIT.search(chunk.text)):
                for above in self._upward(index):  # whichever head it really has
                    self.costs[above] = NEVER
            elif self._restricts(index):
                self._keep_with_verb(index)
            elif chunk.role is Role.PARTNER and not are_alike(chunk, chunks[heads[index]]):
                self._keep_partners(heads[index])
            elif chunk.role in SUBJECTS and not self._polite:
                self._guard_subject(heads[index])

    def _price_all_that_narrow_nothing(self) -> None:
        """Under a negation or in a condition, a modifier narrows the claim, which is false without it."""
        chunks = self._chunks
        narrowed = [chunk.role is Role.CONDITION or bool(NEGATION.search(chunk.text)) for chunk in chunks]
        for index in reversed(range(self._root)):
            chunk, head = chunks[index], self._heads[index]
            describes = chunk.role in ADNOMINAL and not self._polite
            if chunk.role is Role.CONJUNCTION or (chunk.role is Role.CLAUSE and chunk.comma):
                self.costs[index] = self._cost(index)  # it stands or falls as a whole, negation and all
            elif narrowed[head] and not (describes and _is_name(chunks[head])):
                narrowed[index] = True
            elif describes or not narrowed[index]:
                self.costs[index] = self._cost(index)

    def _keep_verbs_supported(self) -> None:
        """ "起きた地震" says nothing without its when or where."""
        supported = {
            head
            for chunk, head, cost in zip(self._chunks, self._heads, self.costs, strict=True)
            if cost == NEVER and chunk.role is not Role.TOPIC
        }
        for index, head in enumerate(self._heads):
            if head == index + 1 and (verb := self._chunks[head]).verb:
                is_bound = (
                    verb.role is Role.RELATIVE and not verb.noun and self._chunks[index].role is Role.SETTING
                )
                if is_bound or head not in supported:
                    self.costs[index] = NEVER

    def _restricts(self, index: int) -> bool:
        """Whether its phrase must stay with its verb: "県を除く各地で", "未納の方に", "Aが銀、Bが銅を"."""
        chunk = self._chunks[index]
        if chunk.role in ADNOMINAL and self._chunks[self._heads[index]].role is not Role.CLAUSE:
            return bool(_EXCEPTION.search(chunk.text) or (self._polite and NEGATION.search(chunk.text)))
        return chunk.role is Role.LISTED and index > 0 and self._heads[index - 1] in self._doubled

    def _keep_with_verb(self, index: int) -> None:
        for above in self._upward(index):
            if above != index and self._chunks[above].verb:
                return
            self.costs[above] = NEVER

    def _keep_partners(self, index: int) -> None:
        """The partner of A in "AとBのC" may be B or C."""
        while self._chunks[index].role in ADNOMINAL:
            self.costs[index], index = NEVER, self._heads[index]

    def _guard_subject(self, clause: int) -> None:
        """A clause takes its subject away with it, and verbs further on may have no other."""
        for index in self._upward(clause):
            head = self._heads[index]
            if head == ROOT or self._finds_subject(head):
                return
            if self._chunks[head].verb:
                self.costs[index] += 3 * DEAR if head == self._root else DEAR

    def _cost(self, index: int) -> float:
        chunk, head = self._chunks[index], self._heads[index]
        qualifies = _HEDGE.match(chunk.text) or SUPERLATIVE.search(self._chunks[index + 1].text)
        if (qualifies and not chunk.comma and "d" not in chunk.classes) or _EXCEPTION.search(chunk.text):
            return NEVER
        if head in self._doubled:
            return NEVER  # "Aは3月、Bは4月に", or a sentence that was not understood
        if chunk.role in ADNOMINAL:
            cost = self._of_adnominal(index, head)
        elif chunk.role is Role.CLAUSE:
            cost = self._of_clause(index, head)
        elif chunk.role is Role.TOPIC:
            cost = self._of_topic(index, head)
        else:
            cost = self._of_phrase(index, head)
        is_date = (
            "d" in chunk.classes or "Y" in chunk.classes or "T" in chunk.classes or chunk.role is Role.TIME
        )
        return max(cost, 2 * DEAR) if self._polite and is_date else cost

    def _of_phrase(self, index: int, head_index: int) -> float:
        chunk, head = self._chunks[index], self._chunks[head_index]
        adjacent = head_index == index + 1
        takes_result = head.text.startswith(_TAKES_A_RESULT)
        match chunk.role:
            case Role.CONJUNCTION if index == 0:
                return FREE
            case Role.ADVERB if not takes_result:
                return FREE
            case Role.TIME:
                is_new_date = head.noun.endswith(_MOVES_A_DATE) or (adjacent and takes_result)
                if is_new_date and chunk.text.endswith("に"):
                    return NEVER
                return DEAR if adjacent and head.role is Role.RELATIVE else FREE
            case Role.SETTING if head.verb or not adjacent:
                return DEAR if chunk.text.endswith("では") and not self._finds_subject(head_index) else FREE
            case Role.LISTED if chunk.text.endswith("や") or "など" in head.text:
                return 2 * VAGUE
            case Role.LISTED if "P" in head.classes and not _is_name(chunk) and "#" not in chunk.classes:
                return VAGUE  # "会社員、山田さん"
            case Role.ABOUT if Role.OBJECT in self._roles[head_index] and not chunk.text.endswith("は"):
                return DEAR
            case Role.GOAL if head.verb and not (adjacent or takes_result or _LIMIT.search(chunk.text)):
                if chunk.text.endswith(("から", "として")):
                    return VAGUE
                return NEVER if head.role is Role.RELATIVE or chunk.text.endswith("は") else DEAR
        return NEVER

    def _of_topic(self, index: int, head: int) -> float:
        """A headline can leave out who did it, though not who claimed it, nor one of two who act."""
        roles = self._roles[head]
        clauses = [c for c in self._chunks[index + 1 :] if c.role is Role.CLAUSE and c.verb and c.comma]
        if (
            self._polite
            or head != self._root
            or not all(clause.text.endswith("として") for clause in clauses)
        ):
            return NEVER
        if Role.QUOTE in roles:
            is_notice = self._chunks[head].noun == "発表"
            return (
                3 * DEAR
                if is_notice and not any(c.role in SUBJECTS for c in self._chunks[index + 1 :])
                else NEVER
            )
        if Role.OBJECT not in roles:
            return NEVER
        is_about_another = any(c.role is Role.OBJECT and "P" in c.classes for c in self._chunks[index + 1 :])
        return FREE if is_about_another or REFERS_BACK.match(self._chunks[index].text) else DEAR

    def _of_clause(self, index: int, head: int) -> float:
        chunk, later = self._chunks[index], self._chunks[index + 1 :]
        if chunk.predicate and head == index + 1 and not chunk.comma:
            return NEVER
        verb = index if chunk.predicate else index - 1  # the one in front of ため
        if self._has_subject(verb) and not self._polite:
            gives_grounds = not chunk.predicate or chunk.text.endswith("として")
            has_another = any(other.role in SUBJECTS for other in later) or (
                gives_grounds and Role.TOPIC in self._roles[self._root]
            )
            if not (has_another and self._finds_subject(head)):
                return NEVER if chunk.predicate or Role.OBJECT not in self._roles[head] else DEAR

        if chunk.verb and Role.OBJECT in self._roles[index]:
            if self._chunks[head].noun and not {Role.OBJECT, Role.SUBJECT, Role.GOAL} & {*self._roles[head]}:
                return 2 * DEAR  # in "切手を刷り、発行する", both verbs have that object
            if self._polite:
                return DEAR
        if (
            chunk.verb
            and head == self._root
            and not any(Role.OBJECT <= other.role <= Role.QUOTE for other in later)
        ):
            return DEAR if any(other.role in SUBJECTS for other in later) else 2 * DEAR  # little is left
        is_needed = chunk.text.endswith("が") or any(REFERS_BACK.match(other.text) for other in later[:2])
        return DEAR if is_needed else FREE

    def _of_adnominal(self, index: int, head_index: int) -> float:
        chunk, head = self._chunks[index], self._chunks[head_index]
        if head.role is Role.TIME or not head.noun or _NEEDS_CONTENT.match(head.noun):
            return NEVER
        if chunk.verb and self._may_hold_anothers_argument(index, head_index):
            return NEVER
        if _is_name(head):
            return FREE
        if "#" in head.classes[:2] or len(head.noun) < 2 or chunk.text.endswith(("という", "ような")):
            return NEVER
        if self._general and head.role in (Role.TOPIC, Role.GOAL):
            return NEVER  # it says to whom the rule applies
        if (
            not self._chunks[-1].verb
            and head_index >= self._root - 1
            and head.role in (Role.MAIN, Role.GENITIVE)
        ):
            return 3 * DEAR  # in "AはBなCだ", B is the news
        if REFERS_BACK.match(chunk.text) or (chunk.predicate and not chunk.verb and not self._roles[index]):
            return FREE
        if _STOPS_SOMETHING.search(head.text + self._chunks[self._heads[head_index]].text):
            return 3 * DEAR  # more would seem to stop than does
        is_particulars = chunk.classes[-1:] in ("g", "d") or chunk.noun.endswith(("歳", "在住"))
        if chunk.role is Role.GENITIVE and is_particulars:
            return VAGUE if head.role is Role.SETTING else FREE
        is_event = head.classes[-1] == "s"  # "解除" asks of what
        if len(head.noun) < 3:
            if head.role in (Role.TOPIC, Role.ABOUT) and chunk.role is Role.RELATIVE:
                return NEVER  # "選手は" would mean all of them
            return 2 * DEAR if is_event or chunk.role is Role.GENITIVE else DEAR
        return DEAR if is_event or len(head.noun) < 4 else VAGUE

    def _may_hold_anothers_argument(self, clause: int, noun: int) -> bool:
        """In "Aが盗んだ車を売った", A may be the seller; then the clause must not take A away with it."""
        while not self._chunks[noun].predicate and self._chunks[noun].role in ADNOMINAL:
            noun = self._heads[noun]
        verb, role = self._heads[noun], self._chunks[noun].role
        if verb == ROOT or role in SUBJECTS:
            return False
        if Role.SUBJECT in self._roles[clause] and not self._finds_subject(verb):
            return not self._polite
        return (
            role is Role.GOAL and Role.OBJECT in self._roles[clause] and Role.OBJECT not in self._roles[verb]
        )

    def _upward(self, index: int) -> Iterator[int]:
        while index != ROOT:
            yield index
            index = self._heads[index]

    def _has_subject(self, index: int) -> bool:
        return Role.TOPIC in self._roles[index] or Role.SUBJECT in self._roles[index]

    def _finds_subject(self, index: int) -> bool:
        """Its own, or that of the clause which it runs on into."""
        while not self._has_subject(index) and self._chunks[index].role in (Role.CLAUSE, Role.QUOTE):
            index = self._heads[index]
        return self._has_subject(index)


def _is_name(chunk: Bunsetsu) -> bool:
    classes = chunk.classes
    is_place = "Lg" in classes or ("L" in classes and len(chunk.noun) > 3)
    return "P" in classes or "N" in classes or "[" in classes or is_place
