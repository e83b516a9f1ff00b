"""Endless mail, given or made up. Every message is a new lesson, and the same on every run."""

import base64
import itertools
import random
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from email.utils import formatdate
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import read_index
from mailfilter.errors import Failure
from mailfilter.mailboxes.paths import Source, find_messages
from mailfilter.mailboxes.sources import File, read_message
from mailfilter.message.message import Message
from mailfilter.message.parse import parse
from mailfilter.message.stamp import stamp
from mailfilter.text.scripts import main_script
from tests.support.mail import EXAMPLES, letter

HUGE_BYTES = 25_000_000
_SYLLABLES = dict(enumerate(["n", "ba", "de", "fi", "go", "ku", "la", "me", "ri", "so"], start=ord("0")))
_HTML_BLOCK = """\
<table width="600" cellpadding="0" style="border-collapse:collapse;background:#f4f4f4"><tr>
<td style="padding:12px 24px"><img src="https://img.example.com/{0}.png" width="120" alt=""></td>
<td style="font:14px/20px Arial,sans-serif;color:#333"><p>{1}</p>
<a href="https://click.example.com/t/{0}?utm_source=mail" style="color:#06c">Read more</a></td></tr></table>
"""


class Mail(NamedTuple):
    raw: bytes  # with LF line ends
    spam: bool


def find(paths: Sequence[str]) -> list[tuple[Source, bool]]:
    """Each message, and whether it counts as spam. If no index names any spam, every fifth does."""
    found: list[tuple[Source, bool]] = []
    for path in paths:
        if Path(path, "index").is_file():
            found += [(File(str(file)), label == "spam") for label, file in read_index(Path(path))]
        else:
            found += [(source, False) for source in find_messages([path])]
    found = [(source, spam) for source, spam in found if _is_readable(source)]
    if paths and len(found) < 2:
        sys.exit("MAIL must hold at least two messages")
    if any(spam for _, spam in found):
        return found
    return [(source, number % 5 == 0) for number, (source, _) in enumerate(found)]


def repeated(sources: Sequence[tuple[Source, bool]]) -> Iterator[Mail]:
    """As if never filtered. A repeat has new words in its subject, so that the vocabulary keeps growing."""
    chance = random.Random(0)
    for number, (source, spam) in enumerate(itertools.cycle(sources)):
        raw = b"\n".join([*source.read().splitlines(), b""])
        raw = stamp(re.sub(rb"\AFrom .*\n", b"", raw), [("Message-ID", f"<{number}@example.org>")])
        if number >= len(sources):
            raw = re.sub(rb"(?im)^subject:", f"Subject: {_rare_words(chance, 10)}".encode(), raw, count=1)
        yield Mail(raw, spam)


def made_up() -> Iterator[Mail]:
    """English of about 2 KB, in which some words are new."""
    chance = random.Random(0)
    for number in itertools.count():
        folder = "Junk" if number % 4 == 0 else chance.choice(["Inbox", "Receipts", "Work"])
        yield Mail(
            _letter(chance, number, folder, "\n\n".join(_paragraphs(chance, folder, 10))), folder == "Junk"
        )


def japanese() -> Iterator[bytes]:
    chance = random.Random(0)
    texts = [each.text for folder in ("Inbox", "Receipts", "Work") for each in _examples(folder, True)]
    for number in itertools.count():
        text = "\n\n".join(chance.sample(texts, len(texts)) * 2)
        yield _letter(chance, number, "Work", text, in_japanese=True)


def html() -> Iterator[bytes]:
    """Newsletters of about 50 KB."""
    chance = random.Random(0)
    for number in itertools.count():
        blocks = itertools.starmap(_HTML_BLOCK.format, enumerate(_paragraphs(chance, "Receipts", 100)))
        page = f"<html><body>\n{''.join(blocks)}</body></html>"
        yield _letter(chance, number, "Receipts", page, content_type="text/html; charset=utf-8")


def huge_attachment() -> bytes:
    data = base64.encodebytes(random.Random(0).randbytes(HUGE_BYTES * 57 // 78)).decode()
    attachment = f"Content-Type: application/pdf\nContent-Transfer-Encoding: base64\n\n{data}"
    text = f"--part\n\nThe report is attached.\n--part\n{attachment}--part--"
    return letter(text, content_type="multipart/mixed; boundary=part")


def huge_text() -> bytes:
    text = "\n\n".join(_paragraphs(random.Random(0), "Work", 5000))
    return letter((text * (HUGE_BYTES // len(text) + 1))[:HUGE_BYTES])


def _is_readable(source: Source) -> bool:
    try:
        return bool(read_message(source))
    except (OSError, Failure) as error:
        print(f"left out {source.name!r}: {error}", file=sys.stderr)
        return False


@cache
def _examples(folder: str, in_japanese: bool = False) -> list[Message]:
    messages = [parse(source.read()) for source in find_messages([str(EXAMPLES / "mailbox" / folder)])]
    return [message for message in messages if (main_script(message.text) == "Japanese") == in_japanese]


def _letter(
    chance: random.Random, number: int, folder: str, text: str, in_japanese: bool = False, **headers: str
) -> bytes:
    subject = chance.choice(_examples(folder, in_japanese)).subject
    sender = f"desk{chance.randrange(300)}@{folder.lower()}.example"
    date = formatdate(1_750_000_000 + 300 * number)
    headers["received"] = f"from out.example.net ([192.0.2.{number % 250}]) by mx.example.org; {date}"
    return letter(text, subject, sender, date=date, message_id=f"<{number}@example.org>", **headers)


def _paragraphs(chance: random.Random, folder: str, count: int) -> list[str]:
    examples = chance.choices(_examples(folder), k=count)
    return [f"{_wrapped(each.text)}\nSee {_rare_words(chance, 8)}." for each in examples]


_wrapped = cache(textwrap.fill)


def _rare_words(chance: random.Random, count: int) -> str:
    """With a long tail, as in real text: a few come often, and most hardly ever."""
    ranks = (int(1_000_000 ** chance.random()) for _ in range(count))
    return " ".join(f"{rank}0".translate(_SYLLABLES) for rank in ranks)
