"""Set phrases that say nothing about a message: greetings, courtesies, footers and disclaimers."""

import re

_GREETING = re.compile(
    r"(?i:hi|hello|hey|dear|greetings|howdy|good (?:morning|afternoon|evening|day)|hola|hallo|bonjour|olá"
    r"|estimad[oa/]+|prezad[oa]|cher)\b"
    r"(?:,? (?:(?:Mr|Ms|Mrs|Dr)\. )?(?:[^\s,:;!]{1,60} ){0,3}?[^\s,:;!]{1,60}?)??"
    r"(?: ?[,:;!]+(?: [A-Z]\w+[,.!:](?!\S))?\s*| ?[-–—.]+(?:\s+|$)|\s\s+|$)"
)
_NAME = r"[A-Z][A-Za-z.']{0,20}"
_ADDRESSEE = re.compile(
    rf"(?!(?:Yes|No|Not|Note|Warning|Error|Urgent|Important|Reminder|Today|Tomorrow|\w+day|\w{{5,}}ly"
    r"|In|On|At|By|For|From|If|After|Before|Until)\b)"
    rf"(?:To (?:all|everyone)|{_NAME}(?:(?: ?[/&] ?|,? and |, | ){_NAME}){{0,2}})"
    r"(?: ?(?:[,:;]|[-–—]+)(?:$|\s\s+)|: (?=(?i:please|attached|can you|could you)\b)|(?:,| ?[-–—]+) "
    r"(?=(?i:i|we|you|it|my|our|please|can|could|would|do|did|here|there|this|the|attached|thanks?|just|per|if)\b))"
)
_JAPANESE_ADDRESSEE = re.compile(
    r"[^。、]{0,60}(?:(?<![仕模同多])様|さま|さん|殿|各位|御中|先生)へ?[、,:：]?$"
)

_SIGN_OFF = re.compile(
    r"(?:(?:best|kind|warm|warmest|many|with|thanks (?:and|&)) )*"
    r"(?:regards|wishes|thanks|thank you|thx|cheers|sincerely(?: yours)?|yours \w+|best|rgds|敬具)"
    r"(?: again| in advance)?[,.!]*$|sent from my .*",
    re.IGNORECASE,
)

_COURTESY = re.compile(
    r"(?:many )?(?:thanks|thank you|thx)(?: (?:so|very) much| a lot| again| all| in advance)*"
    r"(?: for (?:all )?(?:your|the|that|any) (?:\w+ )?(?:help|time|reply|response|answers?|note"
    r"|update|advice|attention|assistance"
    r"|cooperation|patience|e?-?mail|message|info\w*)\b.{0,25}|,? [\w.-]+(?: \w+)?)?\W*$"
    r"|(?:best |kind )?(?:regards|cheers|sincerely)\b.{0,25}$"
    r"|(?:fyi|fya|see below|for your information|please advise|please see below|ok|okay)\W*$"
    r"|(?:good \w+ and |i |we )?(?:hope|trust) (?:that )?"
    r"(?:you|this|all|every).{0,40}(?:well|good|great|helps|health)"
    r"[^,;:]{0,40}$"
    r"|(?:happy (?:new year|holidays|\w+day)|merry christmas)\W*$"
    r"|how are (?:you|things)\b.{0,15}$|have a (?:good|great|nice|wonderful) \w+\W*$"
    r"|(?:please |just )?(?:feel free to |do not hesitate to |don't hesitate to )?"
    r"(?:let (?:me|us) know|call|contact|give me a call)\b.{0,50}\b(?:questions?|concerns|anything else)\b"
    r"|(?:please )?let (?:me|us) know(?: what you think| your thoughts)?\W*$"
    r"|(?:if|should) you have any (?:\w+ )?(?:questions|concerns)"
    r"|any (?:\w+ )?(?:help|advice|ideas?|thoughts|suggestions?)\b.{0,30}(?:appreciated|\?)"
    r"|my name is [\w. ]{3,30}\W*$|i have a question(?: \w+){0,2}\W*$"
    r"|(?:i am |i'm )?sorry (?:for|about) the (?:delay|late|inconvenience)[^,;:]{0,20}$"
)
_JAPANESE_COURTESY = re.compile(
    r"(?:お世話(?:に|さま|様)|お疲れ(?:様|さま)|ご苦労|ご無沙汰)[ぁ-ん、誠有難御座]*\W*$|ご清[栄祥]|ご健勝"
    r"|^(?:拝啓|前略|以上)(?:です)?\W*$"
    r"|^(?:こんにち[はわ]|こんばんは|おはよう|はじめまして)[ぁ-ん]*\W*$|と申します\W*$"
    r"|(?:[あ有][りリ][がが難]と?う|感謝申し上げ|御礼申し上げ)(?:ござい|御座い)?ま(?:す|した)\W*$"
    r"|^.{0,12}(?:よろしく|宜しく)お願い|ご(?:迷惑|不便|心配).{0,30}(?:申し訳|お詫び|ご理解)"
    r"(?:(?!が、).)*$"
    r"|^何(?:卒|とぞ).{0,15}ご(?:理解|了承)|^ご不明な点|失礼(?:いた|致)?します\W*$"
)
_SELF_INTRODUCTION = re.compile(r"(?:こちらは)?(?:[^\sぁ-ん]{1,20}の){0,2}[^\sぁ-ん\d]{1,16}です[。.]?$")

_UNREADABLE = (
    r"(?:trouble|problems?|difficulty|cannot|can't|unable to) (?:view|read|see)\w*"
    r" (?:this|the) (?:e-?mail|message)"
)
# Each pattern is tried only if its hint is there, which is much cheaper to find.
_FOOTER_PATTERNS = {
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
    "privileged": r"confidential.{0,40}privileged|privileged.{0,40}confidential",
    "receiv": r"received? this \S+ in error|you(?: are|'re) receiving this|not (?:wish|want) to receive",
    "not reply": r"do not reply (?:directly )?to this",
    "reserved": r"rights reserved",
    "©": r"^\W*©",
    "copyright": r"^\W*copyright\W+(?:c\W+)?\d",
}
_FOOTERS = {hint: re.compile(pattern) for hint, pattern in _FOOTER_PATTERNS.items()}
_JAPANESE_FOOTER = re.compile(
    r"配信(?:の)?(?:停止|解除)(?:は|を(?:ご)?希望)|(?:送信|配信)専用|正しく表示されない|ブラウザで(?:表示|見る|ご覧)"
    r"|無断(?:転載|複製)|(?:本|この)メールは.{0,80}(?:お送り|配信|送信)(?:して|され|いた|させ)"
    r"|希望されていない方|メールに(?:お)?心当たり|はこちら(?:から)?\W*$"
)


def without_greeting(line: str) -> str:
    """The first line of a message, less the words that address the reader."""
    greeting = _GREETING.match(line) or _ADDRESSEE.match(line)
    if not (greeting or line.isascii()):
        greeting = _JAPANESE_ADDRESSEE.match(line)
    return line[greeting.end() :] if greeting else line


def is_sign_off(line: str) -> bool:
    return len(line) < 40 and _SIGN_OFF.match(line) is not None


def is_courtesy(sentence: str, japanese: bool) -> bool:
    if japanese:
        return len(sentence) < 80 and _JAPANESE_COURTESY.search(sentence) is not None
    return _COURTESY.match(sentence.lower()) is not None


def is_self_introduction(sentence: str) -> bool:
    """ "営業部の山田です。", with which Japanese mail opens."""
    return _SELF_INTRODUCTION.match(sentence) is not None


def is_footer(sentence: str, japanese: bool) -> bool:
    if japanese:
        return _JAPANESE_FOOTER.search(sentence) is not None
    lowered = sentence.lower()
    return any(_FOOTERS[hint].search(lowered) for hint in filter(lowered.__contains__, _FOOTERS))
