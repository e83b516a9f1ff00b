"""English words in coarse classes, one letter each, so that grammar can be written as patterns.

    d determiner        p preposition       o particle    f "of"      t "to"    a "as"
    s subject pronoun   y "you", "it"       m other pronoun           z pronoun and auxiliary
    x auxiliary         v verb              e past form               g -ing form
    n negation, limit   q "all", "any"      i condition               b subordinator
    w wh-word           h "that"            c "and"    u "but"        r adverb that adds nothing
    j needs more words  N capitalized       # number   k any other    ( aside    , ; punctuation

Only closed classes and common verbs are listed: a word of unknown class is never a place to cut.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from mailfilter.text.words import split_words

_CLASSES = {
    "d": "the a an this these those my our your his her its their some each another several",
    "p": "in on at for with from by about regarding concerning during through via across within into per"
    " including throughout toward towards near after",
    "f": "of",
    "o": "up out off over down back away around under between among against upon onto like or both"
    " either more most less such very too plus above below along behind beyond",
    "a": "as",
    "t": "to",
    "s": "i we he she they",
    "y": "you it there here",
    "m": "me us him them someone something anyone anything everyone everything",
    "x": "am is are was were has have had do does did will would shall should can could may might must",
    "v": "please be let get make take give send know think see go come want tell ask keep put find bring"
    " provide include receive continue require allow seem become remain depend refer consist belong apply"
    " add remove create discuss attend confirm approve submit prepare follow explain consider suggest"
    " agree believe expect announce appear contain happen occur begin say speak write replace compare try hope look",
    "e": "been made took taken gave sent knew known thought saw seen went gone came told kept found"
    " brought got gotten said spoke spoken wrote written held left met paid sold bought began ran done"
    " became built lost won fell rose chose chosen",
    "n": "not no never neither nor none nothing nobody cannot without only except hardly barely unable"
    " instead rather than dont doesnt didnt cant wont isnt",
    "q": "all any every",
    "i": "if given unless until till provided providing assuming when whenever once pending depending before"
    " otherwise",
    "b": "because since although though while whereas so",
    "w": "which who whom whose where what how why whether",
    "h": "that",
    "c": "and &",
    "u": "but however yet",
    "r": "also really actually basically currently recently simply kindly definitely certainly truly",
    "j": "possible necessary important likely unlikely difficult easy hard willing able sure free ready due responsible available interested aware happy glad sorry similar"
    " different forward prior according subject order regard regards respect addition case behalf touch"
    " charge front contrary next last same going",
    ",": ",",
    ";": "; : - -- – —",
}
_CLASS_OF = {word: letter for letter, words in _CLASSES.items() for word in words.split()}
_CLASS_OF |= dict.fromkeys(
    "meeting morning evening building training listing filing thing pricing offering opening hearing funding"
    " billing posting setting warning booking wedding string speed feed".split(),
    "k",
)
_CLASS_OF |= {word + "s": "v" for word in _CLASSES["v"].split()}
_NOT_KEYWORDS = frozenset(
    word.encode()
    for word in [
        *(word for word, letter in _CLASS_OF.items() if letter not in "vejk"),
        *"s t d m ll re ve don doesn didn isn please be been being let get got know just now then".split(),
    ]
)

_TOKEN = re.compile(r'\([^()]{2,200}\)(?![^\s,;:])|["“][^"”]{1,80}["”](?![^\s,;:])|\S*[^\s,;:]|[,;:]')
# After these, "if" means "whether".
_ASKING = (" see", " ask", " asked", " wonder", " wondering", " know", " check", " determine")
_CONTRACTION = re.compile(r"(?:i|we|you|he|she|it|they|there|here|that)'(?:m|re|ve|ll|d|s)$")


class Word(NamedTuple):
    text: str  # with the space in front of it
    letter: str
    terms: tuple[bytes, ...]


def classify(sentence: str) -> list[Word]:
    words = list(map(_word, _tokens(sentence)))
    if " if " in sentence:
        for index, word in enumerate(words[1:], 1):
            if word.text == " if" and words[index - 1].text in _ASKING and "let" not in sentence.lower():
                words[index] = word._replace(letter="w")
    return words


def _tokens(sentence: str) -> list[str]:
    """An aside or a short quotation is one token."""
    spaced = sentence.replace(", ", " , ").replace(": ", " : ").replace("; ", " ; ")
    if "(" not in spaced and '"' not in spaced and "“" not in spaced:
        return spaced.split()
    return _TOKEN.findall(sentence)


@lru_cache(maxsize=20_000)
def _word(token: str) -> Word:
    terms = (
        ()
        if token.startswith("[link]")
        else tuple([term for term in split_words(token) if term not in _NOT_KEYWORDS])
    )
    return Word(token if token in ",;:" else f" {token}", _letter(token), terms)


def _letter(token: str) -> str:
    lowered = token.lower().replace("’", "'").strip("*_")
    if lowered in _CLASS_OF and token not in ("May", "US", "IT", "AM"):
        return _CLASS_OF[lowered]
    if token in ("Attached", "Announcing", "Confirming", "Thanks"):
        return "e"
    if token[0] == "(" and token[-1] == ")":
        return "k" if any(_letter(word) in "ni" for word in re.findall(r"[\w'’]+", token)) else "("
    if lowered.endswith("n't"):
        return "n"
    if _CONTRACTION.match(lowered):
        return "z"
    if token[0].isdigit() or token[0] in "$€£#":
        return "#"
    if not token[0].islower():
        return "N"
    return "e" if lowered.endswith("ed") else "g" if lowered.endswith("ing") else "k"
