"""Spam accuracy beside bogofilter's, both driven through their commands with default settings.

    python -m benchmarks.spam CORPUS [replay] [young] [lopsided] [padding] [calibration] [growth]

CORPUS is a folder with an `index` of `spam<TAB>path` and `ham<TAB>path` lines, in delivery order.
Without bogofilter on the PATH, only mailfilter is measured.
"""

import argparse
import html
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from email import message_from_bytes
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.corpus import read_index
from mailfilter.assessment import probability
from mailfilter.message.parse import parse

Mail = Sequence[tuple[bool, Path]]  # whether it is spam, and its file


class Outcome(NamedTuple):
    is_spam: bool
    score: float
    verdict: str


class Mailfilter:
    def __init__(self, state: Path) -> None:
        self._command = [sys.executable, "-m", "mailfilter", "--state", state]

    def learn(self, is_spam: bool, files: list[Path]) -> None:
        label = "--spam" if is_spam else "--ham"
        subprocess.run([*self._command, "learn", label, *files], check=True, capture_output=True)

    def score(self, files: list[Path]) -> Iterator[tuple[float, str]]:
        for line in subprocess.check_output([*self._command, "score", "--json", *files]).splitlines():
            report = json.loads(line)
            yield report["log_odds"], report["verdict"]


class Bogofilter:
    def __init__(self, state: Path) -> None:
        self._command = ["bogofilter", "--no-config-file", "--bogofilter-dir", state]

    def learn(self, is_spam: bool, files: list[Path]) -> None:
        subprocess.run([*self._command, "-s" if is_spam else "-n", "-B", *files], check=True)

    def score(self, files: list[Path]) -> Iterator[tuple[float, str]]:
        output = subprocess.run([*self._command, "-TT", "-B", *files], capture_output=True, text=True).stdout
        spamicities = dict(line.rsplit(maxsplit=1) for line in output.splitlines())
        for file in files:
            spamicity = float(spamicities[str(file)])
            yield spamicity, "spam" if spamicity >= 0.99 else "unsure" if spamicity > 0.45 else "ham"


Filter = type[Mailfilter | Bogofilter]
FILTERS: list[Filter] = [Mailfilter, Bogofilter] if shutil.which("bogofilter") else [Mailfilter]


def rounds(kind: Filter, steps: Sequence[tuple[Mail, Mail]]) -> list[Outcome]:
    """In each step one filter learns the first mail, and is then tested on the second."""
    outcomes = []
    with tempfile.TemporaryDirectory() as state:
        subject = kind(Path(state))
        for lessons, tests in steps:
            for label in False, True:
                if files := [file for is_spam, file in lessons if is_spam == label]:
                    subject.learn(label, files)
            results = subject.score([file for _, file in tests])
            outcomes += [Outcome(label, *result) for (label, _), result in zip(tests, results, strict=True)]
    return outcomes


def in_blocks(mail: Mail, size: int) -> list[tuple[Mail, Mail]]:
    return [
        (mail[start - size : start], mail[start : start + size]) for start in range(size, len(mail), size)
    ]


def report(title: str, steps: Sequence[tuple[Mail, Mail]]) -> None:
    for kind in FILTERS:
        outcomes = rounds(kind, steps)
        ham, spam = ([each for each in outcomes if each.is_spam == label] for label in (False, True))
        ham_scores, spam_scores = np.sort([each.score for each in ham]), [each.score for each in spam]
        below = sum(ham_scores.searchsorted(spam_scores, side).mean() for side in ("left", "right")) / 2
        missed = np.mean(np.array(spam_scores) <= ham_scores[-1 - len(ham) // 1000])
        print(
            f"| {title} | {kind.__name__.lower()} | {100 * (1 - below / len(ham)):.3f} | {100 * missed:.1f} "
            f"| {sum(each.verdict == 'spam' for each in ham)} of {len(ham):,} "
            f"| {sum(each.verdict != 'spam' for each in spam):,} of {len(spam):,} |",
            flush=True,
        )


def replay(mail: Mail) -> None:
    """(1-AUC) %, spam missed at 0.1% ham lost in %, and ham lost and spam missed by default."""
    report("blocks of 500", in_blocks(mail, 500))


def young(mail: Mail) -> None:
    """The same, with few lessons."""
    for lessons in 50, 200:
        report(f"after {lessons} lessons", [(mail[:lessons], mail[lessons:2000])])
    report("first 2,000, blocks of 50", in_blocks(mail[:2000], 50))


def lopsided(mail: Mail) -> None:
    """The same, with twenty times more of one class."""
    cut = len(mail) * 6 // 10
    ham, spam = ([each for each in mail[:cut] if each[0] == label] for label in (False, True))
    report("1,000 ham, 50 spam", [(ham[-1000:] + spam[-50:], mail[cut : cut + 2000])])
    report("50 ham, 1,000 spam", [(ham[-50:] + spam[-1000:], mail[cut : cut + 2000])])


def calibration(mail: Mail) -> None:
    """How much of the mail with a given probability is really spam."""
    outcomes = rounds(Mailfilter, in_blocks(mail, 500))
    for low, high in (0, 0.01), (0.01, 0.2), (0.2, 0.8), (0.8, 0.99), (0.99, 1):
        labels = [each.is_spam for each in outcomes if low < probability(each.score) <= high]
        print(f"| p from {low} to {high} | {sum(labels):,} of {len(labels):,} are spam |")


def growth(mail: Mail) -> None:
    """As replay, on the last 3,000 messages, after a tenth and after all of the mail before them."""
    lessons, tests = mail[:-3000], mail[-3000:]
    for count in len(lessons) // 10, len(lessons):
        report(f"{count:,} lessons", [(lessons[-count:], tests)])


def padding(mail: Mail) -> None:
    """Spam, unsure and ham, of unseen spam that is padded with 500 words of the site's own ham."""
    lessons, chance = mail[:3000], random.Random(0)
    innocent = " ".join(parse(file.read_bytes()).text for is_spam, file in lessons if not is_spam).split()
    layouts = {
        "no padding": "<p>{pitch}</p>",
        "hidden padding": '<p style="display:none">{padding}</p><p>{pitch}</p>',
        "padding after the pitch": "<p>{pitch}</p><p>{padding}</p>",
        "padding before the pitch": "<p>{padding}</p><p>{pitch}</p>",
    }
    spam = [file.read_bytes() for is_spam, file in mail[3000:] if is_spam][:500]
    with tempfile.TemporaryDirectory() as scratch:
        for title, layout in layouts.items():
            tests = [(True, Path(scratch, f"{number}.eml")) for number in range(len(spam))]
            for raw, (_, file) in zip(spam, tests, strict=True):
                start = chance.randrange(len(innocent) - 500)
                file.write_bytes(_rewritten(raw, layout, " ".join(innocent[start : start + 500])))
            for kind in FILTERS:
                verdicts = [outcome.verdict for outcome in rounds(kind, [(lessons, tests)])]
                shares = " | ".join(f"{verdicts.count(v) / len(spam):.0%}" for v in ("spam", "unsure", "ham"))
                print(f"| {title} | {kind.__name__.lower()} | {shares} |", flush=True)


def _rewritten(raw: bytes, layout: str, padding: str) -> bytes:
    """The same headers, text and links, as one HTML part."""
    read = parse(raw)
    links = "".join(f'<a href="{link.url}"></a>' for link in read.links)
    page = layout.format(pitch=html.escape(read.text) + links, padding=html.escape(padding))
    fields = message_from_bytes(raw).raw_items()
    head = "".join(f"{name}: {value}\n" for name, value in fields if not name.lower().startswith("content-"))
    return f"{head}Content-Type: text/html; charset=utf-8\n\n{page}\n".encode(errors="surrogateescape")


def main() -> None:
    experiments = {each.__name__: each for each in (replay, young, lopsided, padding, calibration, growth)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("experiments", nargs="*", default=list(experiments))
    args = parser.parse_args()
    mail = [(label == "spam", file) for label, file in read_index(args.corpus)]
    for name in args.experiments:
        print(f"\n{name}: {experiments[name].__doc__}")
        experiments[name](mail)


if __name__ == "__main__":
    main()
