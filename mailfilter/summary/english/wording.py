"""Rewording that saves room and keeps the meaning: no preamble, and a headline's grammar."""

import re

from mailfilter.summary.english.words import Word

_PREAMBLE = re.compile(
    r"(?:(?:also|and|so|well|anyway|ok|okay|again|fyi|btw|by the way|in addition|additionally|finally"
    r"|first|basically|actually|as you (?:may |all |are |are all |may be )?(?:know|aware)"
    r"|as (?:we )?discussed|as a reminder)(?:,|:| ?-+) "
    r"|sorry (?:for|about) the (?:delay|late \w+), (?:but )?"
    r"|(?:also|and|so) (?=(?:i|we|the|please)\b)|fyi "
    r"|(?:(?:i|we)(?: am| are|'m|'re| would|'d)? )?(?:just )?"
    r"(?:(?:want|wanted|wish|like|writing|pleased|happy|excited|delighted|proud|regret) to"
    r"|this (?:\S+ )?is to) "
    r"(?:let you (?:all )?know|(?:inform|notify|remind|advise|tell) you|announce|confirm)"
    r"(?: that,? | (?=(?:i|we)\b))"
    r"|you (?:have received|are receiving) this \S+ because |(?:per|further to) (?:our|your|my) \w+, "
    r"|(?:please )?(?:note|be (?:advised|aware|informed)) that |just to let you know(?: that|,) "
    r")+",
    re.IGNORECASE,
)
_OPENINGS = {
    r"(?:(?:attached|enclosed)(?: below)?,? (?:please find|you will find|you'll find|is|are)"
    r"|please find attached|(?:i|we)(?: have|'ve| am|'m) attach(?:ed|ing)) ": "Attached: ",
    r"(?:can|could|would|will) you (?:please|kindly) ": "Please ",
    r"(?:this is )?(?:just )?a (?:\w+ )?reminder(?: that|,) ": "Reminder: ",
    r"this (?:\S+ )?(?:is to|will) confirm ": "Confirming ",
    r"(?:i|we)(?: am| are|'m|'re) (?:very )?(?:pleased|happy|excited|proud) to announce ": "Announcing ",
    r"i (?:was|am) wondering if you have ": "Do you have ",
    r"(?:thank you|thanks)(?: (?:so|very) much)? for ": "Thanks for ",
}
_OPENING = re.compile("|".join(f"({pattern})" for pattern in _OPENINGS), re.IGNORECASE)
_REPLACEMENTS = list(_OPENINGS.values())

# Over class letters: the writer ("I am sending", "we have sent"), articles, passive auxiliaries, "that".
_IMPLIED = re.compile(
    r"^(?P<doing>sx|z)(?=r?g)|^(?P<done>sx?|z)(?=r?e)|(?P<article>d)(?=[kN#egj])"
    r"|(?<=k)(?P<passive>xe?)(?=ep)|(?<=[ve])(?P<that>h)(?=[szy])"
)
_IMPLIED_WORDS = {
    "doing": {" i", " we", " i'm", " we're", " am", " are"},
    "done": {" i", " we", " i've", " we've", " have"},
    "article": {" the", " a", " an", " our"},
    "passive": {" is", " are", " was", " were", " has", " have", " been"},
    "that": {" that"},
}
# "A few" and "few" are opposites, and "twice a day" or "a third" needs its article.
_NEEDS_THE_WORD_BEFORE = re.compile(
    r" (?:few|little|lot|bit|while|couple|number|day|week|month|year|hour|minute|second|third|half|quarter"
    r"|dozen|hundred|thousand|[mb]illion|time|one|other|same|way|rest|good|great|got|gotten)$"
)
_SMALL_WORD = re.compile("[xztpf]")


def without_preamble(sentence: str) -> str:
    if preamble := _PREAMBLE.match(sentence):
        sentence = sentence[preamble.end() :]
    if (opening := _OPENING.match(sentence)) and opening.lastindex:
        return _REPLACEMENTS[opening.lastindex - 1] + sentence[opening.end() :]
    return sentence


def as_headline(words: list[Word]) -> list[str]:
    """The text of each word; "" for those that a headline leaves to the reader."""
    texts = [word.text for word in words]
    letters = "".join([word.letter for word in words])
    if " the" not in texts and not _SMALL_WORD.search(letters):
        return texts  # perhaps not English, and "a" is another word in Spanish
    for match in _IMPLIED.finditer(letters):
        start, end = match.span()
        found = map(str.lower, texts[start:end]) if start == 0 else texts[start:end]
        implied = _IMPLIED_WORDS[match.lastgroup or ""].issuperset(found)
        if implied and not _NEEDS_THE_WORD_BEFORE.match(texts[end]):
            texts[start:end] = [""] * (end - start)
    return texts
