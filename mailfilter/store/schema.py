"""How a group of tables is declared, and the ledger's own tables.

BIGINT, DOUBLE PRECISION, TEXT and BYTEA mean the same to SQLite and PostgreSQL, so one text serves both.
"""

from typing import NamedTuple


class Schema(NamedTuple):
    name: str
    version: int
    tables: tuple[str, ...]  # what a backup copies; each has an `owner` column, by which a user is erased
    statements: tuple[str, ...]
    sqlite_only: tuple[str, ...] = ()  # derived indexes, which triggers must keep up to date
    postgres_only: tuple[str, ...] = ()
    file: str = "ledger"  # schemas with the same file share one write lock, in PostgreSQL too
    durable: bool = True  # whether a commit waits for the disk


LEDGER = Schema(
    name="ledger",
    version=1,
    tables=("owners", "models", "lessons", "labels", "checkpoints"),
    statements=(
        # `revision` rises with every change. `epoch` is new when the owner's past was replaced.
        """CREATE TABLE owners (
            owner TEXT PRIMARY KEY, epoch TEXT NOT NULL, revision BIGINT NOT NULL, layout TEXT NOT NULL
        )""",
        # `sequence` counts the labels given to this model and withdrawn from it.
        """CREATE TABLE models (
            owner TEXT NOT NULL, kind TEXT NOT NULL, sequence BIGINT NOT NULL,
            PRIMARY KEY (owner, kind)
        )""",
        """CREATE TABLE lessons (
            owner TEXT NOT NULL, fingerprint BYTEA NOT NULL,
            dated DOUBLE PRECISION, origin TEXT NOT NULL, extract BYTEA NOT NULL,
            PRIMARY KEY (owner, fingerprint)
        )""",
        # What a lesson teaches one model, as JSON. `giver` owns the lesson and `owner` the model.
        """CREATE TABLE labels (
            owner TEXT NOT NULL, kind TEXT NOT NULL, sequence BIGINT NOT NULL,
            giver TEXT NOT NULL, fingerprint BYTEA NOT NULL, label TEXT NOT NULL, withdrawn BIGINT,
            PRIMARY KEY (owner, kind, sequence)
        )""",
        "CREATE INDEX labels_by_lesson ON labels (giver, fingerprint)",
        "CREATE INDEX labels_withdrawn ON labels (owner, kind, withdrawn) WHERE withdrawn IS NOT NULL",
        """CREATE TABLE checkpoints (
            owner TEXT NOT NULL, kind TEXT NOT NULL, scheme TEXT NOT NULL,
            id TEXT NOT NULL, sequence BIGINT NOT NULL, lessons BIGINT NOT NULL, arrays BYTEA NOT NULL,
            PRIMARY KEY (owner, kind, scheme)
        )""",
    ),
)
