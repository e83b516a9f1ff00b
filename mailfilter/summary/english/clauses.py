"""An English sentence as its main clauses.

There is no parser. Clause openers and finite verbs are paired off like brackets, which shows the
stretches where a clause is complete. Patterns are over the class letters of `vocabulary`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mailfilter.summary.english.words import Words

_SUBJECT_AND_VERB = r"[rR]?(?:[szP]|(?<=r)vm|[yD][rR]?[xl!ve]|(?:[dD][AkNV#]{1,4}|N{1,3})[rR]?[xl!]|[xl][sy])"
# What opens a clause, and what completes one. The lookahead only saves time.
_EVENT = re.compile(
    rf"""(?=[^kNA#LTm])(?:
      (?P<joint>(?:[,;]?(?:cB|[cuB]),?|[,;])(?={_SUBJECT_AND_VERB}))  # ", and we will"
    | (?P<pause>;)
    | (?P<two>[cuh][bia](?=[szy]))                                    # "and if you can, ..."
    | (?P<opener>
          h(?<=[ve]h)(?=.*[xlz!v])                                    # "said that"
        | ,?(?:[pf]?w(?<!^w)(?!t)|h(?<![pft]h)(?<!^h)|[bi]|a(?=[szy]))(?=[^hwbi,;]*?[xlz!veV])
        | ^a(?=[^,f]*[xlveV][^,]*,)                                   # "As Kim said,"
        | ^[dD][AkNL]+(?=[sz]))                                       # "The file I sent"
    | (?P<subject>s|(?=z)|y(?=[xl!]))
    | (?P<unfinite>[tc][rR]?[xl!v][xl!vrRne]*)                        # "to be sent", "and will call"
    | (?P<verb>(?:
          (?<![^w,;cu])[xl!](?:[sy]|[dD]?[kN]{{1,3}}(?=[ve]))         # "can you"
        | [xlzP!v] | ^[eg]
        | (?<=[syhwD])[eV] | (?<=[sy][rR])[eV] | (?<=[rRN])e(?![pt]) | (?<=NN)e  # "we moved"
        | (?<=[kN(rR])[eV](?=[dDmyhA#kNg]) | (?<=[kN])V(?=t)           # "the board approved the"
        )[xl!vrRne]*))""",
    re.VERBOSE,
)
_LONGEST_SUBJECT = 8  # words
_SURE_VERB = re.compile("[sxlPert][ve]|N[ve](?![pt])|.[xz][go]")  # and no participle, as in "files sent to"
_TAKES_CLAUSE = re.compile(
    " (?:th(?:ink|ought)|sa(?:y|id|w)|kn[oe]w|hop|believ|hear|guess|assum|sug|see|underst|sure|look|fe[el]"
    "|wish|expect|mean|reali|not[ei]|f(?:ind|ound)|t[eo]l|sho|suppos|ens|confirm|ment|indic|report|appear"
    "|agree|let|provided)"
)
# "Kim and Lee, please", "Folks,"
_ADDRESSEE = re.compile(
    r"R?(?:N{1,3}(?:,?cN{1,2}|,N{1,2}){0,4}|q)[,;](?=R?[szPbi]|[yD][xl]|[xl][sy]|e;)|L,(?=.)"
)
# What may stand before the subject.
_OPENING = re.compile(
    r"""(?: [rR]?(?:[patgbi]|o[dD]|e[pth]|j[tL]|D?T)[^;]*?,   # "After the review,"
          | r,
          | [pa][^,;xl!vsz]{1,9}(?=[szP])                 # "After the review we"
          | [^xl!zvs]{1,24};                              # a label
          | [^xl!zvsR][^xl!zvs]{0,24},(?=[szP]|[xl][sy]|Dx)
        )(?=R?[szyP]|v[kvdm]|[xl][sy]|e;|[dDqNkLA][^,;]{0,24}?[xl!ve])""",
    re.VERBOSE,
)
_MUST_STAY = re.compile("i(?![#TR])|^.?[n!]|jtN")  # "if it rains", "not yet", "according to Kim"


class Clause(NamedTuple):
    """Places are indexes of words."""

    joint: int  # of the words that join it to the clause before
    start: int
    subject: int  # after any opening phrase
    stop: int
    stretches: list[tuple[int, int]]  # where it is complete: from a verb to the next inner clause

    def starts(self, letters: str) -> list[int]:
        optional = self.subject > self.start and not _MUST_STAY.search(letters[self.start : self.subject])
        return [self.start, self.subject] if optional else [self.start]


def clauses(words: Words) -> list[Clause]:
    letters = words.letters
    joint, start = 0, after_addressee(letters)
    found = []
    stretches: list[tuple[int, int]] = []
    for verb, stop, event in _complete_stretches(words):
        stretches.append((verb, stop))
        if event and event.lastgroup == "joint" and _parts_clauses(start, event, len(stretches) > 1):
            found.append(_clause(letters, joint, start, stop, stretches))
            joint, start, stretches = stop, event.end(), []
    return [*found, _clause(letters, joint, start, len(letters), stretches)]


def after_addressee(letters: str) -> int:
    addressee = _ADDRESSEE.match(letters)
    return addressee.end() if addressee else 0


def _clause(letters: str, joint: int, start: int, stop: int, stretches: list[tuple[int, int]]) -> Clause:
    opening = _OPENING.match(letters, start, stop)
    return Clause(joint, start, opening.end() if opening else start, stop, stretches)


def _complete_stretches(words: Words) -> Iterator[tuple[int, int, re.Match[str] | None]]:
    """From a verb to the next clause, wherever no other verb is awaited; with what opens that clause."""
    awaited, verb = 1, 0
    for event in _EVENT.finditer(words.letters):
        kind = event.lastgroup
        if kind == "verb":
            if not awaited and _is_afterthought(words, verb, event.start()):
                if event[0][0] in "eV":  # more likely a participle or a noun
                    continue
                yield verb, event.start() - 2, event
            awaited, verb = awaited and awaited - 1, event.end()
        elif kind != "unfinite":
            if not verb and _follows_unlisted_verb(event):
                awaited, verb = 0, event.start()
            if not awaited:
                yield verb, event.start(), event
            if kind != "pause":
                awaited += 2 if kind == "two" else kind == "opener" or not awaited
            elif not awaited:
                verb = event.end()
    if not awaited:
        yield verb, len(words.letters), None


def _follows_unlisted_verb(event: re.Match[str]) -> bool:
    """So many words before ", and we" are a clause, though no verb is known in them."""
    return event.start() > _LONGEST_SUBJECT and event[0] in (",c", ",u") and event.string[0] not in "ibap"


def _is_afterthought(words: Words, verb: int, unawaited: int) -> bool:
    """A verb that nothing awaited shows an unmarked clause. After "I hear" that clause is the point."""
    texts, letters, _ = words
    is_surely_verb = _SURE_VERB.match(letters, max(verb - 2, 0))
    return bool(is_surely_verb) and not _TAKES_CLAUSE.search("".join(texts[verb - 1 : unawaited]))


def _parts_clauses(start: int, joint: re.Match[str], follows_inner_clause: bool) -> bool:
    """Not in "she said that X and Y" or "if X, Y and Z": there the last clause is no claim of its own."""
    before = joint.string[start : joint.start()].lstrip("rR")
    if not before or before[-1] in "dpftacrzs" or "i" in before:
        return False
    return joint[0] not in "c," or not (
        follows_inner_clause or before[0] in "patgb" or before[:2] in ("ep", "eh")
    )
