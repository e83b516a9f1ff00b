"""A message's words and phrases, and the tricks played with them."""

import re
from collections.abc import Sequence

from mailfilter.features.groups import Group
from mailfilter.features.hashing import Field, Passage
from mailfilter.message.message import Message
from mailfilter.text import scripts
from mailfilter.text.words import normalize, spaced_words

WORD = Field("word", Group.WORD, pairs=Group.PAIR)
PHRASE = Field("phrase", Group.PHRASE)
SUBJECT = Field("subject", Group.SUBJECT, pairs=Group.SUBJECT)
SUBJECT_PHRASE = Field("subject-phrase", Group.SUBJECT)
MARKUP = Field("html", Group.MARKUP, pairs=Group.MARKUP)
LISTED_PHRASE = Field("phrase", Group.TRAIT)
SCRIPT = Field("script", Group.SCRIPT)

MAX_TEXT_CHARS = 6000
_END_CHARS = 1000
_MAX_PHRASE_CHARS = 3000

_MARKUP_SPACED = bytes.maketrans(b"<>\"';", b" " * 5)
_SPLIT_WORD = re.compile("[\u200b-\u200d\u2060\ufeff](?<=\\w.)\\w")
# Cyrillic and Greek letters that pass for Latin ones.
_IMITATORS = "аеорсухіјѕАВЕКМНОРСТХІοαινρΑΒΕΗΙΚΜΝΟΡΤΧ"
_AS_LATIN = str.maketrans(_IMITATORS, "aeopcyxijsABEKMHOPCTXIoaivpABEHIKMNOPTX")
_LOOK_ALIKE = re.compile(f"[{_IMITATORS}](?:[a-zA-Z]|(?<=[a-zA-Z].))")


def wording_passages(message: Message, phrases: Sequence[str], traits: list[str]) -> list[Passage]:
    """`phrases` are the administrator's own, already normalized."""
    written = f"{message.subject[:200]}\0{_both_ends(message.text)}"
    script = scripts.main_script(written)
    subject, _, text = _undisguised(written, script, traits).partition("\0")
    if message.hidden_text:
        traits.append("much-hidden-text" if len(message.hidden_text) > 300 else "hidden-text")
    traits.append(f"length-{len(text).bit_length()}")
    return [
        (SCRIPT, _twice(script)),
        (LISTED_PHRASE, _listed(message, phrases)),
        (SUBJECT, spaced_words(subject)),
        (SUBJECT_PHRASE, subject.encode()),
        (MARKUP, message.markup.encode().translate(_MARKUP_SPACED)),
        (PHRASE, text[:_MAX_PHRASE_CHARS].encode()),
        (WORD, spaced_words(text)),
    ]


def _both_ends(text: str) -> str:
    """With its end, since a pitch may come after any amount of padding."""
    if len(text) <= MAX_TEXT_CHARS:
        return text
    return f"{text[: MAX_TEXT_CHARS - _END_CHARS]} {text[-_END_CHARS:]}"


def _undisguised(text: str, script: str, traits: list[str]) -> str:
    if text.isascii():
        return text
    if _SPLIT_WORD.search(text):
        traits.append("zero-width-characters")
    if script == scripts.LATIN and _LOOK_ALIKE.search(text):
        traits.append("look-alike-characters")
        text = text.translate(_AS_LATIN)
    return normalize(text)


def _listed(message: Message, phrases: Sequence[str]) -> bytes:
    if not phrases:
        return b""
    text = " ".join(normalize(f"{message.subject} {message.text}").split())
    # A no-break space keeps a phrase one token.
    return " ".join([phrase.replace(" ", "\xa0") for phrase in phrases if phrase in text]).encode()


def _twice(script: str) -> bytes:
    """Two features, so that a hash collision on one cannot pass for lessons in this script."""
    return f"{script} {script}-text".encode()
