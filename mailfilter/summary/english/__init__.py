"""English: word classes, and sentences as trees of clauses and phrases."""
