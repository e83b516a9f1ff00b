"""Print each message's verdict, spam probability and folder. The exit status is 0 whatever the verdict.

Example:
  mailfilter score --json ~/Maildir/new
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

import msgspec

from mailfilter.assessment import Assessment
from mailfilter.cli.arguments import add_paths, add_user
from mailfilter.cli.batch import print_all
from mailfilter.cli.startup import engine_for
from mailfilter.config.schema import Config
from mailfilter.engine.engine import Mail
from mailfilter.text.display import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON object for each message")
    add_user(parser)
    add_paths(parser)


def run(args: Namespace, config: Config) -> int:
    engine, owner = engine_for(args.user, config)
    line = _json_line if args.json else _plain_line

    def lines_for(names: list[str], raws: list[bytes]) -> Iterable[str]:
        return map(line, names, engine.assess_all([Mail(raw, owner) for raw in raws], describe=False))

    return print_all(args.paths, lines_for)


def _json_line(source: str, assessment: Assessment) -> str:
    report = {
        "source": source.encode(errors="replace").decode(),  # a file's name need not be UTF-8
        "verdict": assessment.verdict,
        "probability": assessment.probability,
        "log_odds": assessment.log_odds,
        "reason": assessment.reason,
        "folder": assessment.folder,
        "folders": [{"name": name, "probability": chance} for name, chance in assessment.folders],
        "tags": assessment.tags,
    }
    return msgspec.json.encode(report).decode()


def _plain_line(source: str, assessment: Assessment) -> str:
    reason = f"  ({assessment.reason})" if assessment.reason else ""
    return printable(
        f"{assessment.verdict:6}  {assessment.probability:.4f}  {assessment.folder:12}  {source}{reason}"
    )
