"""Find a word in the subjects and summaries of recent mail.

Hits come newest first, aligned on the word. Case and character width do not
matter. An alphabetic word also finds longer words that start with it, and
Japanese is found anywhere in the text. With several words, all must occur.

Example:
  mailfilter search budget
  mailfilter search --user sales 予算 会議
"""

import json
import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from datetime import datetime
from itertools import accumulate

from wcwidth import wcswidth, wcwidth

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.store import history_index
from mailfilter.store.database import exists
from mailfilter.store.history import EVERYONE, SCHEMA, History, Scope, open_history
from mailfilter.store.history_search import Hit, search

_TIME_FORMAT = "%Y-%m-%d %H:%M"
_COLUMNS_OFF_TERMINAL = 140


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD")
    parser.add_argument("--user", metavar="NAME", help="only this user's mail (default: everyone's)")
    parser.add_argument("--limit", type=int, default=50, metavar="N", help="at most N hits (default: 50)")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each hit")


def run(args: Namespace, config: Config) -> int:
    if args.limit < 1:
        raise Failure("--limit must be 1 or more", os.EX_USAGE)
    scope = Scope(config.users.named(args.user)) if args.user else EVERYONE
    if not exists(config, SCHEMA):
        print(f"No history in {config.state}: `mailfilter serve` records it.", file=sys.stderr)
        return os.EX_OK
    with open_history(config) as database:
        for segment in history_index.unindexed(database):
            history_index.build(database, segment)
        hits = search(History(database, scope), " ".join(args.words), args.limit + 1)

    shown = hits[: args.limit]
    for line in map(_json_line, shown) if args.json else _aligned(shown):
        print(line)
    if not hits:
        print("No subject or summary matches.", file=sys.stderr)
    elif len(hits) > args.limit:
        print(f"These are the newest {args.limit}; --limit shows more.", file=sys.stderr)
    return os.EX_OK


def _json_line(hit: Hit) -> str:
    entry = hit.entry
    fields = {
        "time": datetime.fromtimestamp(entry.time).astimezone().isoformat(timespec="seconds"),
        "user": entry.owner,
        **{name: getattr(entry, name) for name in ("sender", "subject", "summary", "verdict", "folder")},
        **{name: getattr(hit, name) for name in ("left", "keyword", "right")},
    }
    return json.dumps(fields, ensure_ascii=False)


def _aligned(hits: list[Hit]) -> list[str]:
    """Every keyword starts in the same column, with wide characters counted as two."""
    if not hits:
        return []
    columns = max(shutil.get_terminal_size((_COLUMNS_OFF_TERMINAL, 0)).columns, 60)
    sender_width = min(columns // 5, max(wcswidth(hit.entry.sender) for hit in hits))
    labels = [_label(hit, sender_width) for hit in hits]
    room = columns - wcswidth(labels[0])
    left_width = min(room * 2 // 5, max(wcswidth(hit.left) for hit in hits))
    emphasis = "\x1b[1m{}\x1b[0m" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else "{}"

    lines = []
    for label, hit in zip(labels, hits, strict=True):
        left = _cut(hit.left[::-1], left_width)[::-1]
        right = _cut(hit.right, room - left_width - wcswidth(hit.keyword))
        lines.append(f"{label}{_padding(left, left_width)}{left}{emphasis.format(hit.keyword)}{right}")
    return lines


def _label(hit: Hit, sender_width: int) -> str:
    moment = datetime.fromtimestamp(hit.entry.time).strftime(_TIME_FORMAT)
    sender = _cut(hit.entry.sender, sender_width)
    return f"{moment}  {hit.entry.verdict:6}  {sender}{_padding(sender, sender_width)}  "


def _padding(text: str, width: int) -> str:
    return " " * (width - wcswidth(text))


def _cut(text: str, width: int) -> str:
    """Dots mark the cut: an ellipsis is one column in some terminals, and two in Japanese ones."""
    if wcswidth(text) <= width:
        return text
    return text[: sum(used <= width - 2 for used in accumulate(map(wcwidth, text)))] + ".."
