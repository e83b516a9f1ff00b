"""Measure summaries against titles that people wrote.

A corpus is a folder whose `index` has `title<TAB>path` lines; several titles are joined by " | ".
The messages must have no Subject. Terms are words in English and character pairs in Japanese.
Prints two Markdown tables: the summary line against a client's preview line, and extracts by each
weighting, with and without Lead.

Example:
  python -m benchmarks.summaries CORPUS --chars 100
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import get_args

from benchmarks.corpus import read_index
from mailfilter.config.summary import SummarySettings, Weighting
from mailfilter.message.message import Message
from mailfilter.message.parse import parse
from mailfilter.summary.extract import extract
from mailfilter.summary.summarize import summarize
from mailfilter.text.words import normalize, spaced_words, split_words

RATIOS = (0.08, 0.12, 0.2, 0.35)
NOT_TERMS = {"a", "an", "and", "are", "at", "be", "by", "for", "from", "fw", "in", "is", "it", "of", "on",
             "or", "re", "the", "this", "to", "with", "you", "your"}  # fmt: skip


class Corpus:
    def __init__(self, messages: list[Message]) -> None:
        self.documents = len(messages)
        self._frequencies = Counter(word for message in messages for word in set(split_words(message.text)))

    def frequencies(self, words: Sequence[bytes]) -> list[int]:
        return [self._frequencies[word] for word in words]


def terms(text: str) -> set[str]:
    pairs = re.findall("(?=([\u3040-\u9fff]{2}))", text)
    return {*re.findall("[a-z0-9]+", text.lower()), *pairs} - NOT_TERMS


def measure(titles: list[str], summaries: list[str]) -> tuple[float, float, float]:
    """Recall, precision and F in percent, each the mean over all titles."""
    rows = []
    for joined, found in zip(titles, map(terms, summaries), strict=True):
        for wanted in filter(None, map(terms, joined.split(" | "))):
            hits = len(wanted & found)
            rows.append(
                (hits / len(wanted), hits / max(len(found), 1), 2 * hits / (len(wanted) + len(found)))
            )
    recall, precision, f = (100 * fmean(column) for column in zip(*rows, strict=True))
    return recall, precision, f


def compare_with_preview(titles: list[str], messages: list[Message], corpus: Corpus, chars: int) -> None:
    settings = SummarySettings()
    lines = {
        "preview": [" ".join(message.text.split())[:chars] for message in messages],
        "summary": [
            summarize(m, spaced_words(normalize(m.text)), corpus, settings, chars=chars).text
            for m in messages
        ],
    }
    print("| line | recall | precision | F | recall, odd lines | recall, even lines | mean length |")
    print("|---|---|---|---|---|---|---|")
    for name, texts in lines.items():
        halves = [measure(titles[half::2], texts[half::2])[0] for half in (0, 1)]
        figures = [*measure(titles, texts), *halves, fmean(map(len, texts))]
        print(f"| {name} |", " | ".join(f"{figure:.1f}" for figure in figures), "|")


def compare_weightings(titles: list[str], messages: list[Message], corpus: Corpus) -> None:
    print("| recall / precision / F |", " | ".join(f"{ratio:.0%}" for ratio in RATIOS), "|")
    print("|---" * (len(RATIOS) + 1) + "|")
    for weighting, lead in product(get_args(Weighting), (False, True)):
        settings = SummarySettings(weighting=weighting, lead=lead, keywords=0)
        cells = []
        for ratio in RATIOS:
            extracts = [extract(message, corpus, settings, ratio).text for message in messages]
            cells.append(" / ".join(f"{figure:.1f}" for figure in measure(titles, extracts)))
        print(f"| {weighting}{' + Lead' * lead} |", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--chars", type=int, default=100, help="the length of the lines compared")
    parser.add_argument("--long", type=int, default=300, help="extracts are made of this many longest texts")
    args = parser.parse_args()

    rows = read_index(args.corpus)
    titles = [title for title, _ in rows]
    messages = [parse(path.read_bytes()) for _, path in rows]
    corpus = Corpus(messages)
    compare_with_preview(titles, messages, corpus, args.chars)
    print()
    longest = sorted(range(len(rows)), key=lambda index: -len(messages[index].text))[: args.long]
    compare_weightings([titles[i] for i in longest], [messages[i] for i in longest], corpus)


if __name__ == "__main__":
    main()
