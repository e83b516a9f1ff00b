"""Set phrases that say nothing about a message: greetings, courtesies, footers and disclaimers."""

import re

from mailfilter.summary.japanese import boilerplate as in_japanese

_GREETING = re.compile(
    r"(?i:hi|hello|hey|dear|greetings|howdy|good (?:morning|afternoon|evening|day)|hola|hallo|bonjour|olá"
    r"|estimad[oa/]+|prezad[oa]|cher)\b"
    r"(?:,? (?:(?:Mr|Ms|Mrs|Dr)\. )?(?:[^\s,:;!]{1,60} ){0,3}?[^\s,:;!]{1,60}?)??"
    r"(?: ?[,:;!]+(?: [A-Z]\w+[,.!:](?!\S))?\s*| ?[-–—.]+(?:\s+|$)|\s\s+|$)"
    r"|(?i:hi|hello)(?: all| everyone)? (?=I\b)"
)
_NAME = r"[A-Z][A-Za-z.']{0,20}"
_ADDRESSEE = re.compile(
    rf"(?!(?:Yes|No|Not|Note|Warning|Error|Urgent|Important|Reminder|Today|Tomorrow|\w+day|\w{{5,}}ly"
    r"|In|On|At|By|For|From|If|After|Before|Until)\b)"
    r"(?:(?i:folks|all|team|everyone|guys)[,:] |"
    rf"(?:To (?:all|everyone)|{_NAME}(?:(?: ?[/&] ?|,? and |, | ){_NAME}){{0,2}})"
    r"(?: ?(?:[,:;]|[-–—]+)(?:$|\s\s+)|(?:,| ?[-–—]+) "
    r"(?=(?i:i|we|you|it|my|our|please|can|could|would|do|did|here|there|this|the|attached|thanks?|just|per|if)\b)"
    r"|(?<!ed): (?=(?:I|There|Here|(?i:please|attached|enclosed|can you|could you))\b)))"
)
_SIGN_OFF = re.compile(
    r"(?:(?:best|kind|warm|warmest|many|with|thanks (?:and|&)) )*"
    r"(?:regards|wishes|thanks|thank you|thx|cheers|sincerely(?: yours)?|yours \w+|best|rgds|敬具)"
    r"(?: again| in advance)?[,.!]*$|sent from my .*",
    re.IGNORECASE,
)

_COURTESY = re.compile(
    r"(?:many )?(?:thanks|thank you|thx)(?: (?:so|very) much| a lot| again| all| in advance)*"
    r"(?: for (?:all )?(?:your|the|that|this|these|any) (?:\w+ )?(?:help|time|reply|response|answers?|note"
    r"|update|advice|details|tips?|hints?|input|feedback|suggestions?|attention|assistance"
    r"|cooperation|patience|e?-?mail|message|info\w*)\b.{0,25}|,? [\w.-]+(?: \w+)?)?\W*$"
    r"|(?:best |kind )?(?:regards|cheers|sincerely)\b.{0,25}$"
    r"|(?:fyi|fya|see below|for your information|please advise|please see below|ok|okay)\W*$"
    r"|(?:good \w+ and |i |we )?(?:hope|trust) (?:that )?"
    r"(?:you|this|all|every).{0,40}(?:well|good|great|helps|health)"
    r"[^,;:]{0,60}$"
    r"|(?:i |we )?(?:hope|trust) (?:that )?this (?:\S+ )?(?:finds|meets) you(?!.*\b(?:i|we) (?!wish))"
    r"|(?:happy (?:new year|holidays|\w+day)|merry christmas)\W*$"
    r"|how are (?:you|things)\b.{0,15}$|take care\b.{0,15}$|have a (?:good|great|nice|wonderful) \w+\W*$"
    r"|(?:please |just )?(?:feel free to |do not hesitate to |don't hesitate to )?"
    r"(?:let (?:me|us) know|call|contact|give me a call)\b.{0,50}\b(?:questions?|concerns|anything else)\b"
    r"|(?:please )?let (?:me|us) know(?: what you think| your thoughts)?\W*$"
    r"|(?:if|should) you have any (?:\w+ )?(?:questions|concerns)"
    r"|any (?:\w+ )?(?:help|advice|ideas?|thoughts|suggestions?)\b.{0,30}(?:appreciated|\?)"
    r"|greetings from\b|(?:hi|hello|dear) [\w. ]{1,25}[,!]$"
    r"|[^,;:]{0,30}(?:hop|wonder)\w* [^,;:]{0,35}help(?: me| us)?(?: out)?(?: because.*|\W*)$"
    r"|(?:my )?apologies\W*$"
    r"|my name is [\w. ]{3,30}\W*$|i have a question(?: \w+){0,2}\W*$"
    r"|(?:i am |i'm )?sorry (?:for|about) the (?:delay|late|inconvenience)[^,;:]{0,20}$"
)
_UNREADABLE = (
    r"(?:trouble|problems?|difficulty|cannot|can't|unable to) (?:view|read|see)\w*"
    r" (?:this|the) (?:e-?mail|message)"
)
# Each pattern is compiled and tried only if its hint is there, which is much cheaper to find.
_FOOTERS = {
    "subscri": r"\bto (?:\w+ or )?unsubscribe|unsubscribe (?:here|from this|at any|link)|^\W*unsubscribe"
    r"|you(?: are|'re) (?:currently )?subscribed",
    "browser": r"(?:view|read|open|see)\b.{0,40}\b[io]n (?:a |your |the )?(?:web ?)?browser",
    "as a web": r"(?:view|read|open|see)\b.{0,40}\bas a web ?page",
    "online": r"\bview (?:it |this \w+ )?online",
    "click here": r"preferences.{0,20}click here|^\W*click here\b",
    "mail": _UNREADABLE,
    "message": _UNREADABLE,
    "not display": r"(?:message|e-?mail) (?:is |does )?not display",
    "list": r"^\S+ mailing list(?:$| \S+@)|mailing list submissions|/listinfo/|person managing the list",
    "intended": r"intended (?:recipient|solely|only for)",
    "sent to": r"^this (?:e-?mail|message) (?:was|has been) sent to",
    "mime": r"multi-?part message in mime format",
    "herein": r"information (?:contained )?herein",
    "and any": r"^this (?:e-?mail|message) and any (?:files|attachments)",
    "privileged": r"confidential.{0,40}privileged|privileged.{0,40}confidential",
    "receiv": r"received? this \S+ in error|you(?: are|'re) receiving this|not (?:wish|want) to receive",
    "not reply": r"do not reply (?:directly )?to this",
    "reserved": r"rights reserved",
    "©": r"^\W*©",
    "copyright": r"^\W*copyright\W+(?:c\W+)?\d",
}


def without_greeting(line: str) -> str:
    """The first line of a message, less the words that address the reader."""
    greeting = _GREETING.match(line) or _ADDRESSEE.match(line)
    if not (greeting or line.isascii()):
        return in_japanese.without_addressee(line)
    return line[greeting.end() :] if greeting else line


def is_sign_off(line: str) -> bool:
    return len(line) < 40 and _SIGN_OFF.match(line) is not None


def is_courtesy(sentence: str, japanese: bool) -> bool:
    if japanese:
        return in_japanese.is_courtesy(sentence)
    return _COURTESY.match(sentence.lower()) is not None


def is_footer(sentence: str, japanese: bool) -> bool:
    if japanese:
        return in_japanese.is_footer(sentence)
    lowered = sentence.lower()
    for hint in _FOOTERS:  # noqa: SIM110 (a plain loop is twice as fast as any())
        if hint in lowered and re.search(_FOOTERS[hint], lowered):
            return True
    return False
