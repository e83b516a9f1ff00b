"""An English sentence as a tree of clauses and phrases, cut only where what remains is still true.

Without a parser, what a phrase modifies is a guess. So a phrase depends on the one before it, and
only asides, opening phrases and whole clauses can be left out from the middle.
Patterns are over the class letters of `vocabulary`.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from mailfilter.summary.english.words import Word, is_english
from mailfilter.summary.tree import ROOT, Phrase

_BOUNDARY = re.compile(
    r"(?P<clause>(?:,?[cub]|,)r?(?:[sz]|y[xnve]|v(?=[kv]))|,[cu](?=d[kN#]*r?[xve])|;(?=[szyv]|d[kN]+x))"
    r"|(?P<aside>\(|(?<=[sxz])r(?=[^,;]))"
    r"|(?P<subordinate>,?b|,w|,?u(?=..))"
    r"|(?P<phrase>,?[pa](?=[^,;])|t(?=[dNmvkyr])|,?c(?=[vxtpr]|d(?![kN]*f)|[ke][dmy])|,(?=[gd]|e[pt])|;(?!#)|(?<=[kN]{2})[hw](?=[xvekr])"
    r"|(?<=[dfp][kN])[hw](?=[xve]|k[td])|,t(?=[vk])|(?<=N)h(?=[sz])"
    r"|(?<=[kN])(?:e(?=[pta])|g(?=[dmwN])))"
)
_NOUN_PHRASE_END = re.compile(r"(?:[dpafoq#][kNeg#jc]*[kN]|dg|[veg]k*k|[N#]|[pt][my])\(*$")
_VERB = re.compile(r"[xzv]|[sy]r?[kne]|[kN][ek][dm]|[kN]e[^,;c]|^[kN][dmty]|^[eg]")
_STRAY_VERB = re.compile(r"[^whbistzy]*?(?:x|(?<![c,])v|[kN]e[dN#])")
_OPENING_PHRASE = re.compile(
    r"(?:(?:[pat]|jt)[^;niq]{0,24}?,|b[^;i]{0,40}?,|(?:g|e[pt])[^,;niqx]{0,12},"
    r"|[kN][kNc]{0,2},(?=[sz]|v[kv]|[yd]k?x)|[kNd][kN#cpt,of]{0,12};)"
    r"(?=[szy]|v[kv]|x[sy]|[dqNk][^,;]{0,24}?[xve])"
)
_MAIN_CLAUSE = re.compile(r",[^,]*[xzve]")
_APPOSITION = re.compile(r"(?<=[Nk]),(?:[dwofp][^,;ni]{1,12}|N{1,4}),(?=[xe])")
_COMPOUND = re.compile(  # never half of "Bank of Example" or "Smith & Sons"
    r"(?<!N[fc])(?:(?<=[dpfa])[Nk]{2,5}|(?<=[veg])N[Nk]{1,4}|(?<=[tcx,])N{2,5})(?![Nk#f]|cN)"
)
# Unknown words pass for nouns: these are the times and adverbs among them, and what is no plain word.
_NO_COMPOUND = re.compile(
    r"[^\w '&/-]|'s?$|(?:day|morrow|night|week|month|year|time|[^i]ly"
    r"| (?:now|then|again|soon|later|rather))s?\b"
)
# Words that call for a later phrase: "put it in the folder", "from May to June", "ask Kim to call".
_CALLED_FOR = {
    preposition: re.compile(rf" (?:{callers})", re.IGNORECASE)
    for prepositions, callers in {
        "in on into at": "put|keep|kept|spen[dt]|place|base|focus|interest",
        "with": "provid|replac|compar|combin",
        "from": "prevent|keep|stop|remov|separat",
        "through": "from",
        "to": r"from (?-i:[\dA-Z]\S*,? ?){1,4}(?:[ap]m)?$"
        r"|ask|allow|enabl|encourag|invit|tell|told|expect|requir|urg"
        r"|(?:want|like|need)\w* (?!to )|mov|chang|convert|add|bring|too|enough|for \w+$"
        r"|(?:way|time|opportunity|chance|effort|plans?|note|ability)$",
        "and": "between|both",
        "as": "as |such|same|refer|designat|use|see|regard|serv|nam|known",
    }.items()
    for preposition in prepositions.split()
}


def parse(words: list[Word], short: list[str], question: bool) -> list[Phrase]:
    """`short` is the text of each word in a headline."""
    letters = "".join([word.letter for word in words])
    phrases: list[Phrase] = []
    root = last = ROOT  # the sentence's first clause, and the phrase that the next one follows
    waiting = ROOT  # a subordinate clause whose verb is yet to come
    clause_start = last_start = 0
    for (start, kind), (end, _) in pairwise([*_boundaries(letters).items(), (len(letters), "")]):
        span, own = words[start:end], letters[start:end]
        terms = [term for word in span for term in word.terms]
        phrase = Phrase("".join(short[start:end]), terms, last, False, "".join([word.text for word in span]))
        phrases.append(phrase)
        if kind in ("opening", "aside"):
            phrase.head, phrase.optional = (1 if kind == "opening" else last), True
            continue
        if root == ROOT:
            root, clause_start = len(phrases) - 1, start
        elif kind == "phrase" and waiting != ROOT and "i" not in own and _STRAY_VERB.match(own):
            _require(phrases, last, waiting)  # "because the figures | from the depot are late"
            waiting = ROOT
        elif _bears_on_clause(kind, own) or ("u" in own[:2] and " not only" in phrases[last].text):
            _require(phrases, last, root)
        elif kind != "rest" and _is_whole(letters[clause_start:start]):
            phrase.optional = kind != "phrase" or not (
                "n" in letters[clause_start:start]
                or "q" in letters[max(last_start, start - 5) : start]
                or _is_called_for(span[0], phrases[last].text)
            )
            if kind == "clause":
                phrase.head, clause_start = root, start
        last, last_start = len(phrases) - 1, start
        if kind != "phrase":
            waiting = last if kind == "subordinate" and not _VERB.search(own) else ROOT
    if question and letters[0] not in "xwn":  # "It failed, can you help?" asks at its end
        _require(phrases, last, root)
    return phrases


def noun_phrases(words: list[Word]) -> Iterator[tuple[str, list[bytes]]]:
    """The compound nouns and names, each with its keywords. Other languages have none that is known."""
    letters = "".join([word.letter for word in words])
    for compound in _COMPOUND.finditer(letters if is_english(words, letters) else ""):
        span = words[compound.start() : compound.end()]
        text = "".join([word.text for word in span]).lstrip()
        if not _NO_COMPOUND.search(text):
            yield text, [term for word in span for term in word.terms]


def _boundaries(letters: str) -> dict[int, str]:
    """Where each phrase starts, and its kind; "rest" carries on after an aside."""
    kinds = {0: "rest"}
    position = 1
    if opening := _OPENING_PHRASE.match(letters):
        kinds = {0: "opening", opening.end(): "rest"}
        position = opening.end() + 1
    if apposition := _APPOSITION.search(letters, position):
        kinds |= {apposition.start(): "aside", apposition.end(): "rest"}
        position = apposition.end() + 1
    for boundary in _BOUNDARY.finditer(letters, position):
        start, kind = boundary.start(), boundary.lastgroup or ""
        if kind == "aside":
            kinds[start] = kind
            if start + 1 < len(letters):
                kinds[start + 1] = "rest"
        elif kind != "phrase" or _NOUN_PHRASE_END.search(letters, max(start - 8, 0), start):
            kinds[start] = kind
    return kinds


def _bears_on_clause(kind: str, own: str) -> bool:
    """A condition, a "but not", or the clause's own verb: what stands before it would mislead alone."""
    if (kind == "clause" and "u" not in own[:2]) or (
        own.startswith(",w") and ",i" not in own and ",x" not in own
    ):
        return False
    return (
        "i" in own
        or ("u" in own[:2] and "n" in own)
        or bool(kind != "clause" and own[0] not in "c;" and _STRAY_VERB.match(own))
    )


def _is_whole(clause: str) -> bool:
    innermost = clause[clause.rfind("h") + 1 :]  # "…know that Kim" still waits for "and I have moved"
    if clause[-1] not in "kN#gemyv(" or not _VERB.search(clause):
        return False
    if innermost != clause and innermost[0] in "Ndy" and not _VERB.search(innermost):
        return False
    # "If it rains" waits for its main clause, and the reach of a later "if" is unknown.
    return "i" not in clause[1:] and (clause[0] not in "iba" or _MAIN_CLAUSE.search(clause) is not None)


def _is_called_for(opener: Word, previous_text: str) -> bool:
    callers = _CALLED_FOR.get(opener.text.strip())
    return callers is not None and callers.search(previous_text) is not None


def _require(phrases: list[Phrase], index: int, root: int) -> None:
    while index not in (root, ROOT):
        phrases[index].optional = False
        index = phrases[index].head
