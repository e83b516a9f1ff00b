"""The working behind a summary, as lines for `explain`: weights, sentence scores and trees."""

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.english.explain import tree
from mailfilter.summary.english.line import Line
from mailfilter.summary.japanese import explain as japanese_explain
from mailfilter.summary.ranking import all_weights
from mailfilter.summary.summarize import spam_line, work_out
from mailfilter.summary.weights import Corpus

_WEIGHTS_SHOWN = 12
_NONE = "No summary: the message has no readable text of its sender's."


def explain_summary(
    message: Message, words: bytes, corpus: Corpus, settings: SummarySettings, *, spam: bool
) -> list[str]:
    if spam:
        line = spam_line(message, settings, None)
        return [line, "", "Spam gets its first sentence, and no keywords."] if line else [_NONE]
    ranked, composition = work_out(message, words, corpus, settings)
    if not ranked:
        return [_NONE]

    weights = all_weights(ranked)
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_WEIGHTS_SHOWN]
    lines = [
        composition.text,
        "",
        f"Keyword weights ({settings.weighting}, {corpus.documents} messages learned)",
    ]
    lines += [f"  {weights[term]:7.2f}  {term.decode()}" for term in heaviest]
    lines += ["", "Sentence scores"]
    lines += [f"  {entry.score:7.2f}  {entry.analysis.sentence.text}" for entry in ranked]
    lines += ["", "Parts, each under the one it depends on (+ marks those kept)"]
    if isinstance(composition, Line):
        return lines + [row for excerpt in composition.excerpts for row in tree(excerpt, weights)]
    return [*lines, *japanese_explain.tree(composition)]
