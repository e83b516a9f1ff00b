"""The closed classes of English words that the summary must know by name."""

_WORDS_OF_LETTER = {
    "n": "not no never neither nor none nothing nobody hardly barely unable cannot dont doesnt didnt cant"
    " wont isnt",
    "l": "only except without instead rather than excluding",
    "i": "if unless until till assuming whenever pending depending permitting otherwise",
    "q": "all any every",
    "u": "but however yet",
    "w": "that which who whose where because since although though while so",
    "c": "and & or",
    "s": "i we you he she they it there what how when as before after whether",
    "x": "is are was were has will would shall should can could must",
    ",": ",",
    ";": "; : - -- – —",
}
LETTER_OF = {word: letter for letter, words in _WORDS_OF_LETTER.items() for word in words.split()}

_FUNCTION_WORDS = """
    the a an my our your his her its their this these those some each another several many
    in on at for with from by about regarding concerning during through via across within into per including
    throughout toward towards near after before re thru despite behind outside inside under between among
    against upon onto of up out off over down back away around like or both either more most less such too
    plus above below along beyond much enough versus vs as to and when once whereas whereby whom what how why
    whether whatever i we he she they you it there here me us him them someone something anyone anything
    everyone everything somebody anybody everybody myself yourself itself ourselves themselves mine yours ours
    others am is are was were has have had do does did be been being will would shall should can could may
    might must please pls let lets get got know also really actually basically currently recently simply
    kindly definitely certainly truly just very quite indeed greatly obviously personally now then again soon
    later still already always often sometimes even ever perhaps maybe almost well ago together anyway else
    ahead earlier far therefore thus somewhat somewhere anywhere asap pretty etc anymore yes ok okay hey hi
    hello dear s t d m ll ve don doesn didn isn
"""
NOT_KEYWORDS = frozenset(word.encode() for word in [*_FUNCTION_WORDS.split(), *LETTER_OF])
