"""Rewording that saves room and keeps the meaning: no preamble, and a headline's grammar."""

import re

from mailfilter.summary.english.words import Word

_PREAMBLE = re.compile(
    r"(?:(?:also|and|so|well|anyway|ok|okay|again|fyi|btw|by the way|in addition|additionally|finally"
    r"|first|basically|actually|as you (?:may |all |are |are all |may be )?(?:know|aware)|as (?:we )?discussed|as a reminder)(?:,|:| ?-+) "
    r"|(?:also|and|so) (?=(?:i|we|the|please)\b)|fyi "
    r"|(?:(?:i|we)(?: am| are|'m|'re| would|'d)? )?(?:just )?"
    r"(?:(?:want|wanted|wish|like|writing|pleased|happy|excited|delighted|proud|regret) to"
    r"|this (?:\S+ )?is to) (?:let you (?:all )?know|(?:inform|notify|remind|advise|tell) you|announce|confirm)"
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

# Over class letters: the writer ("I have sent"), an article, the auxiliaries of a passive, "that".
_IMPLIED = re.compile(
    r"^(?P<writer>sx?(?=r?[eg])|z(?=r?[eg])|s(?=xv))|(?P<article>d)(?=[kN#egj])"
    r"|(?<=[kN])(?P<passive>xe?)(?=e[pt])|(?<=[vek])(?P<that>h)(?=[szy])"
)
_SMALL_WORD = re.compile("[xztpf]")
_IMPLIED_WORDS = {
    "writer": {" i", " we", " i'm", " we're", " i've", " we've", " am", " are", " have"},
    "article": {" the", " a", " an", " our"},
    "passive": {" is", " are", " was", " were", " has", " have", " been"},
    "that": {" that"},
}
# "A few" and "few" are opposites, and "twice a day" or "a third" needs its article.
_NEED_THE_WORD_BEFORE = frozenset(
    f" {word}"
    for word in "few little lot bit while couple number day week month year hour minute second third half"
    " quarter dozen hundred thousand million billion one other same way rest good great got gotten".split()
)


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
        if (
            _IMPLIED_WORDS[match.lastgroup or ""].issuperset(found)
            and texts[end] not in _NEED_THE_WORD_BEFORE
        ):
            # "Bob was asked to go" must not become "Bob asked to go".
            if match.lastgroup != "passive" or (letters[start - 1] == "k" and letters[end + 1] == "p"):
                texts[start:end] = [""] * (end - start)
    return texts
