"""Show why a message gets its score, its folder and its summary. The contributions add up to the score.

Example:
  mailfilter explain --features 30 message.eml
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

import numpy as np

from mailfilter.assessment import Assessment
from mailfilter.cli.arguments import add_paths, add_user
from mailfilter.cli.batch import print_each
from mailfilter.cli.startup import engine_for
from mailfilter.config.schema import Config
from mailfilter.engine.judge import Judgement
from mailfilter.features.groups import Group
from mailfilter.features.hashing import Features
from mailfilter.features.wording import WORD
from mailfilter.message.parse import parse
from mailfilter.summary.explain import explain_summary
from mailfilter.text.display import printable

_NAME_CHARS = 70


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--features", type=int, default=15, metavar="N", help="how many features to name")
    add_user(parser)
    add_paths(parser)


def run(args: Namespace, config: Config) -> int:
    engine, owner = engine_for(args.user, config)

    def explanation(name: str, raw: bytes) -> str:
        message = parse(raw)
        features = engine.extract(message)
        judgement = engine.judge(message, features, owner)
        assessment = engine.route(message, features, judgement, owner)
        is_spam = assessment.verdict == "spam"
        words, corpus = features.tokens(WORD), engine.corpus(owner)
        sections = {
            name: [f"From:    {message.header('from')}", f"Subject: {message.subject}"],
            "Verdict": _verdict(assessment),
            "Evidence (log-odds; + is toward spam)": _evidence(judgement, features, max(args.features, 0)),
            f"Folder: {assessment.folder}": _folders(assessment),
            "Summary": explain_summary(message, words, corpus, config.summary, spam=is_spam),
        }
        return "\n".join(
            printable(line).rstrip()
            for title, lines in sections.items()
            for line in (title, *(f"  {line}" for line in lines), "")
        )

    return print_each(args.paths, explanation)


def _verdict(assessment: Assessment) -> Iterator[str]:
    fused, bayes = assessment.probability, assessment.bayes_probability
    yield f"{assessment.verdict}: p={fused:.4f}, by Bayes alone {bayes:.4f}"
    if assessment.reason:
        yield assessment.reason


def _evidence(judgement: Judgement, features: Features, count: int) -> Iterator[str]:
    score = judgement.score
    rest = score.contributions.copy()
    rows: list[tuple[str, float]] = list(judgement.rules)
    for index in np.argsort(-np.abs(rest), kind="stable")[:count].tolist():
        rows.append((features.name(index)[:_NAME_CHARS], rest[index]))
        rest[index] = 0
    for group in Group:
        members = rest[features.vector.groups == group]
        rows.append((f"{np.count_nonzero(members)} other {group.name.lower()} features", members.sum()))
    rows += [("little ham was learned in this script", score.script_discount), ("baseline", score.baseline)]
    for name, value in rows:
        if value:
            yield f"{value:+9.3f}  {_bar(value)}  {name}"
    yield f"{judgement.log_odds:+9.3f}  {'':12}  total"


def _folders(assessment: Assessment) -> Iterator[str]:
    for name, probability in assessment.folders:
        yield f"{probability:9.1%}  {name}"
    if not assessment.folders:
        yield "No folders have been learned."
    if assessment.tags:
        yield f"Tags: {', '.join(assessment.tags)}"


def _bar(log_odds: float) -> str:
    return (("+" if log_odds > 0 else "-") * min(round(abs(log_odds) * 8), 12)).ljust(12)
