"""Teaches the English tagger where a sentence can be cut, and which of its words belong in a title."""
