"""Print a one-line summary of each message, or with --ratio the best sentences of a long one.

A PATH may also be a plain text file.

Example:
  mailfilter summarize --chars 60 ~/Maildir/new
"""

import codecs
import logging
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import get_args

import msgspec

from mailfilter.cli.arguments import add_paths, add_user
from mailfilter.cli.batch import print_each
from mailfilter.cli.startup import engine_for
from mailfilter.config.schema import Config
from mailfilter.config.summary import LONGEST, Weighting
from mailfilter.features.wording import WORD
from mailfilter.message import charsets
from mailfilter.message.body import MAX_TEXT_CHARS
from mailfilter.message.message import Message
from mailfilter.message.parse import parse
from mailfilter.summary.extract import extract
from mailfilter.summary.summarize import Summary, summarize
from mailfilter.text.display import printable

log = logging.getLogger(__name__)

_MAIL_HEADERS = frozenset(["from", "subject", "received", "message-id", "content-type", "mime-version"])


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON object for each message")
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--chars", type=_chars, metavar="N", help="at most N characters (default: 100, or 45 in Japanese)"
    )
    length.add_argument(
        "--ratio", type=_ratio, metavar="R", help="whole sentences, up to this share of the text: 0.2 or 20%%"
    )
    parser.add_argument(
        "--weighting",
        dest="summary.weighting",
        choices=get_args(Weighting),
        help="how keywords are weighed (default: tfidf)",
    )
    add_user(parser)
    add_paths(parser)


def run(args: Namespace, config: Config) -> int:
    engine, owner = engine_for(args.user, config)
    corpus = engine.corpus(owner)

    def line_for(name: str, raw: bytes) -> str:
        message = _read(raw)
        features = engine.extract(message)
        spam = engine.judge(message, features, owner).verdict == "spam"
        if args.ratio is None:
            words = features.tokens(WORD)
            summary = summarize(message, words, corpus, config.summary, chars=args.chars, spam=spam)
        else:
            if "long-text" in message.defects:
                log.warning("%s: only its first %d characters are read", printable(name), MAX_TEXT_CHARS)
            summary = extract(message, corpus, config.summary, args.ratio, spam=spam)
        if args.json:
            return _json_line(name, summary)
        return summary.text if args.paths in ([name], ["-"]) else _labelled(name, summary)

    return print_each(args.paths, line_for)


def _read(raw: bytes) -> Message:
    """What has none of a message's usual headers is a plain text, from its first line on."""
    message = parse(raw)
    if not _MAIL_HEADERS.isdisjoint(message.headers):
        return message
    utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = (
        raw.decode("utf-16", "replace") if utf16 else charsets.decode(raw.removeprefix(codecs.BOM_UTF8), "")
    )
    defects = ("long-text",) if len(text) > MAX_TEXT_CHARS else ()
    return Message(
        message.fingerprint, {}, text="\n".join(text[:MAX_TEXT_CHARS].splitlines()), defects=defects
    )


def _json_line(source: str, summary: Summary) -> str:
    name = source.encode(errors="replace").decode()  # a file's name need not be UTF-8
    return msgspec.json.encode(
        {"source": name, "summary": summary.text, "keywords": summary.keywords}
    ).decode()


def _labelled(source: str, summary: Summary) -> str:
    return "\n".join(f"{printable(source)}: {line}" for line in summary.text.split("\n"))


def _chars(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= LONGEST:
        raise ArgumentTypeError(f"give a whole number from 1 to {LONGEST}; for more text, use --ratio")
    return int(text)


def _ratio(text: str) -> float:
    try:
        ratio = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        ratio = 0
    if not 0 < ratio <= 1:
        raise ArgumentTypeError("give a share above 0 and up to 1, such as 0.2 or 20%")
    return ratio
