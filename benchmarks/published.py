"""Two published text classification results, beside those of the filter's own features and learners.

    python -m benchmarks.published [--newsgroups CORPUS] [--reuters CORPUS]

The Reuters corpus is the ModApte split: its index lists the 9,603 training stories first, and a label
is a story's topics with commas between them.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmarks.corpus import read_vectors
from mailfilter.config.folders import FolderSettings
from mailfilter.evaluation.measures import Quality
from mailfilter.features.groups import Group, Vector
from mailfilter.models.bayes import textbook_scores
from mailfilter.models.tags import TagModel

MODAPTE_TRAINING = 9603
TEXT = (Group.WORD, Group.SUBJECT)


def word_counts(vectors: Sequence[Vector], groups: Sequence[Group]) -> csr_array:
    vectors = [vector.only(groups) for vector in vectors]
    _, columns = np.unique(np.concatenate([vector.keys for vector in vectors]), return_inverse=True)
    counts = np.concatenate([vector.counts for vector in vectors]).astype(float)
    return csr_array((counts, columns, np.cumsum([0, *(len(vector.keys) for vector in vectors)])))


def vocabulary(training: csr_array, commonest_dropped: int) -> np.ndarray:
    """Words seen at least three times, less the commonest."""
    totals = training.sum(axis=0)
    by_frequency = np.argsort(-totals, kind="stable")[commonest_dropped:]
    return by_frequency[totals[by_frequency] >= 3]


def bayes_choices(training: csr_array, classes: np.ndarray, tests: csr_array) -> np.ndarray:
    """`classes` is training rows x classes."""
    counts = training.T @ classes.astype(float)
    return textbook_scores(tests, counts, counts.sum(axis=0)).argmax(axis=1)


def bayes_topics(training: csr_array, topics: np.ndarray, tests: csr_array, size: int) -> np.ndarray:
    """A yes or no for each topic, from the `size` words that go with it most (by chi-square).

    All other words count as one. Left apart, they would be likelier in a tiny topic that has never
    seen them than in the rest of the news, and that topic would always win.
    """
    counts, totals = training.T @ topics.astype(float), training.sum(axis=0)
    said = np.zeros((tests.shape[0], topics.shape[1]), bool)
    lengths, columns = tests.sum(axis=1), tests.tocsc()
    for topic in np.flatnonzero(counts.any(axis=0)):
        both = np.c_[totals - counts[:, topic], counts[:, topic]]
        expected = totals * both[:, 1].sum() / totals.sum()
        chosen = np.argsort(-(both[:, 1] - expected) / np.sqrt(expected.clip(min=1e-9)), kind="stable")[:size]
        words, sizes = columns[:, chosen].toarray(), both.sum(axis=0)
        with_rest = (
            np.c_[words, lengths - words.sum(axis=1)],
            np.r_[both[chosen], [sizes - both[chosen].sum(axis=0)]],
        )
        said[:, topic] = textbook_scores(*with_rest, sizes).argmax(axis=1)
    return said


def newsgroups(corpus: Path) -> None:
    vectors, labels = read_vectors(corpus)
    names, groups = np.unique(labels, return_inverse=True)
    words = word_counts(vectors, (*TEXT, Group.SENDER))
    accuracies = []
    for seed in range(5):
        tested, trained = np.split(np.random.default_rng(seed).permutation(len(labels)), [len(labels) // 3])
        kept = words[:, vocabulary(words[trained], commonest_dropped=100)]
        choices = bayes_choices(kept[trained], groups[trained, None] == np.arange(len(names)), kept[tested])
        accuracies.append(100 * np.mean(choices == groups[tested]))
    print(
        f"20 Newsgroups, Naive Bayes: accuracy {np.mean(accuracies):.1f} "
        f"({min(accuracies):.1f} to {max(accuracies):.1f} in five splits); Joachims (1996): 89"
    )


def reuters(corpus: Path) -> None:
    vectors, labels = read_vectors(corpus)
    topics = [tuple(filter(None, label.split(","))) for label in labels]
    names = sorted({name for some in topics for name in some})
    trained, tested = slice(MODAPTE_TRAINING), slice(MODAPTE_TRAINING, None)
    true = np.array([[name in some for name in names] for some in topics])

    words = word_counts(vectors, TEXT).sign()
    words = words[:, vocabulary(words[trained], commonest_dropped=0)]
    early, late = slice(MODAPTE_TRAINING * 2 // 3), slice(MODAPTE_TRAINING * 2 // 3, MODAPTE_TRAINING)
    # The number of words is chosen within the training stories.
    size = max(
        (3, 10, 30, 100, 300),
        key=lambda size: (
            Quality.of(bayes_topics(words[early], true[early], words[late], size), true[late]).f1
        ),
    )
    by_bayes = bayes_topics(words[trained], true[trained], words[tested], size)

    model = TagModel.fit(vectors[trained], topics[trained], FolderSettings())
    by_tags = np.array([np.isin(names, model.suggest(vector)) for vector in vectors[tested]])
    for learner, said, published in ("Naive Bayes", by_bayes, 77.0), ("log-linear", by_tags, 86.4):
        precision, recall, f1 = (100 * figure for figure in Quality.of(said, true[tested]))
        print(
            f"Reuters, {len(names)} topics, {learner}: micro-F1 {f1:.1f} "
            f"(precision {precision:.1f}, recall {recall:.1f}); Zhang and Oles (2001): {published}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--newsgroups", type=Path, metavar="CORPUS")
    parser.add_argument("--reuters", type=Path, metavar="CORPUS")
    args = parser.parse_args()
    if not (args.newsgroups or args.reuters):
        parser.error("give --newsgroups, --reuters or both")
    if args.newsgroups:
        newsgroups(args.newsgroups)
    if args.reuters:
        reuters(args.reuters)


if __name__ == "__main__":
    main()
