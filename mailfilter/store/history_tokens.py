"""Sign-in tokens for the web pages. Only their digests are stored, so no backup can sign anyone in.

The administrator's tokens are those of the owner SITE.
"""

import hashlib
import secrets
import time

from mailfilter.store.connection import Database

MAX_DAYS = 365


def issue(database: Database, owner: str, expires: float) -> str:
    token = secrets.token_urlsafe(24)
    with database.transaction():
        database.execute("INSERT INTO tokens VALUES (?, ?, ?)", (_digest(token), owner, expires))
    return token


def holder(database: Database, token: str) -> str | None:
    """The owner whom the token signs in; None if it is unknown, revoked or expired."""
    rows = database.execute(
        "SELECT owner FROM tokens WHERE digest = ? AND expires > ?", (_digest(token), time.time())
    )
    return str(rows[0][0]) if rows else None


def revoke(database: Database, token: str) -> None:
    with database.transaction():
        database.execute("DELETE FROM tokens WHERE digest = ?", (_digest(token),))


def revoke_all(database: Database, owner: str) -> int:
    with database.transaction():
        return len(database.execute("DELETE FROM tokens WHERE owner = ? RETURNING owner", (owner,)))


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
