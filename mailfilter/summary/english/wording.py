"""Rewording that saves room and keeps the meaning: no preamble, and plain words for wordy ones."""

import re

from mailfilter.summary.english.vocabulary import NOT_KEYWORDS
from mailfilter.summary.pattern_table import PatternTable

_PREAMBLE = re.compile(
    r"(?:(?:also|and|so|well|anyway|ok|okay|(?:once )?again|you know|fyi|btw|by the way|in addition"
    r"|additionally|finally|first|basically|actually"
    r"|as (?:\w+ of )?you (?:may |all |are |are all |may be )?(?:already )?(?:know|aware|recall)"
    r"|as a reminder)(?:,|:| ?-+) "
    r"|sorry (?:for|about) the (?:delay|late \w+), (?:but )?|(?:i am |i'm )?sorry,? but "
    r"|(?:also|and|so|well) (?=(?:i|we|the|please)\b)|fyi(?: |[-.]{2,})"
    r"|(?:(?:i|we)(?: am| are|'m|'re| would|'d)? )?(?:just )?"
    r"(?:(?:want|wanted|wish|like|writing|reaching out|pleased?|happy|glad|excited|delighted|proud|regret) to"
    r"(?: be able to)?"
    r"|this (?:\S+ )?is to|(?:this is )?a (?:\w+ )?not(?:e|ice) to) "
    r"(?:let (?:you (?:all |guys )?|everyone )know"
    r"|(?:inform|notify|remind|advise|alert|tell) (?:you|everyone|all \w+)"
    r"|announce|confirm|report|say|mention)"
    r"(?: that,? | (?=(?:i|we)\b))"
    r"|you (?:have received|are receiving) this \S+ (?:because|to \w+ you that) "
    r"|(?:(?:as )?per|further to|pursuant to|following up on) (?:our|your|my)(?: \w+){1,4}, "
    r"|as (?:\w+ )?(?:discussed|promised|requested|mentioned)(?: \w+){0,2}(?:,|:| ?-+) "
    r"|(?:please )?(?:note|be (?:advised|aware|informed))(?: that|,) |greetings to you, "
    r"|it has been determined that |i forgot to (?:add|mention|say) that,? "
    r"|(?:i )?(?:just )?(?:thought i(?:'d| would)|(?:a )?(?:\w+ )?(?:note|reminder|line|e-?mail) to|to) "
    r"(?:let you (?:all )?know|tell you|remind you)(?: that,?|,) "
    r"|my name is [\w. ]{3,30},? and (?=i\b)"
    r"|(?:attention|attn)\b[^:]{0,40}: "
    r")+",
    re.IGNORECASE,
)
_OPENINGS = {
    r"(?:(?:attached|enclosed)(?: below)?,? (?:please find|you will (?:please )?find|you'll find|is|are)"
    r"|(?:please )?(?:find|see)(?: the)? (?:attached|enclosed)(?! (?:for|and|to|which|in|as)\b)"
    r"|(?:i|we)(?: have|'ve| am|'m) attach(?:ed|ing)) ": "Attached: ",
    r"(?:can|could|would|will) you (?:please|kindly) ": "Please ",
    r"(?:this is )?(?:just )?a (?:\w+ )?reminder(?: that|,|:| -) ": "Reminder: ",
    r"this (?:\S+ )?(?:is to|will) confirm ": "Confirming ",
    r"(?:i|we)(?: am| are|'m|'re) (?:very )?(?:pleased|happy|excited|proud) to announce ": "Announcing ",
    r"i (?:was|am) wondering if you have ": "Do you have ",
    r"(?:(?:i|we) (?:just )?(?:want|wanted|would like) to (?:\w+ly )?)?"
    r"(?:thank you|thanks)(?: again)?(?: (?:so|very) much)? for ": "Thanks for ",
    r"(?:i )?(?:just )?(?:want|wanted|would like) to take (?:a minute|a moment|this opportunity) to "
    r"|i would like to ": "I'd like to ",
    r"thanks to (?=[^,]+, (?:we|our|the)\b)": "Because of ",
}
_OPENING = PatternTable(_OPENINGS, re.IGNORECASE)

_TRAILING_OFF = re.compile(r" ?\.{3,} ?(?=\w)")
# As Lotus Notes and Outlook put it.
_ATTACHED_FILE = re.compile(r"\(See attached file: ([^()]+)\).*|<< ?(?:File: )?([^<>]+?) ?>>.*")

_PLAINER = {
    "in order to": "to",
    "as soon as possible": "ASAP",
    "prior to": "before",
    "approximately": "about",
    "outside of": "outside",
    "all of the": "all",
    "as well as": "and",
    "along with": "with",
    "provided that": "if",
    "take a look": "look",
    "go ahead and": "",
    **{f"{verb} in the process of": verb for verb in ("am", "is", "are")},
    "for the purpose of": "for",
    "in connection with": "regarding",
    **dict.fromkeys(["with regard to", "with regards to", "with respect to"], "regarding"),
    **dict.fromkeys(["in regard to", "in regards to"], "regarding"),
}
_WORDY = re.compile(f" ({'|'.join(_PLAINER)})\\b")


def without_padding(sentence: str) -> str:
    sentence = (sentence.removesuffix(" 1.") if ":" in sentence else sentence).rstrip(" .!?:;,。！？")
    sentence = sentence.removeprefix("-- ")
    if ".." in sentence:
        sentence = _TRAILING_OFF.sub(" - ", sentence).lstrip(" -")
    if sentence.endswith((" a.m", " p.m")):
        sentence += "."
    if files := _ATTACHED_FILE.fullmatch(sentence):
        return f"Attached: {files[1] or files[2]}"
    sentence = _WORDY.sub(_plainer, sentence)
    if preamble := _PREAMBLE.match(sentence):
        sentence = sentence[preamble.end() :]
    if opening := _OPENING.pattern.match(sentence):
        return _OPENING.value_of(opening) + sentence[opening.end() :]
    return sentence


def _plainer(wordy: re.Match[str]) -> str:
    return f" {_PLAINER[wordy[1]]}".rstrip()


def capitalized(text: str, sentence: str) -> str:
    """A name such as iPhone keeps its case, and so does gcc if the sender began the sentence with it."""
    word = text.partition(" ")[0].replace("'", "").rstrip("…,")
    if sentence.startswith(word) and word.encode() not in NOT_KEYWORDS:
        return text
    return text[0].upper() + text[1:] if word.islower() and word.isascii() and word.isalpha() else text
