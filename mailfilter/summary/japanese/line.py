"""A Japanese line: one sentence cut to fit, with the next sentence or a topic if they earn their room."""

from collections.abc import Callable

from msgspec import Struct

from mailfilter.message.message import Message
from mailfilter.summary.japanese.analysis import JapaneseAnalysis
from mailfilter.summary.japanese.choice import can_follow, merits
from mailfilter.summary.japanese.clip import end_of
from mailfilter.summary.japanese.compress import Cut, Tree
from mailfilter.summary.japanese.importance import Body
from mailfilter.summary.japanese.labels import labelled
from mailfilter.summary.japanese.prices import DEAR
from mailfilter.summary.japanese.wording import is_polite, plainly
from mailfilter.summary.ranking import Analysis, Ranked, analyse
from mailfilter.summary.sentences import Sentence

_MOST_TRIES = 3
_HALVING_COST = 2 * DEAR  # the cost of cuts at which a sentence loses half of its merit
_ONLY_A_TOPIC = 3 * DEAR  # the cost of a line that names its subject matter and says nothing of it
_LAST_RESORT = 12 * DEAR


class Line(Struct):
    text: str
    ranked: list[Ranked]
    cut: Cut | None = None  # None if the sentence is whole, or clipped
    cost: float = 0.0  # of what was left out

    @property
    def is_sound(self) -> bool:
        return self.cost <= _ONLY_A_TOPIC


def compose(
    sentences: list[Sentence],
    message: Message,
    words: list[bytes],
    limit: int,
    rank: Callable[[list[Analysis]], list[Ranked]],
    lead: bool,
) -> Line:
    """Sentences are tried best first, and parsed only while one could still beat the line in hand."""
    sentences = [sentence for sentence in sentences if sentence.japanese]
    found = (
        merits(sentences, message.subject, limit)
        if lead
        else [entry.score for entry in rank(analyse(sentences))]
    )
    best, best_merit = Line("", []), -1.0
    for index in sorted(range(len(sentences)), key=found.__getitem__, reverse=True)[:_MOST_TRIES]:
        if found[index] <= best_merit or (best.text and best.cost < DEAR):
            break
        line = _line_from(
            rank(analyse([sentences[index]])), sentences[index + 1 : index + 2], message, words, limit
        )
        merit = found[index] / (1 + line.cost / _HALVING_COST) if line.text else -0.5
        if merit > best_merit:
            best, best_merit = line, merit
    return best


def _line_from(
    ranked: list[Ranked], following: list[Sentence], message: Message, words: list[bytes], limit: int
) -> Line:
    analysis, weights, _ = ranked[0]
    assert isinstance(analysis, JapaneseAnalysis)
    text = analysis.text
    if len(text) <= limit:
        for sentence in filter(can_follow, following):
            stop = "" if text.endswith(("?", "？")) else "。"
            if text and len(both := text + stop + plainly(sentence.text)) <= limit:
                return Line(both, ranked)
        if is_polite(text) or message.subject or not text:  # no topic would be worth a cut
            is_verbatim = analysis.sentence.text == f"{text}。" and len(text) < limit
            return Line(text + "。" * is_verbatim, ranked)

    body = Body.of(message.text, words)
    cut, cost = _best_cut(Tree.of(analysis.chunks, weights, body, limit), len(text), limit)
    if not cut:
        return Line(end_of(text, limit), ranked, None, _LAST_RESORT)
    text, cut = labelled(cut, text, message.subject, body, limit)
    return Line(text, ranked, cut, cost)


def _best_cut(tree: Tree, length: int, limit: int) -> tuple[Cut | None, float]:
    """With its cost. A noun phrase and "について" will do if the sentence would lose too much."""
    cut = tree.cut(limit)
    is_stump = cut is not None and 2 * len(cut.text) < limit < length
    cost = cut.cost + DEAR * is_stump if cut else _LAST_RESORT
    if cost < 2 * DEAR:
        return cut, cost
    topic = tree.topic(limit)
    if (
        topic
        and 3 * len(topic.text) > limit
        and (cost > _ONLY_A_TOPIC or topic.tree.worth(limit) - _ONLY_A_TOPIC > tree.worth(limit))
    ):
        return topic, _ONLY_A_TOPIC
    return cut or topic, cost
