"""Common English words in coarse classes, one letter each, so that grammar can be written as patterns.

    d determiner        p preposition       o particle    f "of"      t "to"    a "as"
    s subject pronoun   y "you", "it"       m other pronoun           z pronoun and auxiliary
    x auxiliary         v verb              e past form               g -ing form
    n negation, limit   q "all", "any"      i condition               b subordinator
    w wh-word           h "that"            c "and"    u "but"        r adverb that adds nothing
    j needs more words  N capitalized       # number   k any other    ( aside    , ; punctuation

Only closed classes and common verbs are listed, and the nouns that look like verb forms.
A word of unknown class is never a place to cut.
"""

_CLASSES = {
    "d": "the a an this these those my our your his her its their some each another several",
    "p": "in on at for with from by about regarding concerning during through via across within into per"
    " including throughout toward towards near after",
    "f": "of",
    "o": "up out off over down back away around under between among against upon onto like or both either"
    " more most less such too plus above below along behind beyond",
    "a": "as",
    "t": "to",
    "s": "i we he she they",
    "y": "you it there here",
    "m": "me us him them someone something anyone anything everyone everything",
    "x": "am is are was were has have had do does did will would shall should can could may might must",
    "v": "please be let get make take give send know think see go come want tell ask keep put find bring"
    " provide include receive continue require allow seem become remain depend refer consist belong"
    " apply add remove create discuss attend confirm approve submit prepare follow explain consider"
    " suggest agree believe expect announce appear contain happen occur begin say speak write replace"
    " compare try hope look",
    "e": "been made took taken gave sent knew known thought saw seen went gone came told kept found"
    " brought got gotten said spoke spoken wrote written held left met paid sold bought began ran done"
    " became built lost won fell rose chose chosen",
    "n": "not no never neither nor none nothing nobody cannot without only except hardly barely unable"
    " instead than dont doesnt didnt cant wont isnt",
    "q": "all any every",
    "i": "if given unless until till provided providing assuming when whenever once pending depending"
    " before otherwise",
    "b": "because since although though while whereas so",
    "w": "which who whom whose where what how why whether",
    "h": "that",
    "c": "and &",
    "u": "but however yet",
    "r": "also really actually basically currently recently simply kindly definitely certainly truly"
    " just very",
    "j": "possible necessary important likely unlikely difficult easy hard willing able sure free ready"
    " due responsible available interested aware happy glad sorry similar different forward prior"
    " according subject order regard regards respect addition case behalf touch charge front contrary"
    " next last same going",
    ",": ",",
    ";": "; : - -- – —",
    "k": "meeting morning evening building training listing filing thing pricing offering opening hearing"
    " funding billing posting setting warning booking wedding string speed feed",
}
_VERBS_WITH_S = {word + "s": "v" for word in _CLASSES["v"].split()}
CLASS_OF = {word: letter for letter, words in _CLASSES.items() for word in words.split()} | _VERBS_WITH_S

_EMPTY = "s t d m ll re ve don doesn didn isn please be been being let get got know now then"
NOT_KEYWORDS = frozenset(
    word.encode()
    for word in [*_EMPTY.split(), *(w for w, letter in CLASS_OF.items() if letter not in "vejk")]
)
