"""A topic in 【】 in front of a line, which claims only that the message is about it.

If the message has a subject, only what that names will do: the sender has said what the topic is.
"""

import re
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from mailfilter.summary.japanese.bunsetsu import SUBJECTS, Bunsetsu, Role
from mailfilter.summary.japanese.compress import Cut
from mailfilter.summary.japanese.importance import Body, worth_as_topic
from mailfilter.summary.japanese.morphemes import Morpheme, tag
from mailfilter.summary.japanese.prices import DEAR

_COST = 0.5  # a line reads better without one
_GREATEST_SHARE = 0.6  # of the line
_LEAST_NOVELTY = 0.75
_LABELS_TRIED = 4
_WORDS_SEEN, _WORDS_TRIED = 50, 5
_NEAR_THE_START = 250  # characters
_LONGEST_COMPOUND = 12

_COMPOUND = re.compile("[一-鿿々ァ-ヺー]{2,}")
# A particle follows a whole noun, and "によると" one that is only the source of the news.
_ENDS_A_TOPIC = re.compile(
    "(?![^。は]{0,30}?によ(?:ると|れば))(?:[はがをにでとのもへや、。(（「」』]|から|など)"
)
_BEFORE_A_PIECE = re.compile("[・0-9A-Za-z]")  # as in "2011年東北"
_NOUN = re.compile("[nskPLNgpxmy#cY]+")  # over the morphemes' letters
_NO_TOPIC = re.compile(
    r"\d[月日時人]|^[同各・約両当弊本元―—-]|^第.{,4}$|[【】()（）…「」『』]|(?:[中内後前間ら等的上下用側時年日系るたいくうす]"
    r"|こと|もの|ため|予定|近く|付近|以.|たち|など|容疑者?|新聞社?|通信社?|放送局|テレビ局|ニュース|在住|所属)$"
)
_COORDINATED = (Role.PARTNER, Role.LISTED)
_LOCALITY = re.compile("(?:[駅市町村区県港]|地方|地域|地区|近海)$")  # would be taken for where it happened
_DEATH = ("死去", "逝去", "永眠", "急逝")


class _Label(NamedTuple):
    text: str
    worth: float
    may_act: bool  # a reader could take it for the subject of a line that has none


def labelled(cut: Cut, sentence: str, subject: str, body: Body, limit: int) -> tuple[str, Cut]:
    """The line, and the cut in it: the sentence gives up modifiers for a topic that is worth more."""
    tree = cut.tree
    found = list(_left_out(cut, subject))
    if not subject:
        found += _dwelt_on(cut.text, sentence, body)
        if cut.text.endswith(_DEATH):  # a notice of death has a customary heading
            found.append(_Label("訃報", 1.5, may_act=False))

    best, best_worth = (cut.text, cut), tree.worth(limit) + _COST
    for text, worth, may_act in sorted(found, key=itemgetter(1), reverse=True)[:_LABELS_TRIED]:
        room = limit - len(f"【{text}】")
        if room < (1 - _GREATEST_SHARE) * limit or tree.worth(room) + worth <= best_worth:
            continue
        shorter = tree.cut(room)
        if shorter and shorter.cost < cut.cost + DEAR and not (may_act and shorter.lacks_subject):
            novelty = _novelty(text, shorter.text)
            if novelty >= _LEAST_NOVELTY and (worth := tree.worth(room) + novelty * worth) > best_worth:
                best, best_worth = (f"【{text}】{shorter.text}", shorter), worth
    return best


def _left_out(cut: Cut, subject: str) -> Iterator[_Label]:
    """The sentence's own nouns, alone and behind up to two genitives."""
    chunks, heads, worths = cut.tree.chunks, cut.tree.heads, cut.tree.worths
    for index, chunk in enumerate(chunks):
        if index in cut.kept or chunk.predicate or len(chunk.noun) < 2 or chunk.role is Role.TIME:
            continue
        if chunk.role in _COORDINATED or chunks[index - 1].role is Role.PARTNER or chunk.classes[0] == "#":
            continue  # half of a pair, or a bare figure
        is_title = chunk.classes[0] + chunk.classes[-1] == "[]"
        text, classes = (chunk.noun[1:-1], "N") if is_title else (chunk.noun, chunk.classes)
        if (subject and text not in subject) or _NO_TOPIC.search(text) or not _NOUN.fullmatch(classes):
            continue
        if _is_person(text, classes) and chunk.role not in SUBJECTS:
            continue
        worth, may_act = worths[index], chunk.role is not Role.TOPIC and _may_act(classes)
        if _is_specific(text, classes):
            yield _Label(text, worth, may_act)
        text = chunk.noun
        for before in range(index - 1, max(index - 3, -1), -1):
            if heads[before] != before + 1 or not _is_genitive(chunks[before]):
                break
            text, worth = chunks[before].text + text, worth + worths[before]
            yield _Label(text, worth, may_act)


def _dwelt_on(line: str, sentence: str, body: Body) -> Iterator[_Label]:
    for noun, morphemes in common_compounds(line, sentence, body):
        classes = "".join([morpheme.letter for morpheme in morphemes])
        yield _Label(noun, worth_as_topic(noun, morphemes, body), _may_act(classes))


def common_compounds(line: str, sentence: str, body: Body) -> Iterator[tuple[str, list[Morpheme]]]:
    """Those in which the body's commonest words first appear, unless the line has the word."""
    opening = body.text.partition("。")[0]
    for noun in dict.fromkeys(_compounds(line, sentence, body)):
        is_aside = noun in opening and noun not in sentence
        if len(noun) <= _LONGEST_COMPOUND and not is_aside and not _NO_TOPIC.search(noun):
            morphemes = tag(noun)
            classes = "".join([morpheme.letter for morpheme in morphemes])
            is_common = classes in ("n", "s", "k") or not _is_specific(noun, classes)
            if _NOUN.fullmatch(classes) and not (is_common or _is_person(noun, classes)):
                yield noun, morphemes


def _compounds(line: str, sentence: str, body: Body) -> Iterator[str]:
    commonest = sorted(body.counts, key=body.counts.__getitem__, reverse=True)[:_WORDS_SEEN]
    words = (term.decode() for term in commonest if body.counts[term] > 1)
    for word in islice(
        (word for word in words if _COMPOUND.fullmatch(word) and word not in line), _WORDS_TRIED
    ):
        start = body.text.find(word, 0, _NEAR_THE_START)
        for found in _COMPOUND.finditer(
            body.text, max(start - _LONGEST_COMPOUND, 0), start + 2 * _LONGEST_COMPOUND
        ):
            is_whole = not _BEFORE_A_PIECE.match(body.text[found.start() - 1]) and _ENDS_A_TOPIC.match(
                body.text, found.end()
            )
            is_elsewhere = _LOCALITY.search(found[0]) and found[0] not in sentence
            if found.start() <= start < found.end() and is_whole and not is_elsewhere:
                yield found[0]
                yield word


def _novelty(text: str, line: str) -> float:
    """The share of its pairs of characters that the line does not have."""
    return sum([text[start : start + 2] not in line for start in range(len(text) - 1)]) / max(
        len(text) - 1, 1
    )


def _is_genitive(chunk: Bunsetsu) -> bool:
    return chunk.role is Role.GENITIVE and len(chunk.noun) > 1 and not chunk.comma and chunk.noun[0] != "同"


def _is_specific(noun: str, classes: str) -> bool:
    return len(noun) > 3 or "L" in classes or (len(noun) > 2 and ("P" in classes or "N" in classes))


def _is_person(noun: str, classes: str) -> bool:
    """In front of a line, a person would be taken for the one whom it is about."""
    return classes[-1] == "P" or noun.endswith(("者", "長", "員", "相", "氏", "さん", "選手", "監督"))


def _may_act(classes: str) -> bool:
    return classes[-1] not in "sg"
