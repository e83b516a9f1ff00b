"""Which excerpts make the line: the best sentence that can be cut well, and those that follow it."""

from collections.abc import Sequence

from msgspec import Struct

from mailfilter.summary.english.analysis import leans_back
from mailfilter.summary.english.excerpts import Cutter, Excerpt
from mailfilter.summary.english.reading import Reading

# With Lead, a sentence counts this much of the one before it; more, if that one names little.
_DECAY, _DECAY_AFTER_LITTLE = 0.2, 0.6
_LITTLE = 2  # keywords
_LEANING = 0.25
_NO_VERB = 0.1
_HALVING_COST = 0.15  # the cost of cuts at which a sentence loses half of its merit
_MOST_TRIES = 3
_SHRINKS = 1.4  # times the spare room; a longer sentence would lose too much of itself
_FOLLOWING_CUT = 0.1  # the most that a cut may cost in a sentence that only fills spare room


class Plan(Struct):
    excerpts: list[Excerpt]
    room: int  # that is left
    topics: Sequence[str] = ()

    @property
    def keys(self) -> set[bytes]:
        return set().union(*[excerpt.keys for excerpt in self.excerpts])


def best_plan(
    sentences: list[Cutter], scores: list[float], limit: int, lead: bool, has_subject: bool
) -> Plan | None:
    """Sentences are tried best first, and only while one could still beat the excerpt in hand."""
    merits = _merits(sentences, scores, lead) if len(sentences) > 1 else scores
    best, best_merit = None, -1.0
    for place in sorted(range(len(sentences)), key=merits.__getitem__, reverse=True)[:_MOST_TRIES]:
        if merits[place] <= best_merit:
            break
        sentence = sentences[place]
        excerpt = _can_open(sentence.reading, has_subject) and (sentence.whole(limit) or sentence.best(limit))
        if excerpt and (merit := merits[place] / (1 + excerpt.cost / _HALVING_COST)) > best_merit:
            best, best_merit = excerpt, merit
    return followed(best, sentences, limit) if best else None


def followed(first: Excerpt, sentences: list[Cutter], limit: int) -> Plan:
    """No sentence is skipped: the next might be taken to be about the wrong thing."""
    excerpts, room = [first], limit - len(first.text)
    for sentence in sentences[sentences.index(first.cutter) + 1 :]:
        last, spare = excerpts[-1], room - len(". ")
        if "…" in last.text or (not last.reaches_end and leans_back(sentence.analysis.text)):
            break
        nearly_fits = len(sentence.analysis.text) < _SHRINKS * spare
        excerpt = sentence.whole(spare) or (nearly_fits and sentence.shortened(spare))
        if not excerpt or excerpt.cost > _FOLLOWING_CUT or not _can_follow(sentence, last):
            break
        excerpts.append(excerpt)
        room = spare - len(excerpt.text)
    return Plan(excerpts, room)


def _merits(sentences: list[Cutter], scores: list[float], lead: bool) -> list[float]:
    merits, factor = [], 1.0
    for place, (sentence, score) in enumerate(zip(sentences, scores, strict=True)):
        leans = place and (sentence.analysis.sentence.listed or leans_back(sentence.analysis.text))
        is_sentence = sentence.reading.is_sentence
        merits.append(score * factor * (_LEANING if leans else 1) * (1 if is_sentence else _NO_VERB))
        if lead and is_sentence:
            factor *= _DECAY if len(sentence.analysis.terms) > _LITTLE else _DECAY_AFTER_LITTLE
    return merits


def _can_follow(sentence: Cutter, last: Excerpt) -> bool:
    own, before = sentence.analysis.sentence, last.cutter.analysis.sentence
    is_adrift = own.paragraph != before.paragraph and (own.listed or own.text[0].islower())
    is_led_in = before.text.endswith(":")
    if own.number > before.number + 1 and (is_led_in or leans_back(own.text)):
        return False  # it would seem to go with the wrong sentence
    return sentence.reading.is_sentence and (is_led_in or not is_adrift)


def _can_open(reading: Reading, has_subject: bool) -> bool:
    """The subject is better than a name or a row of data."""
    analysis = reading.analysis
    return reading.is_sentence or (analysis.is_finished and (analysis.has_grammar or not has_subject))
