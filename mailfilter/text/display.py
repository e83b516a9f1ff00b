"""Text from mail, made safe for a terminal, a log line or a header."""


def printable(text: str) -> str:
    """One line, in which control and direction characters can no longer act."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)
