"""Fit the English tagger, write it into the package, and print how well it agrees with its teacher.

A corpus is a folder whose `index` has `label<TAB>path` lines. Mail labelled "spam" is skipped.
Needs the `training` extra, and one of spaCy's English models as the teacher.

Example:
  python -m training.english --cache trees.pickle --unseen AESLC -- ENRON TREC07 NEWSGROUPS
"""

import argparse
import gc
from pathlib import Path

import numpy as np

from mailfilter.summary.english.tagger import WEIGHTS, Tagger
from mailfilter.summary.english.tags import Tag
from training.english.examples import UNASKED, Example, Examples, common_clues
from training.english.network import fitted
from training.english.passages import read_passages
from training.english.trees import parse_all


def report(tagger: Tagger, examples: list[Example]) -> None:
    """Through the product's own code, which also shows that it reads the weights as they were meant."""
    odds = np.concatenate([tagger.log_odds(example.tokens).T for example in examples])
    odds[:, Tag.TITLE] += np.concatenate([example.prominence for example in examples]) @ tagger.of_prominence
    answers = np.concatenate([example.tags for example in examples])
    is_mark = np.array(
        [place == len(each.tokens) for each in examples for place in range(1, len(each.tokens) + 1)]
    )
    print("| tag | precision | recall |\n|---|---|---|")
    for tag in Tag:
        asked = (answers[:, tag] != UNASKED) & (is_mark == (tag is Tag.CLAUSE))
        said, true = odds[asked, tag] > 0, answers[asked, tag] > 0
        print(f"| {tag.name} | {100 * true[said].mean():.0f} | {100 * said[true].mean():.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--unseen", type=Path, nargs="*", default=[], help="their texts are never learned")
    parser.add_argument("--cache", type=Path, required=True, help="a file for the teacher's trees")
    parser.add_argument("--teacher", default="en_core_web_lg", help="a spaCy model's name or folder")
    parser.add_argument("--epochs", type=int, default=20)
    args = parser.parse_args()
    gc.disable()  # millions of objects live to the end

    seen: set[str] = set()
    for folder in args.unseen:
        read_passages(folder, seen)
    passages = [passage for folder in args.corpora for passage in read_passages(folder, seen)]
    sentences = {each.text + each.mark for passage in passages for each in passage.sentences}
    learned = [passage for passage in passages if not passage.held_out]
    clues = common_clues(learned)
    examples = Examples(clues, parse_all(sentences, args.teacher, args.cache))

    lessons = [example for passage in learned for example in examples.of(passage)]
    network = fitted(lessons, len(clues), len(examples.grammar), args.epochs)
    network.save(WEIGHTS, clues)
    print(f"{len(lessons)} sentences, {len(clues)} clues\n")
    report(
        Tagger(WEIGHTS), [each for passage in passages if passage.held_out for each in examples.of(passage)]
    )


if __name__ == "__main__":
    main()
