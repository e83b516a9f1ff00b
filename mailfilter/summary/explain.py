"""The working behind a summary, as lines for `explain`: weights, sentence scores and trees."""

from collections.abc import Iterator

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.compose import Compression
from mailfilter.summary.summarize import work_out
from mailfilter.summary.tree import Part
from mailfilter.summary.weights import Corpus

_WEIGHTS_SHOWN = 12


def explain_summary(
    message: Message,
    words: list[bytes],
    corpus: Corpus,
    settings: SummarySettings,
    *,
    chars: int | None = None,
    spam: bool = False,
) -> list[str]:
    ranked, composition = work_out(message, words, corpus, settings, chars, spam)
    if not ranked:
        return ["No summary: the message has no readable text of its sender's."]

    weights = {term: weight for entry in ranked for term, weight in entry.weights.items()}
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_WEIGHTS_SHOWN]
    lines = [
        composition.text,
        "",
        f"Keyword weights ({settings.weighting}, {corpus.documents} messages learned)",
    ]
    lines += [f"  {weights[term]:7.2f}  {term.decode()}" for term in heaviest]
    lines += ["", "Sentence scores"]
    lines += [f"  {entry.score:7.2f}  {entry.analysis.sentence.text}" for entry in ranked]
    if composition.compressions:
        lines += ["", "Parts, each under the one it depends on (+ marks those kept)"]
    for compression in composition.compressions:
        lines += _tree(compression, compression.parts[0], depth=0)
    return lines


def _tree(compression: Compression, part: Part, depth: int) -> Iterator[str]:
    text = " / ".join(filter(None, [compression.phrases[index].text.strip() for index in part.phrases]))
    yield f"{'+' if part in compression.kept else ' '} {part.score:7.2f}  {'  ' * depth}{text}"
    for child in part.children:
        yield from _tree(compression, child, depth + 1)
