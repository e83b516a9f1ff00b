"""Routing accuracy on corpora whose labels are folders, replayed in the order of their index.

    python -m benchmarks.routing [--block N] CORPUS...

A corpus is a folder whose `index` has a `folder<TAB>path` line for each message.
"""

import argparse
from pathlib import Path

from benchmarks.corpus import read_vectors
from mailfilter.config.folders import FolderSettings
from mailfilter.evaluation.folders import evaluate_folders


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--block", type=int, default=100, help="messages routed before they are filed")
    parser.add_argument("--penalty", choices=["l2", "l1"], default="l2")
    args = parser.parse_args()
    for corpus in args.corpora:
        report = evaluate_folders(*read_vectors(corpus), FolderSettings(penalty=args.penalty), args.block)
        if report is None:
            parser.error(f"{corpus} needs two folders, and more than one block of mail")
        print(
            f"{corpus.name}: accuracy {report.accuracy:.1%}, "
            f"precision {report.precision:.1%}, coverage {report.coverage:.1%}"
        )


if __name__ == "__main__":
    main()
