"""Lines to sentences: hard wraps are joined, and abbreviations, numbers and quotations stay whole."""

import re
import unicodedata
from bisect import insort
from collections.abc import Iterable, Iterator
from itertools import count, pairwise

from msgspec import Struct

from mailfilter.text.display import printable

KANA = re.compile("[ぁ-んァ-ヶ]")
LONGEST = 1000  # characters; anything longer without a full stop is not prose

_BULLET = re.compile(r"(?:[-*+o?]\s+|[•·・●○■□◆◇▼▽▶►★☆※①-⑳]\s*|\(?(?:\d{1,2}|[a-z])(?:[.)]\s+|[）．](?!\d)))")
_DECORATION = re.compile(
    r"[-=_*~#+━─＝＊<&\[]"  # one class first, which the regex engine can skip to
    r"(?:(?<![<&\[])[-=_*~#+━─＝＊]{2,}|(?<==)(?: =){3,}|(?<=\*)\*"
    r"|(?<=<)/?[a-z]{1,6}>|(?<=&)nbsp;|(?<=\[)(?:image|cid)[^]]{0,80}\])"
)
_LIST_TAG, _REPLY, _FORWARD = r"\[[^]]*\] ?", "(?:re|aw|sv) ?[:：]", "(?:fwd?|転送|wg|tr) ?[:：]"
_SUBJECT_TAGS = re.compile(f"(?:{_LIST_TAG}|(?:{_REPLY}|{_FORWARD}) ?)*", re.IGNORECASE)
_REPLY_SUBJECT = re.compile(f"(?:{_LIST_TAG})?{_REPLY}", re.IGNORECASE)
_FORWARD_SUBJECT = re.compile(rf"(?:{_LIST_TAG})?\[?{_FORWARD}", re.IGNORECASE)
_UNSEEN_MARKS = re.compile("[\u034f\ufe00-\ufe0e]")  # printable, by Unicode's classes
_LETTER = re.compile(r"[^\W\d_]")
_ENGLISH_WORD = re.compile(" [a-z]+(?= )")
_PARTICLE = re.compile("(?![おごこそ])[ぁ-ん]")
_CLEAR_END = re.compile(r"[.!?](?:(?<=[a-z]{4}\.)(?<!prox\.)(?: {1,2}(?=[A-Z][a-z ])|$)|(?<!\.)$)")
_BATCH = 40
_STOPS = (".", "!", "?", "。", "！", "？", ":", "：")
_OPEN_WORDS = "the a an my our your of to into at from with for by and or what"
_OPEN_ENDINGS = (*",、，はがをにでとのもてしり", *(f" {word}" for word in _OPEN_WORDS.split()))
_HEADLINE = re.compile(r"(?:(?:[a-z]?[A-Z\d$][^\s,.:]*|[a-z]{2,3}) )+[A-Z][a-z]+")
_LINKS = ("http", "www.")
_WRAPPED_COLUMNS = range(50, 100)

# A word that is capitalized only to open a sentence shows where a heading or a name lost its line break.
_OPENER = r"(?:Th(?:e|is|ere|ey)|We|Please|Our|Your?|If|As|Due|Since|Attached|Here|It|However,?) [a-z]"
_ENGLISH_END = re.compile(
    r"[.!?。！？](?:(?<=[。！？])|[.!?\"')”]{0,4} (?=[^a-z]|(?<=[a-z]{3}[.?!] ))"
    r"|(?<=[a-z]{3}[.?])(?=[A-Z][a-z]+ ))"  # the space was forgotten
)
_LOST_BREAK = re.compile(rf" (?=[A-Y])(?<![,:;-] )(?<!Thank )(?={_OPENER})")
_ABBREVIATION = re.compile(
    r"(?:(?:[A-Z]\.)*[A-Z]|Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|Corp|Co"
    r"|Ltd|Dept|No(?=\. \S*\d)|Mt|vs|re|[Aa]pprox|[Ee]xt|e\.?g|i\.?e|cf"
    r"|[ap]\.m(?=\. (?:\W|\d|[A-Z]{2,3}\b|\w+day|\w+ [Tt]ime))|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec"
    r"|Mon|Tues?|Wed|Thu|Thurs|Fri|Sat|Sun|Rev|Sen|Rep|Gov|Gen|Ave)\.(?= )"
)
# A quotation or an aside, to be skipped; or, in the group, a stop. "Yahoo!" ends no sentence.
_JAPANESE_END = re.compile(
    r"[「『（(。！？!?．.](?:(?<=「)[^「」]{0,150}」|(?<=『)[^『』]{0,150}』"
    r"|(?<=[（(])(?:[^（(）)]|[（(][^（(）)]{0,50}[）)]){0,150}+[）)]"
    r"|((?<=。)|(?<=[！？])[！？]*+(?!と)|(?<=[^a-z][!?])(?![!-~と])|(?<=[ぁ-ん][．.])(?![!-~])))"
)


class Sentence(Struct, frozen=True):
    text: str
    number: int
    paragraph: int
    opens_paragraph: bool
    listed: bool  # the first sentence of a list item
    japanese: bool

    @property
    def has_stop(self) -> bool:
        return self.text.endswith((".", "?", "!", "。", "？", "！", "．", '."', ".”"))


def split_sentences(lines: Iterable[str]) -> Iterator[Sentence]:
    """Takes stripped lines, with "" between paragraphs."""
    previous, numbers = -1, count()
    for paragraph, text in _unwrapped(lines):
        if bullet := _BULLET.match(text):
            text = text[bullet.end() :]
        text = one_line(_DECORATION.sub(" ", text))
        japanese = is_japanese(text)
        listed = bullet is not None
        for sentence in _split_japanese(text) if japanese else _split_english(text):
            if _LETTER.search(sentence):
                opens = paragraph > previous
                yield Sentence(sentence.strip(), next(numbers), paragraph, opens, listed, japanese)
                previous, listed = paragraph, False


def one_line(text: str) -> str:
    """Printable, with single spaces, and without the invisible characters that pad a preview line."""
    text = text if text.isascii() else _UNSEEN_MARKS.sub("", text)
    if "  " not in text and text.isprintable():
        return text
    text = " ".join(text.split())
    if not text.isprintable():
        visible = "".join([character for character in text if unicodedata.category(character) != "Cf"])
        text = printable(" ".join(visible.split()))
    return text


def bare_subject(subject: str) -> str:
    """As one line, without "Re:" and a list's tag."""
    return one_line(_SUBJECT_TAGS.sub("", subject[:LONGEST], count=1)).strip()


def is_reply(subject: str) -> bool:
    return _REPLY_SUBJECT.match(subject) is not None


def is_forward(subject: str) -> bool:
    return _FORWARD_SUBJECT.match(subject) is not None


def is_japanese(text: str) -> bool:
    """English with a name in kana is not: a Japanese sentence also ends in Japanese."""
    if text.isascii() or KANA.search(text) is None:
        return False
    ends_in_japanese = not text.rstrip(" .!?")[-1].isascii()
    return ends_in_japanese or len(KANA.findall(text)) >= 2 * len(_ENGLISH_WORD.findall(text))


def _unwrapped(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines as they were before wrapping, each with the number of its paragraph.

    They also end where a sentence clearly does, so that a reader who stops there pays for no more.
    """
    paragraph, text, last, gap = 0, "", "", False
    for line in lines:
        if not line:
            gap = bool(last)
            continue
        if text and len(text) < LONGEST and _continues(last, line, gap):
            text += line if _is_wide(last[-1]) or _is_wide(line[0]) else f" {line}"
        else:
            if text:
                yield paragraph, text
            paragraph += gap
            text = line
        last, gap = line, False
        while stop := _CLEAR_END.search(text, _BATCH if len(text) > _BATCH else len(text) - 1):
            yield paragraph, text[: stop.start() + 1]
            text = text[stop.end() :]
    if text:
        yield paragraph, text


def _continues(above: str, line: str, gap: bool) -> bool:
    if above.endswith(_OPEN_ENDINGS):
        return not _BULLET.match(line) and (not gap or len(above) > 20 or above[-1] == "、")
    if _runs_on(above, line):
        return not (_BULLET.match(line) or line.startswith(_LINKS)) and (not gap or len(above) > 20)
    if gap or line.startswith(_LINKS) or _BULLET.match(line):
        return False
    if not _LETTER.search(line) or _DECORATION.match(above) or _DECORATION.match(line):
        return False
    if _is_wide(above[-1]):
        if above.rfind("「") > above.rfind("」") or above.rfind("(") > above.rfind(")"):
            return True
        return not above.endswith(_STOPS) and (
            (2 * len(above) in _WRAPPED_COLUMNS and KANA.search(line) is not None)
            or _PARTICLE.match(line) is not None
        )
    if line[0] == "(" and above[-1].isalnum():
        return " " in above
    is_wrapped = len(above) in _WRAPPED_COLUMNS and " " in above and ": " not in line[:16]
    return is_wrapped and not _HEADLINE.fullmatch(above)


def _runs_on(above: str, line: str) -> bool:
    if line[0].isdigit():
        return (above[-1].islower() or line.isdigit()) and len(above) in _WRAPPED_COLUMNS
    if not (line[0].islower() and above[-1].isalnum()):
        return False
    if line.isalpha() and len(above) < _WRAPPED_COLUMNS.start:  # a name, under a short note
        return False
    are_two_fields = ": " in line[:16] and ": " in above[:16]
    return (" " in above or above.islower() or above.isdigit()) and not are_two_fields


def _is_wide(character: str) -> bool:
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"


def _split_english(text: str) -> list[str]:
    ends = [end.end() for end in _ENGLISH_END.finditer(text) if not _ends_abbreviation(text, end.start())]
    for gap in _LOST_BREAK.finditer(text, 3):
        if not text[text.rfind(" ", 0, gap.start()) + 1].islower():
            insort(ends, gap.end())
    return [text[start:end] for start, end in pairwise([0, *ends, len(text)])] if ends else [text]


def _ends_abbreviation(text: str, stop: int) -> bool:
    if text[stop - 3 : stop] == ": 1":  # a list begins
        return True
    word = max(text.rfind(" ", max(stop - 8, 0), stop), text.rfind("(", max(stop - 8, 0), stop)) + 1
    abbreviation = _ABBREVIATION.match(text, word) if stop - word < 8 else None
    return abbreviation is not None and abbreviation.end() == stop + 1


def _split_japanese(text: str) -> Iterator[str]:
    start = 0
    for end in _JAPANESE_END.finditer(text):
        if end[1] is not None:
            yield text[start : end.end()]
            start = end.end()
    yield text[start:]
