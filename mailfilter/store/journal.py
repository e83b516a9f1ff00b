"""One model's part of the ledger: its labels in sequence, and the checkpoints fitted from them.

A label is never changed, only withdrawn, and giving and withdrawing each take the next sequence number.
So any machine can replay them from a checkpoint and arrive at the same model.
"""

import json
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from mailfilter.store.connection import Database
from mailfilter.store.owners import touch

SPAM, FOLDERS, TAGS = "spam", "folders", "tags"

_THIS_MODEL = "owner = ? AND kind = ?"


class LessonKey(NamedTuple):
    giver: str
    fingerprint: bytes


class Label(NamedTuple):
    sequence: int
    lesson: LessonKey
    value: Any  # whether it is spam, a folder's name, or a tuple of tags


class Step(NamedTuple):
    sequence: int
    label: Label

    @property
    def withdraws(self) -> bool:
        return self.sequence != self.label.sequence


class Checkpoint(NamedTuple):
    scheme: str
    id: str
    sequence: int  # the last step that it includes
    lessons: int  # how many it was fitted on


class Journal:
    def __init__(self, database: Database, owner: str, kind: str) -> None:
        self.database = database
        self.owner = owner
        self.kind = kind
        self._key = (owner, kind)

    def head(self) -> int:
        """The sequence number of the last step; 0 if there has been none."""
        rows = self.database.execute(f"SELECT sequence FROM models WHERE {_THIS_MODEL}", self._key)
        return int(rows[0][0]) if rows else 0

    def append(self, withdrawn: Sequence[int], given: Sequence[tuple[LessonKey, object]]) -> None:
        """Withdraws the labels with these sequence numbers, then gives new ones."""
        if not withdrawn and not given:
            return
        with self.database.transaction():
            first = self.head() + 1
            self.database.executemany(
                f"UPDATE labels SET withdrawn = ? WHERE {_THIS_MODEL} AND sequence = ?",
                [(step, *self._key, sequence) for step, sequence in enumerate(withdrawn, first)],
            )
            first += len(withdrawn)
            self.database.executemany(
                "INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, NULL)",
                [
                    (*self._key, step, *key, json.dumps(value))
                    for step, (key, value) in enumerate(given, first)
                ],
            )
            self.database.execute(
                """INSERT INTO models VALUES (?, ?, ?)
                ON CONFLICT (owner, kind) DO UPDATE SET sequence = excluded.sequence""",
                (*self._key, first + len(given) - 1),
            )
            touch(self.database, self.owner)

    def standing(self) -> list[Label]:
        """The labels that have not been withdrawn, in the order given."""
        return [step.label for step in sorted(self._steps("sequence", "withdrawn IS NULL"))]

    def dates(self) -> dict[int, float]:
        """The date of each labelled message that has one, by the label's sequence number."""
        rows = self.database.execute(
            """SELECT sequence, dated FROM labels
            JOIN lessons ON lessons.owner = giver AND lessons.fingerprint = labels.fingerprint
            WHERE labels.owner = ? AND kind = ? AND dated IS NOT NULL""",
            self._key,
        )
        return dict(rows)

    def counts(self) -> dict[Any, int]:
        """How many lessons stand with each label."""
        rows = self.database.execute(
            f"SELECT label, count(*) FROM labels WHERE {_THIS_MODEL} AND withdrawn IS NULL GROUP BY label",
            self._key,
        )
        return {decode(label): count for label, count in rows}

    def steps(self, after: int, last: int) -> list[Step]:
        given = self._steps("sequence", "sequence > ? AND sequence <= ?", after, last)
        return sorted(given + self._steps("withdrawn", "withdrawn > ? AND withdrawn <= ?", after, last))

    def checkpoints(self) -> dict[str, Checkpoint]:
        """By scheme. There are several while machines run different releases."""
        rows = self.database.execute(
            f"SELECT scheme, id, sequence, lessons FROM checkpoints WHERE {_THIS_MODEL}", self._key
        )
        return {row[0]: Checkpoint(*row) for row in rows}

    def arrays(self, checkpoint: Checkpoint) -> bytes:
        [(arrays,)] = self.database.execute(
            f"SELECT arrays FROM checkpoints WHERE {_THIS_MODEL} AND scheme = ?",
            (*self._key, checkpoint.scheme),
        )
        return bytes(arrays)

    def save_checkpoint(self, scheme: str, sequence: int, lessons: int, arrays: bytes, *, up_to: int) -> None:
        """Replaces the checkpoints `up_to` that step, and deletes what no replay will need again."""
        with self.database.transaction():
            if self._overtaken(scheme, sequence):
                return
            self.database.execute(
                f"DELETE FROM checkpoints WHERE {_THIS_MODEL} AND (sequence <= ? OR scheme = ?)",
                (*self._key, up_to, scheme),
            )
            self.database.execute(
                "INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?)",
                (*self._key, scheme, os.urandom(8).hex(), sequence, lessons, arrays),
            )
            self._prune(min(checkpoint.sequence for checkpoint in self.checkpoints().values()))
            touch(self.database, self.owner)

    def _overtaken(self, scheme: str, sequence: int) -> bool:
        """Whether a newer fit was saved meanwhile, or steps after this one may have been pruned."""
        newer = {name: checkpoint.sequence > sequence for name, checkpoint in self.checkpoints().items()}
        return newer.get(scheme, bool(newer) and all(newer.values()))

    def _prune(self, passed: int) -> None:
        spent = f"FROM labels WHERE {_THIS_MODEL} AND withdrawn <= ?"
        lessons = self.database.execute(f"SELECT giver, fingerprint {spent}", (*self._key, passed))
        self.database.execute(f"DELETE {spent}", (*self._key, passed))
        self.database.executemany(
            """DELETE FROM lessons WHERE owner = ? AND fingerprint = ? AND NOT EXISTS
            (SELECT 1 FROM labels
            WHERE giver = lessons.owner AND labels.fingerprint = lessons.fingerprint)""",
            lessons,
        )

    def _steps(self, column: str, condition: str, *parameters: object) -> list[Step]:
        rows = self.database.execute(
            f"""SELECT {column}, sequence, giver, fingerprint, label FROM labels
            WHERE {_THIS_MODEL} AND {condition}""",
            (*self._key, *parameters),
        )
        values = {label: decode(label) for label in {row[-1] for row in rows}}
        return [
            Step(step, Label(sequence, LessonKey(giver, fingerprint), values[label]))
            for step, sequence, giver, fingerprint, label in rows
        ]


def decode(label: str) -> Any:
    value = json.loads(label)
    return tuple(value) if isinstance(value, list) else value
