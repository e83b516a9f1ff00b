"""An assessment as mail headers.

Whatever the mail said, a value is printable ASCII (RFC 2047 where need be), folded with "\\n ".
"""

from binascii import b2a_base64

from mailfilter.assessment import Assessment, log_odds_of
from mailfilter.config.schema import Config
from mailfilter.text.display import printable

_WIDTH = 76  # RFC 2047 section 2, for lines with encoded words
_WORD_OVERHEAD = len("=?utf-8?b??=")


def render(assessment: Assessment, config: Config) -> list[tuple[str, str]]:
    spam = assessment.verdict == "spam"
    scores = f"score={assessment.log_odds:.1f} required={log_odds_of(config.spam.threshold):.1f}"
    texts = (
        ("X-Spam-Flag", "YES" if spam else ""),
        ("X-Spam-Status", f"{'Yes' if spam else 'No'}, {scores}"),
        ("X-Mailfilter-Score", _score(assessment)),
        ("X-Mailfilter-Evidence", ", ".join([f"{name} {odds:+.1f}" for name, odds in assessment.evidence])),
        ("X-Mailfilter-Folder", assessment.folder),
        ("X-Mailfilter-Tags", ", ".join(assessment.tags)),
        ("X-Mailfilter-Summary", assessment.summary),
        ("X-Mailfilter-Keywords", ", ".join(assessment.keywords)),
    )
    return [(name, encode(name, text)) for name, text in texts if text]


def subject_tag(assessment: Assessment, config: Config) -> str | None:
    """What to put in front of this message's subject, if anything."""
    tag = config.spam.subject_tag
    if tag is None or assessment.verdict != "spam":
        return None
    return tag if tag.isascii() else _encoded_word(tag.encode())


def encode(name: str, text: str) -> str:
    """The value of header `name` that a mail reader, or Sieve, decodes to `text`."""
    text = printable(text)
    room = _WIDTH - len(name) - len(": ")
    # Readers would decode "=?", and may squeeze or trim spaces.
    plain = text.isascii() and "=?" not in text and "  " not in f" {text} "
    return (plain and _folded(text, room)) or _encoded(text.encode(), room)


def _score(assessment: Assessment) -> str:
    score = f"{assessment.verdict}; p={assessment.probability:.4f}; bayes={assessment.bayes_probability:.4f}"
    return f"{score}; reason={assessment.reason}" if assessment.reason else score


def _folded(text: str, room: int) -> str | None:
    """None if a word is too long for any line (RFC 5322 section 2.1.1)."""
    if len(text) <= room:
        return text
    lines = []
    while len(text) > room:
        space = text.rfind(" ", 1, room + 1)
        if space < 0 and (space := text.find(" ", room)) < 0:
            break
        lines.append(text[:space])
        text, room = text[space:], _WIDTH
    lines.append(text)
    return "\n".join(lines) if max(map(len, lines)) < 900 else None


def _encoded(data: bytes, room: int) -> str:
    words = []
    while data:
        end = (room - _WORD_OVERHEAD) // 4 * 3
        while end < len(data) and data[end] & 0xC0 == 0x80:  # a word holds whole characters
            end -= 1
        words.append(_encoded_word(data[:end]))
        data, room = data[end:], _WIDTH - 1
    return "\n ".join(words)


def _encoded_word(data: bytes) -> str:
    return f"=?utf-8?b?{b2a_base64(data, newline=False).decode()}?="
