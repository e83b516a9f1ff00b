"""Rewording that saves room and keeps the meaning: no preamble, and a headline's grammar."""

import re

from mailfilter.summary.english.words import Words
from mailfilter.summary.pattern_table import PatternTable

_PREAMBLE = re.compile(
    r"(?:(?:also|and|so|well|anyway|ok|okay|(?:once )?again|you know|fyi|btw|by the way|in addition"
    r"|additionally|finally|first|basically|actually"
    r"|as (?:\w+ of )?you (?:may |all |are |are all |may be )?(?:know|aware|recall)"
    r"|as a reminder)(?:,|:| ?-+) "
    r"|sorry (?:for|about) the (?:delay|late \w+), (?:but )?|(?:i am |i'm )?sorry,? but "
    r"|(?:also|and|so|well) (?=(?:i|we|the|please)\b)|fyi(?: |[-.]{2,})"
    r"|(?:(?:i|we)(?: am| are|'m|'re| would|'d)? )?(?:just )?"
    r"(?:(?:want|wanted|wish|like|writing|pleased?|happy|glad|excited|delighted|proud|regret) to"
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
    r"|it has been determined that "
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

# What a headline leaves to the reader: where, over class letters, and which words.
_IMPLIED = {
    r"d(?<![mnr,]d)(?=[kN#A])": "the a an our",
    r"^(?:sx|z)(?=r?g)": "i we i'm we're am are",  # "I am sending"
    r"^(?:sx|z)(?=r?e)": "i we i've we've have",  # "we have sent"
    r"^s(?=r?[le])": "i",
    r"^(?:yx|z)(?=d.{4})": "here is are here's",
    r"x(?<=[kN]x)(?=r?[gj])": "is are",  # "the hall is ready"
    r"x(?<=kx)x?(?=ep)": "is are was were has have been",  # no further: "was asked to" is not "asked to"
    r"[hw](?<=k.)x(?=[eg])": "that which is are was were",
    r"h(?<=[ve]h)(?=[szyd])": "that",
    r"P(?<![^,;c]P)(?=v)": "please",
    r"r(?<=[sxzl]r)(?!n)": "also just very really actually basically currently simply definitely certainly",
}
_IMPLIED_WORDS = PatternTable(
    {place: {f" {word}" for word in words.split()} for place, words in _IMPLIED.items()}
)
_SHORT_FORMS = {" and": " &", " regarding": " re"}
# "A few" and "few" are opposites, and "twice a day" or "a third" needs its article.
_NEEDS_THE_WORD_BEFORE = re.compile(
    r" (?:few|little|lot|bit|while|couple|number|day|week|month|year|hour|minute|second|third|half|quarter"
    r"|dozen|hundred|thousand|[mb]illion|time|one|other|same|way|rest|good|great|got|gotten|am|do|did)$"
)
_EARLIER_CLAUSE = re.compile("[xl!Pzvshwbi;]")
_ASIDE = re.compile(
    r"\((?<![fpdtvx]\()(?!\*)|,\((?=,)"
    # "Kim, our cook, will"
    r"|,(?<=[Nk],)(?:w[^,;n!i]{1,16}|[dkAp][^,;n!ixlv]{1,12}|(?<=^NN,)N[Ncfp]{1,12}),(?=[xlev])"
)


def without_padding(sentence: str) -> str:
    sentence = (sentence.removesuffix(" 1.") if ":" in sentence else sentence).rstrip(" .!?:;,。！？")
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


def capitalized(text: str) -> str:
    """A name such as iPhone or fft() keeps its case."""
    word = text.partition(" ")[0].replace("'", "")
    return text[0].upper() + text[1:] if word.islower() and word.isascii() and word.isalpha() else text


def as_headline(words: Words) -> list[str]:
    """The text of each word; "" for those that a headline leaves to the reader."""
    texts, letters, _ = words
    short = list(map(_SHORT_FORMS.get, texts, texts))
    for match in _IMPLIED_WORDS.pattern.finditer(letters):
        start, end = match.span()
        found = map(str.lower, texts[start:end]) if start == 0 else texts[start:end]
        implied = _IMPLIED_WORDS.value_of(match).issuperset(found)
        if implied and letters[start] == "x":  # only the first clause can do without its verb
            implied = not _EARLIER_CLAUSE.search(letters, 0, start)
        if implied and end < len(texts) and not _NEEDS_THE_WORD_BEFORE.match(texts[end]):
            short[start:end] = [""] * (end - start)
    for aside in _ASIDE.finditer(letters):
        short[aside.start() : aside.end()] = [""] * len(aside[0])
    return short
