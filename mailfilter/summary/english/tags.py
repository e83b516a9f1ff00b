"""What the tagger says of each word. The mark that ends a sentence counts as a word."""

from enum import IntEnum


class Tag(IntEnum):
    STOP = 0  # the sentence is grammatical if it stops in front of this word
    LOOSE = 1  # and what follows does not narrow what stands before
    START = 2  # the sentence is grammatical if it starts here
    ASIDE = 3  # in a comment between commas
    TAIL = 4  # in a phrase between the subject's noun and its verb
    SMALL = 5  # a headline leaves it to the reader
    TOPIC = 6  # opens a noun phrase
    IN_TOPIC = 7  # goes on with one
    CLAUSE = 8  # on the mark: the sentence has a main verb
    TITLE = 9  # a person would put it in the subject
