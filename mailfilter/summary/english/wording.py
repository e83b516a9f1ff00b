"""Rewording that saves room and keeps the meaning: no preamble, and a headline's grammar."""

import re

from mailfilter.summary.english.words import Word, is_english

_PREAMBLE = re.compile(
    r"(?:(?:also|and|so|well|anyway|ok|okay|(?:once )?again|you know|fyi|btw|by the way|in addition"
    r"|additionally|finally|first|basically|actually"
    r"|as you (?:may |all |are |are all |may be )?(?:know|aware)"
    r"|as a reminder)(?:,|:| ?-+) "
    r"|sorry (?:for|about) the (?:delay|late \w+), (?:but )?"
    r"|(?:also|and|so|well) (?=(?:i|we|the|please)\b)|fyi "
    r"|(?:(?:i|we)(?: am| are|'m|'re| would|'d)? )?(?:just )?"
    r"(?:(?:want|wanted|wish|like|writing|pleased|happy|excited|delighted|proud|regret) to"
    r"|this (?:\S+ )?is to) "
    r"(?:let (?:you (?:all )?|everyone )know|(?:inform|notify|remind|advise|alert|tell) you|announce|confirm)"
    r"(?: that,? | (?=(?:i|we)\b))"
    r"|you (?:have received|are receiving) this \S+ (?:because|to \w+ you that) "
    r"|(?:(?:as )?per|further to|pursuant to|following up on) (?:our|your|my)(?: \w+){1,4}, "
    r"|as (?:\w+ )?(?:discussed|promised|requested|mentioned)(?: \w+){0,2}(?:,|:| ?-+) "
    r"|(?:please )?(?:note|be (?:advised|aware|informed)) that |just to let you know(?: that|,) "
    r")+",
    re.IGNORECASE,
)
_OPENINGS = {
    r"(?:(?:attached|enclosed)(?: below)?,? (?:please find|you will find|you'll find|is|are)"
    r"|(?:please )?(?:find|see)(?: the)? (?:attached|enclosed)(?! (?:for|and|to|which|in|as)\b)"
    r"|(?:i|we)(?: have|'ve| am|'m) attach(?:ed|ing)) ": "Attached: ",
    r"(?:can|could|would|will) you (?:please|kindly) ": "Please ",
    r"i would like to ": "I'd like to ",
    r"(?:this is )?(?:just )?a (?:\w+ )?reminder(?: that|,) ": "Reminder: ",
    r"this (?:\S+ )?(?:is to|will) confirm ": "Confirming ",
    r"(?:i|we)(?: am| are|'m|'re) (?:very )?(?:pleased|happy|excited|proud) to announce ": "Announcing ",
    r"i (?:was|am) wondering if you have ": "Do you have ",
    r"(?:thank you|thanks)(?: (?:so|very) much)? for ": "Thanks for ",
}
_OPENING = re.compile("|".join(f"({pattern})" for pattern in _OPENINGS), re.IGNORECASE)
_REPLACEMENTS = list(_OPENINGS.values())

_PLAINER = {
    "in order to": "to",
    "as soon as possible": "ASAP",
    "prior to": "before",
    "approximately": "about",
    "outside of": "outside",
    "all of the": "all",
    "take a look": "look",
    "go ahead and": "",
    **{f"{verb} in the process of": verb for verb in ("am", "is", "are")},
    "for the purpose of": "for",
    "in connection with": "regarding",
    **dict.fromkeys(["with regard to", "with respect to", "in regard to", "in regards to"], "regarding"),
}
_WORDY = re.compile(f" ({'|'.join(_PLAINER)})(?= )")

# What a headline leaves to the reader: where, over class letters, and which words.
_IMPLIED = {
    r"^(?:sx|z)(?=r?g)": "i we i'm we're am are",  # "I am sending"
    r"^(?:sx|z)(?=r?e)": "i we i've we've have",  # "we have sent"
    r"^s(?=r?[xe])": "i",
    r"^(?:yx|z)(?=d)": "here is are here's",
    r"(?<![mn])d(?=[kN#egjv])": "the a an our",
    r"(?<=[kN])x(?=r?[gj]|p)": "is are",  # "the hall is ready", "the game is at 8"
    r"(?<=k)xe?(?=ep)": "is are was were has have been",  # no further: "was asked to" is not "asked to"
    r"(?<=k)[hw]x(?=[eg])": "that which is are was were",
    r"(?<=[ve])h(?=[szyd])": "that",
    r"(?<![^,;c])v(?=[vk])": "please",
    r"(?<=[sxz])r(?!n)": "also just very really actually basically currently simply definitely certainly",
}
_IMPLIED_PLACES = re.compile("|".join(f"({pattern})" for pattern in _IMPLIED))
_IMPLIED_WORDS = [{f" {word}" for word in words.split()} for words in _IMPLIED.values()]
_SHORT_FORMS = {" and": " &", " regarding": " re"}
# "A few" and "few" are opposites, and "twice a day" or "a third" needs its article.
_NEEDS_THE_WORD_BEFORE = re.compile(
    r" (?:few|little|lot|bit|while|couple|number|day|week|month|year|hour|minute|second|third|half|quarter"
    r"|dozen|hundred|thousand|[mb]illion|time|one|other|same|way|rest|good|great|got|gotten|am|do|did)$"
)
_EARLIER_CLAUSE = re.compile("[xzvshwbi]")


def without_preamble(sentence: str) -> str:
    sentence = _WORDY.sub(lambda words: f" {_PLAINER[words[1]]}".rstrip(), sentence)
    if preamble := _PREAMBLE.match(sentence):
        sentence = sentence[preamble.end() :]
    if (opening := _OPENING.match(sentence)) and opening.lastindex:
        return _REPLACEMENTS[opening.lastindex - 1] + sentence[opening.end() :]
    return sentence


def as_headline(words: list[Word]) -> list[str]:
    """The text of each word; "" for those that a headline leaves to the reader."""
    texts = [word.text for word in words]
    letters = "".join([word.letter for word in words])
    if not is_english(words, letters):
        return texts  # "a" is another word in Spanish
    for match in _IMPLIED_PLACES.finditer(letters):
        start, end = match.span()
        found = map(str.lower, texts[start:end]) if start == 0 else texts[start:end]
        implied = _IMPLIED_WORDS[(match.lastindex or 0) - 1].issuperset(found)
        if implied and letters[start] == "x":  # only the first clause can do without its verb
            implied = not _EARLIER_CLAUSE.search(letters, 0, start)
        if implied and not _NEEDS_THE_WORD_BEFORE.match(texts[end]):
            texts[start:end] = [""] * (end - start)
    return [
        "" if letter == "(" else _SHORT_FORMS.get(text, text)
        for text, letter in zip(texts, letters, strict=True)
    ]
