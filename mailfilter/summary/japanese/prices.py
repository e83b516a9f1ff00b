"""What it costs to leave out one kind of bunsetsu, going by its role and its head.

Costs are in the unit of a bunsetsu's worth: characters that a headline would have had.
"""

import math
import re

from mailfilter.summary.japanese.attachment import ROOT
from mailfilter.summary.japanese.bunsetsu import ADNOMINAL, SUBJECTS, Role
from mailfilter.summary.japanese.parse import Parse, is_name
from mailfilter.summary.japanese.wording import REFERS_BACK, SUPERLATIVE

FREE, VAGUE, DEAR, NEVER = 0.0, 0.3, 1.2, math.inf

# These say little by themselves: the words in front of them are their content.
_NEEDS_CONTENT = re.compile(
    r"[前翌]|まま|期間|一部|[東西南北]{1,3}(?:約|\d|$)|(?:問題|事件|事故|訴訟|[長次三][男女]|[妻夫父母娘])$"
    r"|.*(?:こと|事|もの|ため|ところ|ほど|まま|とき|うち|ほか|はず|予定|疑い|容疑|可能性|恐れ|おそれ"
    r"|必要|方針|方向|見通し|見込み|模様|結果|場合|条件|状態|状況|情勢|目的|理由|意向|考え|一部"
    r"|以[上下内外降後前来]|直[前後]|付近|近く|周辺|両[社国者氏]|お客様|お客さま|皆様|[つ%％割倍間形方側旨])$"
)
# These can stand alone, but the reader would ask "of what?".
_RELATIONAL = re.compile(
    "(?:出来事|場面|部分|程度|立場|傾向|仕組み|行為|様子|内容|コーナー|メンバー|一[員環角面]|構図|境地|売れ行き|動向|手法"
    "|方法|方式|要因|原因|割合|段階|過程|役割|有無|影響|機能|機会|時期|種類|権利?|概要|詳細|是非|[^ぁ-ん]し?さ)$"
)
_WITHIN_A_WORD = re.compile("[ァ-ー]{2}|[A-Za-z0-9]{2}")
_HEDGE = re.compile(
    r"[無不非誤偽]|初めて|違法|故意|ほぼ|ほとんど|一部|一時|おそらく|恐らく|たぶん|多分|まだ|もし|万が?一|あまり"
    r"|必ずしも|およそ|事実上|原則|少なくとも|最大|ことで|方向で|間で|以下の|下記の|別の|他の|架空"
)
EXCEPTION = re.compile("もちろん|最も|除[いきく]|以外|のみ|だけ|限[らりっ定]")
LIMIT = re.compile("まで|以[内上下降前後]")
_STOPS_SOMETHING = re.compile("禁止|停止|中止|休止|廃止|制限|終了|撤退|断念|拒否|否定|否決|見送|解除|取り?消")
_CANNOT_OPEN = ("以", "度", "程", "たび")  # "発売されて以来", "この度完成"
_MOVES_A_DATE = ("変更", "延期", "延長", "前倒")
_AGREES = ("合意", "一致", "和解")
_TAKES_A_RESULT = ("な", "し", "す", "さ")  # なる and する


def price(parse: Parse, index: int) -> float:
    chunk, head = parse.chunks[index], parse.heads[index]
    following = parse.chunks[index + 1].text
    qualifies = _HEDGE.match(chunk.text) or SUPERLATIVE.search(following)
    if (qualifies and not chunk.comma and "d" not in chunk.classes) or EXCEPTION.search(chunk.text):
        return NEVER
    if not chunk.comma and _WITHIN_A_WORD.match(chunk.text[-1] + following):
        return NEVER  # MeCab has split a name that it does not know
    if not chunk.comma and following.startswith(_CANNOT_OPEN):
        return NEVER
    if head in parse.doubled:
        return NEVER  # "Aは3月、Bは4月に", or a sentence that was not understood
    if chunk.role in ADNOMINAL:
        cost = _of_adnominal(parse, index, head)
    elif chunk.role is Role.CLAUSE:
        cost = _of_clause(parse, index, head)
    elif chunk.role is Role.TOPIC:
        cost = _of_topic(parse, index, head)
    else:
        cost = _of_phrase(parse, index, head)
    is_date = "d" in chunk.classes or "Y" in chunk.classes or "T" in chunk.classes or chunk.role is Role.TIME
    return max(cost, 2 * DEAR) if parse.polite and is_date else cost


def _of_phrase(parse: Parse, index: int, head_index: int) -> float:
    chunk, head = parse.chunks[index], parse.chunks[head_index]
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
        case Role.SETTING if chunk.text.endswith("ことで") and head.noun.endswith(_AGREES):
            return NEVER
        case Role.SETTING if head.verb or not adjacent:
            return DEAR if chunk.text.endswith("では") and not parse.finds_subject(head_index) else FREE
        case Role.LISTED if chunk.text.endswith("や") or "など" in head.text:
            return 2 * VAGUE
        case Role.LISTED if "P" in head.classes and not is_name(chunk) and "#" not in chunk.classes:
            return VAGUE  # "会社員、山田さん"
        case Role.ABOUT if Role.OBJECT in parse.roles[head_index] and not chunk.text.endswith("は"):
            return DEAR
        case Role.GOAL if head.verb and not (adjacent or takes_result or LIMIT.search(chunk.text)):
            if chunk.text.endswith(("から", "として")):
                return VAGUE
            return NEVER if head.role is Role.RELATIVE or chunk.text.endswith("は") else DEAR
    return NEVER


def _of_topic(parse: Parse, index: int, head: int) -> float:
    """A headline can leave out who did it, though not who claimed it, nor one of two who act."""
    roles = parse.roles[head]
    clauses = [c for c in parse.chunks[index + 1 :] if c.role is Role.CLAUSE and c.verb and c.comma]
    if parse.polite or head != parse.root or not all(clause.text.endswith("として") for clause in clauses):
        return NEVER
    if Role.QUOTE in roles:
        is_notice = parse.chunks[head].noun == "発表"
        return (
            3 * DEAR
            if is_notice and not any(c.role in SUBJECTS for c in parse.chunks[index + 1 :])
            else NEVER
        )
    if Role.OBJECT not in roles:
        return NEVER
    is_about_another = any(c.role is Role.OBJECT and "P" in c.classes for c in parse.chunks[index + 1 :])
    return FREE if is_about_another or REFERS_BACK.match(parse.chunks[index].text) else DEAR


def _of_clause(parse: Parse, index: int, head: int) -> float:
    chunk, later = parse.chunks[index], parse.chunks[index + 1 :]
    if chunk.predicate and head == index + 1 and not chunk.comma:
        return NEVER
    if chunk.text in ("報じ", "伝え") and not any(other.role in SUBJECTS for other in later):
        return NEVER  # the one who only reported it would seem to do what follows
    verb = index if chunk.predicate else index - 1  # the one in front of ため
    if parse.has_subject(verb) and not parse.polite:
        gives_grounds = not chunk.predicate or chunk.text.endswith("として")
        has_another = any(other.role in SUBJECTS for other in later) or (
            gives_grounds and Role.TOPIC in parse.roles[parse.root]
        )
        if not (has_another and parse.finds_subject(head)):
            return NEVER if chunk.predicate or Role.OBJECT not in parse.roles[head] else DEAR

    if chunk.verb and Role.OBJECT in parse.roles[index]:
        if parse.chunks[head].noun and not {Role.OBJECT, Role.SUBJECT, Role.GOAL} & {*parse.roles[head]}:
            return 2 * DEAR  # in "切手を刷り、発行する", both verbs have that object
        if parse.polite:
            return DEAR
    if (
        chunk.verb
        and head == parse.root
        and not any(Role.OBJECT <= other.role <= Role.QUOTE for other in later)
    ):
        return DEAR if any(other.role in SUBJECTS for other in later) else 2 * DEAR  # little is left
    is_needed = chunk.text.endswith("が") or any(REFERS_BACK.match(other.text) for other in later[:2])
    return DEAR if is_needed else FREE


def _of_adnominal(parse: Parse, index: int, head_index: int) -> float:
    chunk, head = parse.chunks[index], parse.chunks[head_index]
    if head.role is Role.TIME or not head.noun or _NEEDS_CONTENT.match(head.noun):
        return NEVER
    if chunk.verb and _may_hold_anothers_argument(parse, index, head_index):
        return NEVER
    if is_name(head):
        return FREE
    if (
        "#" in head.classes[:2]
        or len(head.noun) < 2
        or chunk.text.endswith(("という", "ような", "」な", "以上の"))
    ):
        return NEVER
    if parse.general and head.role in (Role.TOPIC, Role.GOAL):
        return NEVER  # it says to whom the rule applies
    if not parse.chunks[-1].verb and head_index >= parse.root - 1 and head.role in (Role.MAIN, Role.GENITIVE):
        return 3 * DEAR  # in "AはBなCだ", B is the news
    if REFERS_BACK.match(chunk.text) or (chunk.predicate and not chunk.verb and not parse.roles[index]):
        return FREE
    if _STOPS_SOMETHING.search(head.text + parse.chunks[parse.heads[head_index]].text):
        return 3 * DEAR  # more would seem to stop than does
    if head_index == index + 1 and _RELATIONAL.search(head.noun):
        return 3 * DEAR
    is_particulars = chunk.classes[-1:] in ("g", "d") or chunk.noun.endswith(("歳", "在住"))
    if chunk.role is Role.GENITIVE and is_particulars:
        return VAGUE if head.role is Role.SETTING else FREE
    is_event = head.classes[-1] == "s"  # "解除" asks of what
    if len(head.noun) < 3:
        if head.role is Role.ABOUT or (head.role is Role.TOPIC and chunk.role is Role.RELATIVE):
            return NEVER  # "選手は" would mean all of them
        return 2 * DEAR if is_event or chunk.role is Role.GENITIVE else DEAR
    if is_event and chunk.role is Role.GENITIVE and is_name(chunk):
        return 2.5 * DEAR
    return DEAR if is_event or len(head.noun) < 4 else VAGUE


def _may_hold_anothers_argument(parse: Parse, clause: int, noun: int) -> bool:
    """In "Aが盗んだ車を売った", A may be the seller; then the clause must not take A away with it."""
    while not parse.chunks[noun].predicate and parse.chunks[noun].role in ADNOMINAL:
        noun = parse.heads[noun]
    verb, role = parse.heads[noun], parse.chunks[noun].role
    if verb == ROOT or role in SUBJECTS:
        return False
    if Role.SUBJECT in parse.roles[clause] and not parse.finds_subject(verb):
        return not parse.polite
    return role is Role.GOAL and Role.OBJECT in parse.roles[clause] and Role.OBJECT not in parse.roles[verb]
