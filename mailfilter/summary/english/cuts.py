"""The places where an English clause can end early, and still be a sentence and true.

What a phrase modifies is a guess, so all that follows a cut goes with it. Patterns are over the class
letters of `vocabulary`.
"""

import re
from collections.abc import Iterator

from mailfilter.summary.english.clauses import Clause
from mailfilter.summary.english.words import Words

# A loose phrase comments on what stands before it. The others narrow it.
_PHRASE = re.compile(
    r"""(?=[^kNdA#xlv])(?:                                           # only to save time
      (?<=[kNV#TLmyRAegvo(])(?P<loose>
          ,[bwap] | ,(?=R?g|d|[ej][pt]|t[vk])                        # ", which", ", a friend of"
        | ,?u | ,?Bh | ,?[Bc](?=h?[szy]|[dD][AkNV]+[xl])             # "but", "so that", "and we"
        | (?<!,.)(?<!,..),c(?=[rR]?[vxl!e])                          # ", and will", but not in a list
        | (?<!;.)(?<!;..)(?<!;...);(?!\#))                           # a colon, but not after a label
    | (?<=[kNV#TLmy(])(?:
          b | p(?=[^,;]) | t(?=[dDNmvkyrRqA#]) | a(?=[edsz]|Lf)      # "because", "in", "to", "as"
        | c(?=[rR]?[vxl!tpw]|[rR]?[eg][dDmyptw]|d(?![AkN]*f)         # "and send", "and the"
             |(?P<nouns>[Ake]{1,3}(?:$|[,;p]))))
    | (?<=[kN#])(?:
          [hw](?=[xl!verRV]) | (?<=k)[hw](?=[^t]*[xlzve]) | h?(?=[sz])  # "the file that came"
        | R?[ej](?=[pta]) | g(?=[dDmwNp]))                           # "the file sent to"
    | (?<=k)T(?=[,p]) | (?<=[eR])(?<![kA]e)(?:b|p(?=d?[#T])))        # "a call Monday at", "sent on Monday"
    """,
    re.VERBOSE,
)
_NEGATION = re.compile("[n!]")
_CONTRADICTION = re.compile("[^;u]*u[^;u]{0,8}[n!]")  # "but not"
_CONDITION = re.compile("i(?![R,;#T]|$)")
_INNER_CLAUSE = re.compile("[hbw]|[kN]s")
_LIMIT_AHEAD = re.compile("[^,;hwbcu]*n")  # "on Monday only"
_QUANTIFIED = re.compile("q[^xlv,ptw]*$")  # "all files", before "in the folder"
_WAITS = re.compile(".[,t]k|,c.|pd#|,dk")  # perhaps a verb before its object; "for our 4th"; ", a plan"
_OPENS_CLAUSE = re.compile("[cuB]p[^p]*$|cd?A?[LT]R$")  # "and for the rest", "and a week ago"
_PLURAL = re.compile(r"\w\w[^sui]s$")
_LAST_VERB = re.compile(".*[veg]")

# Nouns that say nothing without the phrase that follows.
_INCOMPLETE = re.compile(
    r" (?:way|time|opportunity|chance|efforts?|ability|possibility|fact|idea|need|right|access|interest|one"
    r"|ones|thing|things|lot|bit|part|number|kind|sort|reason|attempt|decision|impact|effect|look|place"
    r"|moment|process|point|advantage|difference|link|relation|response|people|those|step|role"
    r"|relationship|order|position|note|responsibility|aim|individuals|persons?)$"
)
# Words that call for a later phrase: "put it in the folder", "from May to June", "ask Kim to call".
_CALLS_FOR_INFINITIVE = (
    r" (?i:ask|allow|enabl|encourag|invit|tell|told|expect|requir|urg|caus|forc|get|got|t[ao]+k|remind|help"
    r"|(?:want|like|need)\w* (?!to )|too|enough|for \w+$)"
)
_CALLED_FOR = {
    f" {opener}": f" (?i:{callers})"
    for openers, callers in {
        "in on into at": "put|keep|kept|spen[dt]|place|base|focus|interest|turn",
        "with": "provid|replac|compar|combin|help",
        "from": "prevent|keep|stop|remov|separat",
        "for": "thank|ask|(?:foundation|cent(?:er|re)|institute|society|council|association|agency)$",
        "through thru": "from",
        "to": r"from |mov|chang|convert|add(?!r)|bring|set|(?:in|de)creas|reduc|apply|compar|limit",
        "and &": "between|both",
        "as": "as |such|same|refer|designat|us[ei]|see|regard|serv|nam|known",
        "that what which how": "tell|told|inform|advis|remind|notif|confirm|sure|know|show|ask|explain",
    }.items()
    for opener in openers.split()
}


def cuts(words: Words, clause: Clause, furthest: int) -> Iterator[int]:
    """The index of the first word that each cut leaves out, from `furthest` backwards."""
    letters = words.letters
    earliest, furthest = clause.subject + 3, min(furthest, clause.stop - 1)
    is_title = not clause.stretches and 2 * letters.count("N") >= len(letters)
    for verb, stop in [(earliest, clause.stop)] if is_title else reversed(clause.stretches):
        if verb > furthest:
            continue
        for phrase in reversed([*_PHRASE.finditer(letters, max(verb, earliest))]):
            cut = phrase.start()
            if cut > min(stop, furthest) or (is_title and letters[cut] not in "p,;"):
                continue
            if is_contradicted(letters, cut) or not _keeps_conditions(letters, clause, cut):
                continue
            if _may_go(words, clause, verb, phrase):
                yield cut


def is_contradicted(letters: str, end: int) -> bool:
    """Whether what stands before this place would mislead without what follows."""
    return "u" in letters and _CONTRADICTION.match(letters, end) is not None


def _keeps_conditions(letters: str, clause: Clause, cut: int) -> bool:
    """Each is kept whole, or goes together with the inner clause that it governs."""
    return "i" not in letters or all(
        _INNER_CLAUSE.search(letters, cut, place)
        if cut <= place
        else place <= clause.subject or letters[cut] in ",;"
        for place in map(re.Match.start, _CONDITION.finditer(letters, clause.start, clause.stop))
    )


def _may_go(words: Words, clause: Clause, verb: int, phrase: re.Match[str]) -> bool:
    texts, letters, _ = words
    cut = phrase.start()
    if letters[cut] == "," and _OPENS_CLAUSE.search(letters, verb, cut):
        return False
    return bool(phrase["loose"]) or not (
        (phrase["nouns"] and not _PLURAL.search(texts[cut - 1]))  # "gas and power trading"
        or _NEGATION.search(letters, max(clause.start, verb - 4), cut)
        or _NEGATION.match(letters, clause.subject)
        or (not phrase[0] and _OPENS_CLAUSE.search(letters, verb, cut))
        or _WAITS.match(letters, cut - 3, cut)
        or _INCOMPLETE.match(texts[cut - 1])
        or _LIMIT_AHEAD.match(letters, cut)
        or _QUANTIFIED.search(letters, verb, cut)
        or _is_called_for(words, cut)
    )


def _is_called_for(words: Words, cut: int) -> bool:
    """By a word between the last verb and the cut, unless an earlier phrase has answered it."""
    texts, letters, _ = words
    is_infinitive = letters[cut] == "t" and letters[cut + 1] in "vkrR"
    if not (callers := _CALLS_FOR_INFINITIVE if is_infinitive else _CALLED_FOR.get(texts[cut])):
        return False
    verb = _LAST_VERB.match(letters, 0, cut)
    since_verb = "".join(texts[verb.end() - 1 if verb else 0 : cut])
    return re.search(callers, since_verb.rpartition(f"{texts[cut]} ")[2]) is not None
