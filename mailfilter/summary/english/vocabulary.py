"""Common English words in coarse classes, one letter each, so that grammar can be written as patterns.

    k noun, or unknown  N capitalized       L noun that says little   T day, month, "today"
    # number            A adjective         j needs more words        q "all", "any"
    d article, "my"     D "this", "some"    s subject pronoun         y "you", "it"
    m other pronoun     z "I'm", "it's"     x be, have, do            l modal
    ! "don't"           P "please"          v verb                    V verb or noun
    e past form         g -ing form         r adverb that adds nothing            R other adverb
    p preposition       o particle          f "of"        t "to"      a "as"
    n negation, limit   i condition         b subordinator            w wh-word   h "that"
    c "and"             u "but"             B "so"        ( aside     , ; punctuation
    * symbols or code   W "when", until context tells whether it is i or b

A word that is not listed is classed by its ending, and passes for a noun if that tells nothing.
"""

_CLASSES = {
    "d": "the a an my our your his her its their",
    "D": "this these those some each another several many",
    "p": "in on at for with from by about regarding concerning during through via across within into per"
    " including throughout toward towards near after re thru"
    " despite effective behind outside inside under between among against upon onto",
    "f": "of",
    "o": "up out off over down back away around like or both either"
    " more most less such too plus above below along beyond much enough versus vs / @ +",
    "a": "as",
    "t": "to",
    "s": "i we he she they",
    "y": "you it there here",
    "m": "me us him them someone something anyone anything everyone everything somebody anybody everybody"
    " myself yourself itself ourselves themselves mine yours ours others",
    "x": "am is are was were has have had do does did be been being",
    "l": "will would shall should can could may might must",
    "!": "cannot dont doesnt didnt cant wont isnt",
    "P": "please pls let's lets",
    "v": "let get make take give send know think see go come want tell ask keep put find bring provide"
    " include receive continue require allow seem become remain depend refer consist belong apply add remove"
    " create discuss attend confirm approve submit prepare follow explain consider suggest agree believe"
    " expect announce appear contain happen occur begin say speak write replace compare try hope look"
    " understand appreciate wonder thank assume hear feel mean remember forget learn meet join invite"
    " advise inform notify remind verify ensure determine identify develop establish execute accept"
    " enable avoid improve reduce resolve solve install choose decide describe indicate reflect represent"
    " recommend propose realize suppose guess wish enjoy sell buy pay spend lose leave read deliver"
    " complete revise prevent encourage introduce participate proceed serve teach grow exist fail"
    " define generate implement configure compile specify obtain attach enclose mention cancel extend",
    "V": "need work use call help plan review change update start check show run set move talk sign contact"
    " note report request schedule return offer visit test fix build open close stop wait play turn sound"
    " cover hold print list support present handle release cause result access view order share save"
    " point answer reply respond issue post load click love miss end pass increase drop display",
    "e": "made took taken gave given sent knew known thought saw seen went gone came told kept found"
    " brought got gotten said spoke spoken wrote written held left met paid sold bought began begun ran done"
    " became built lost won fell rose chose chosen heard felt meant forgot spent shown broke broken"
    " understood caught grew grown drew drawn stuck thanks congratulations congrats",
    "n": "not no never neither nor none nothing nobody without only except hardly barely unable instead than",
    "q": "all any every",
    "i": "if unless until till assuming whenever once pending depending otherwise",
    "W": "when",
    "b": "because since although though while whereas whereby before",
    "B": "so",
    "w": "which who whom whose where what how why whether whatever",
    "h": "that",
    "c": "and &",
    "u": "but however yet",
    "r": "also really actually basically currently recently simply kindly definitely certainly truly"
    " just very quite indeed greatly obviously personally",
    "R": "now then again soon later still already always often sometimes even ever perhaps maybe almost"
    " rather well ago together anyway else ahead earlier far therefore thus somewhat somewhere anywhere"
    " asap pretty etc anymore yes ok okay hey hi hello dear",
    "T": "today tomorrow yesterday tonight monday tuesday wednesday thursday friday saturday sunday"
    " january february march april june july august september october november december"
    " week month year morning afternoon evening night weekend a.m. p.m. pm",
    "A": "few good great nice fine best better bad big small large little long short old other own various"
    " certain specific particular general additional further following previous current recent whole entire"
    " real right wrong quick brief first second simple actual appropriate usual early late high low full"
    " new helpful useful wonderful excellent interesting latest",
    "j": "possible necessary important likely unlikely difficult easy hard willing able sure free ready"
    " due responsible available interested aware happy glad sorry similar different forward prior"
    " according subject regard regards respect addition behalf touch charge front contrary"
    " next last same going",
    "L": "thing things stuff way ways lot lots bit couple kind sort one ones two three people guys folks"
    " person fact case part time times day days weeks months years minutes hours moment chance idea"
    " reason rest matter copy attention convenience",
    ",": ",",
    ";": "; : - -- – —",
    "k": "meeting building training listing filing pricing offering opening hearing funding billing posting"
    " setting warning booking wedding string spring marketing trading accounting engineering"
    " speed feed seed bed red hundred supply family assembly daily weekly monthly quarterly",
}
CLASS_OF = {word: letter for letter, words in _CLASSES.items() for word in words.split()}
CLASS_OF = {f"{word}s": letter for word, letter in CLASS_OF.items() if letter in "vV"} | CLASS_OF

_EMPTY = "s t d m ll re ve don doesn didn isn let get got know now then"
NOT_KEYWORDS = frozenset(
    word.encode()
    for word in [*_EMPTY.split(), *(w for w, letter in CLASS_OF.items() if letter not in "vVejkATL")]
)
