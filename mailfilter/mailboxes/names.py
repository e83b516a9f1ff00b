"""Folder names, and how Maildir++ spells them on disk.

A name is Unicode (NFC) with "/" between levels. Whatever a name holds, its
directory is a single path component, so it cannot lead out of the Maildir.
"""

import unicodedata

from mailfilter.folder_names import INBOX

_LONGEST_DIRECTORY = 255
# A dot would start a new level; this is how Dovecot's listescape plugin writes one.
_ESCAPED_DOT = "\\2e"


def directory_of(name: str) -> str:
    """The folder's directory inside a Maildir++; "" for INBOX. ValueError if it can have none."""
    if name.upper() == INBOX:
        return ""
    levels = name.split("/")
    directory = "".join("." + _encode(level).replace(".", _ESCAPED_DOT) for level in levels)
    if not all(levels) or len(directory) > _LONGEST_DIRECTORY:
        raise ValueError(f"{name!r} cannot be the name of a Maildir folder")
    return directory


def folder_of(directory: str) -> str:
    """The inverse of `directory_of`."""
    return join_levels([decode_level(level.replace(_ESCAPED_DOT, ".")) for level in directory.split(".")])


def join_levels(levels: list[str]) -> str:
    """The one spelling of a folder's name. INBOX is INBOX in any case (RFC 3501, 5.1)."""
    first, *rest = [level for level in levels if level] or [INBOX]
    name = "/".join([INBOX if first.upper() == INBOX else first, *rest])
    return unicodedata.normalize("NFC", name).replace("\0", "\ufffd")  # PostgreSQL stores no NUL


def decode_level(level: str) -> str:
    """Read modified UTF-7. Thunderbird and mbsync write plain UTF-8, and "R&D" stays as it is."""
    level = level.encode(errors="surrogateescape").decode(errors="replace")
    if "&" not in level or not level.isascii():
        return level
    from imapclient import imap_utf7

    try:
        decoded: str = imap_utf7.decode(level.encode())
        decoded.encode()
    except UnicodeError:
        return level
    return decoded if _encode(decoded) == level else level


def _encode(level: str) -> str:
    if level.isascii() and level.isprintable() and "&" not in level:
        return level
    from imapclient import imap_utf7

    encoded: bytes = imap_utf7.encode(level)
    return encoded.decode()
