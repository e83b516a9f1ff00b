"""Times every interface through the real command and real sockets, and prints a Markdown table.

MAIL is any PATH that `mailfilter score` takes, or a folder with an `index` of label<TAB>path lines.
It is only read. Without it, mail is made up from examples/. Everything happens in a scratch folder
and on loopback. Each row checks that the work was done; if one fails, the exit status is 1.
Needs Linux and the project's `test` extra.

Example:
  python -m benchmarks.speed ~/Maildir --only relay learn
"""

import argparse
import compileall
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import mailfilter
from benchmarks.speed import commands, doors, mail, table
from benchmarks.speed.site import Site
from benchmarks.speed.table import NotDone, Row
from mailfilter.text.display import printable

GROUPS: dict[str, Callable[[Site], Iterator[Row]]] = {
    "relay": doors.relay,
    "maildir": doors.maildir,
    "lmtp": doors.lmtp,
    "milter": doors.milter,
    "spamd": doors.spamd,
    "filter": doors.pipe,
    "japanese": doors.japanese,
    "html": doors.html,
    "huge": doors.huge,
    "learning": doors.during_learning,
    "score": commands.score,
    "learn": commands.learn,
    "mbox": commands.learn_mboxes,
    "imap": commands.learn_imap,
    "evaluate": commands.evaluate,
}
KEY_GROUPS = ["relay", "score", "learn"]
MIN_MESSAGES = 100  # with fewer, a model may not give verdicts yet


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("mail", nargs="*", metavar="MAIL")
    parser.add_argument(
        "--only", nargs="+", choices=GROUPS, default=list(GROUPS), metavar="ROWS", help=", ".join(GROUPS)
    )
    parser.add_argument(
        "--messages", type=int, default=2000, metavar="N", help="how many to learn and send (default: 2000)"
    )
    parser.add_argument(
        "--large",
        action="store_true",
        help="repeat the key rows at 10 times N, and with 50 times N lessons in 100 folders; takes minutes",
    )
    args = parser.parse_args()
    if args.messages < MIN_MESSAGES:
        parser.error(f"--messages must be at least {MIN_MESSAGES}")
    return args


def print_rows(site: Site, groups: list[str]) -> bool:
    """False if some work was not done."""
    print(table.line(f"**{site.lessons:,} lessons in {site.folders} folders**"), flush=True)
    done = True
    for group in groups:
        try:
            for row in GROUPS[group](site):
                print(table.line(*row.cells()), flush=True)
        except (NotDone, OSError, AssertionError) as error:  # the tests' servers and clients assert
            print(table.line(f"{group}: FAILED: {printable(str(error))[-300:]}"), flush=True)
            done = False
    return done


def main() -> int:
    args = parse_arguments()
    sources = mail.find(args.mail)
    compileall.compile_dir(mailfilter.__path__[0], quiet=2)  # as installing does, so that no row pays for it
    count = args.messages
    plans = [(count, 10, count, args.only)]
    if args.large:
        key = [group for group in args.only if group in KEY_GROUPS]
        evaluate = [group for group in args.only if group == "evaluate"]
        plans += [(10 * count, 10, 10 * count, key + evaluate), (50 * count, 100, count, key)]

    print(table.HEADING)
    done = True
    for lessons, folders, unseen, groups in plans:
        if groups:
            with tempfile.TemporaryDirectory(prefix="mailfilter-") as scratch:
                stream = mail.repeated(sources) if sources else mail.made_up()
                done &= print_rows(Site(Path(scratch), stream, lessons, folders, unseen), groups)
    origin = f"{len(sources):,} given messages, repeated as needed" if sources else "made up from examples/"
    print(f"\n{table.LEGEND}\n")
    print(f"Mail: {origin}. {len(os.sched_getaffinity(0))} cores, Python {platform.python_version()}.")
    return 0 if done else 1


if __name__ == "__main__":
    sys.exit(main())
