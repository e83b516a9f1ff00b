"""What the sender wrote: a body without its quotes, forwarding banners and signatures.

Lines are read lazily, so a caller that wants only the opening pays only for the opening.
"""

import re
from collections.abc import Iterator
from itertools import islice

from mailfilter.summary import boilerplate

_QUOTE_MARK = r"[ \t]{0,8}(?:[A-Z]{2,3}>|\"?[A-Z][a-z]{2,12}> |[>＞]|\|[ >](?!.*\|))"
_NEXT_LINE = re.compile(rf"((?:>.*\n|{_QUOTE_MARK}.*\n)++)|(.*)\n(\s*\n)?")
_QUOTE_MARKS = re.compile(r"^[ \t]{0,8}(?:[>＞] ?)+", re.MULTILINE)
_QUOTE_AHEAD = re.compile(_QUOTE_MARK)

_BANNER = re.compile(
    r"[-_=* ]{2,80}(?:original (?:message|appointment)|forwarded |ursprüngliche n|message d'origine"
    r"|mensaje original|元のメッセージ|オリジナルメッセージ|転送)"
    r"|begin forwarded message|転送されたメッセージ",
    re.IGNORECASE,
)
_FIELD = (
    r"[ \t*]{0,16}(?:From|To|C[Cc]|cc|[Bb]cc|Sent(?: by)?|Date|Subject|Reply-To|Importance"
    r"|Von|An|Gesendet|Betreff|差出人|送信者|宛先|件名|日付|日時|送信日時)[ *]?[:：]"
)
_HEADER_LINE = re.compile(_FIELD)
_SUBJECT_LINE = re.compile(r"^[ \t*]{0,16}(?:Subject|Betreff|件名)[ *]?[:：].*\n", re.MULTILINE)
_HEADER_LINES = re.compile(rf"(?:{_FIELD}.*\n)*")
# Lotus Notes puts no banner and no "From:" above an earlier message, only a name and the time.
_NOTES_HEADER = re.compile(
    r"(?:(?!.*(?: [a-z]+\.|[!?])\s*\n)[ \t]*.{1,40}\n\s{0,8})?"  # a name, and no short sentence
    r"(?!-).{0,100}?\d/\d\d/\d{2,4} \d\d:\d\d.{0,12}\n"
)
_RECIPIENT_LINE = re.compile(r"\n[ \t]{0,16}To:")
_HEADER_BLOCK_CHARS = 3000

_WROTE = r"\b(?:wrote|writes|schrieb|skrev|écrit|escribió|escreveu|scritto)\b"
_ATTRIBUTION = re.compile(
    rf"(?:{_WROTE}.{{0,80}}:|\bwrote(?: in message.*|[ .-]*)|書きました[:：。]?|のメール[:：]|>:)$"
)
_ATTRIBUTION_ENDS = ("...", ":", "：", "wrote", "書きました。")
_ATTRIBUTION_START = re.compile(rf"(?:On|Am|Le|El|Em) (?=.{{0,30}}\d)(?=.*\n.*:\n)(?s:.*){_WROTE}")
_SIGNATURE_MARKS = ("--", "-----BEGIN PGP SIGNATURE-----")
_LIST_RULE = "_" * 20
# Most lines are plain prose, and this one test spares them all the others.
_MAY_BE_MARKER = re.compile(
    r"[-_=*差送転敬]|From|To|Von|Begin f|On |Am |Le |E[lm] "
    r"|(?i:best|kind|warm|many|with|th[ax]|reg|che|sin|yours|rgds|sent)"
)
_LONGEST_MARKER = 200
_MOST_SIGNATURE_LINES = 100


class Section:
    """One author's share of a body. Iterating gives its lines, with "" between paragraphs."""

    def __init__(self, text: str) -> None:
        self._text = text if text.endswith("\n") else text + "\n"
        self._end = self._notes_header()
        self._unread = _NEXT_LINE.finditer(self._text, 0, self._end)

    def __iter__(self) -> Iterator[str]:
        written = wrapped_attribution = False
        for match in self._unread:
            line = (match[2] or "").strip()
            if _MAY_BE_MARKER.match(line) or line.endswith(_ATTRIBUTION_ENDS):
                start, end = match.span()
                if self._opens_earlier_message(line, start):
                    self._end = start
                    return
                if self._opens_signature(line, end, written):
                    return
                if wrapped_attribution or self._is_attribution(line, end, written):
                    line, wrapped_attribution = "", False
                elif _ATTRIBUTION_START.match(self._text, start, start + _LONGEST_MARKER):
                    line, wrapped_attribution = "", True
            yield line
            if line:
                written = written or len(line) > 20
                if match[3]:
                    yield ""

    def earlier_message(self) -> tuple[str, bool]:
        """Once the lines are read: the message that follows them, or "", and whether it is forwarded."""
        for match in islice(self._unread, _MOST_SIGNATURE_LINES):
            if match.start() > self._end:
                break
            if self._opens_earlier_message((match[2] or "").strip(), match.start()):
                self._end = match.start()
        banner, _, rest = self._text[self._end :].partition("\n")
        if _QUOTE_AHEAD.match(rest.lstrip()):
            rest = unquoted(rest)
        subject = _SUBJECT_LINE.search(rest[:_HEADER_BLOCK_CHARS])
        fields = _HEADER_LINES.match(rest, subject.end() if subject else 0)
        return rest[fields.end() :] if fields else rest, "forwarded" in banner.lower() or "転送" in banner

    def _notes_header(self) -> int:
        """Where the first Lotus Notes header starts; past the end if there is none."""
        likely = self._text.find("To:", 0, _HEADER_BLOCK_CHARS) > 0  # much cheaper than the pattern
        if likely and (recipients := _RECIPIENT_LINE.search(self._text, 0, _HEADER_BLOCK_CHARS)):
            start = self._text.rfind("\n", 0, max(recipients.start() - _LONGEST_MARKER, 0)) + 1
            while start <= recipients.start():
                if _NOTES_HEADER.match(self._text, start):
                    return start
                start = self._text.index("\n", start) + 1
        return len(self._text)

    def _opens_earlier_message(self, line: str, start: int) -> bool:
        if _BANNER.match(line):
            return True
        # A lone "Date:" or "件名:" is a line of a notice; a header block names people too.
        return bool(
            _HEADER_LINE.match(line)
            and line.lstrip("*").startswith(("From", "To", "Von", "差出人", "送信者"))
            and _SUBJECT_LINE.search(self._text[start : start + _HEADER_BLOCK_CHARS])
        )

    def _opens_signature(self, line: str, end: int, written: bool) -> bool:
        if line == "--" and self._text.startswith("--\n") and not written:  # a rule, not a signature
            return False
        if line in _SIGNATURE_MARKS or (
            line.startswith(_LIST_RULE) and "mailing list" in self._text[end : end + 100]
        ):
            return True
        return written and boilerplate.is_sign_off(line)

    def _is_attribution(self, line: str, end: int, written: bool) -> bool:
        if len(line) > _LONGEST_MARKER or not line.endswith(_ATTRIBUTION_ENDS):
            return False
        introduces_quote = ("@" in line or not written) and _QUOTE_AHEAD.match(self._text, end)
        return bool((introduces_quote and line[-1] == ":") or _ATTRIBUTION.search(line))


def unquoted(text: str) -> str:
    return _QUOTE_MARKS.sub("", text)
