"""A STORE on an IMAP server. It is only read: folders are opened by EXAMINE and bodies by BODY.PEEK.

A message's key is its folder's UIDVALIDITY and its UID (RFC 3501, 2.3.1.1), so it is downloaded once.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, cast

from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from mailfilter.config.learning import LearningSettings
from mailfilter.errors import Failure
from mailfilter.mailboxes.folders import Entry, tags_among
from mailfilter.mailboxes.imap_login import account_in, log_in
from mailfilter.mailboxes.names import decode_level, join_levels
from mailfilter.mailboxes.roles import SHARED
from mailfilter.mailboxes.sources import LARGEST, Held, Source, Unreadable, too_large

_BATCH_MESSAGES = 700  # keeps the command within the 8,192 octets that RFC 7162, 4 asks for
_BATCH_BYTES = 32 << 20
_HOLDS_NO_MAIL = {"\\noselect", "\\nonexistent"}


class ImapFolder(NamedTuple):
    name: str
    attributes: Collection[str]
    mailbox: bytes  # the name as the server spells it
    server: "Imap"

    def stamp(self) -> str:
        return self.server.stamp(self.mailbox)

    def entries(self) -> Iterator[Entry]:
        validity, messages = self.server.listing(self.mailbox)
        for uid, items in sorted(messages.items()):
            flags = [_text(flag).lower() for flag in items.get(b"FLAGS", ())]
            if "\\deleted" not in flags:
                arrival = partial(_seconds, items.get(b"INTERNALDATE"))
                source = _Remote(f"{self.server.identity}/{self.name};UID={uid}", self, validity, uid)
                yield Entry(f"{validity}:{uid}", "\\seen" in flags, tags_among(flags), arrival, source)


class _Remote(NamedTuple):
    name: str
    folder: ImapFolder
    validity: int
    uid: int

    def read(self) -> bytes:
        [[source]] = self.folder.server.fetch([self])
        return source.read()


class Imap:
    def __init__(self, url: str, settings: LearningSettings) -> None:
        account = account_in(url)
        self.identity = str(account)
        self._client = log_in(account, settings)
        self._client.folder_encode = False  # one badly encoded name would fail the whole LIST
        self._client.normalise_times = False
        self._lost: Failure | None = None

    def close(self) -> None:
        with suppress(OSError, IMAPClientError):
            self._client.shutdown() if self._lost else self._client.logout()

    def folders(self) -> list[ImapFolder]:
        with self._asking():
            spaces = self._client.namespace() if self._client.has_capability("NAMESPACE") else (None,) * 3
            listed = self._client.list_folders()
        personal, others, public = ([_text(prefix) for prefix, _ in space or ()] for space in spaces)
        foreign = tuple(prefix for prefix in others + public if prefix)
        folders = {}
        for flags, delimiter, mailbox in listed:
            path, separator = _text(mailbox), _text(delimiter or b"/")
            attributes = {_text(flag).lower() for flag in flags}
            if (path + separator).startswith(foreign):
                attributes.add(SHARED)
            # Courier and Cyrus put "INBOX." before every name; it is no part of the folder on disk.
            levels = path.removeprefix(personal[0] if personal else "").split(separator)
            name = join_levels([decode_level(level) for level in levels])
            if not attributes & _HOLDS_NO_MAIL:
                folders[name] = ImapFolder(name, attributes, path.encode(errors="surrogateescape"), self)
        return list(folders.values())

    def stamp(self, mailbox: bytes) -> str:
        with self._asking():
            if not self._client.has_capability("CONDSTORE"):
                return ""  # nothing would show that flags have changed
            status = self._client.folder_status(
                mailbox, ["UIDVALIDITY", "UIDNEXT", "MESSAGES", "HIGHESTMODSEQ"]
            )
        return str(sorted(status.items())) if status.get(b"HIGHESTMODSEQ") else ""

    def listing(self, mailbox: bytes) -> tuple[int, dict[int, Any]]:
        """The folder's UIDVALIDITY, and each message's flags and date by UID."""
        with self._asking():
            opened = self._client.select_folder(mailbox, readonly=True)
            # IMAPClient.fetch drops the replies for a UID that was not listed one by one.
            uids = self._uids(opened[b"EXISTS"])
            messages: dict[int, Any] = {}
            for start in range(0, len(uids), _BATCH_MESSAGES):
                messages |= self._client.fetch(
                    uids[start : start + _BATCH_MESSAGES], ["FLAGS", "INTERNALDATE"]
                )
        return opened[b"UIDVALIDITY"], messages

    def fetch(self, sources: Sequence[Source]) -> Iterator[Sequence[Source]]:
        for _, group in groupby(cast("Sequence[_Remote]", sources), lambda remote: remote.folder.mailbox):
            remotes = list(group)
            for start in range(0, len(remotes), _BATCH_MESSAGES):
                yield from self._download(remotes[start : start + _BATCH_MESSAGES])

    def _uids(self, count: int) -> list[int]:
        """In pages, because imaplib refuses a reply line of over a million bytes."""
        page = 50_000
        ranges = [f"{first}:{min(first + page, count)}" for first in range(1, count + 1, page)]
        return sorted({uid for numbers in ranges for uid in self._client.search(numbers)})

    def _download(self, remotes: list[_Remote]) -> Iterator[Sequence[Source]]:
        """If the connection is lost, what has been downloaded is still worth learning."""
        done = 0
        try:
            sizes = self._sizes(remotes)
            for batch in _within_budget(remotes, sizes):
                yield self._bodies(batch, sizes)
                done += len(batch)
        except Failure as error:
            if self._lost or len(remotes) == 1:
                yield [Unreadable(remote.name, error) for remote in remotes[done:]]
            else:  # one damaged message fails the whole command
                for remote in remotes[done:]:
                    yield from self._download([remote])

    def _sizes(self, remotes: list[_Remote]) -> dict[int, int]:
        with self._asking():
            opened = self._client.select_folder(remotes[0].folder.mailbox, readonly=True)
            if opened[b"UIDVALIDITY"] != remotes[0].validity:
                return {}
            replies = self._client.fetch([remote.uid for remote in remotes], ["RFC822.SIZE"])
        return {uid: items.get(b"RFC822.SIZE", 0) for uid, items in replies.items()}

    def _bodies(self, batch: list[_Remote], sizes: dict[int, int]) -> list[Source]:
        wanted = [remote.uid for remote in batch if remote.uid in sizes and sizes[remote.uid] <= LARGEST]
        with self._asking():
            replies = self._client.fetch(wanted, ["BODY.PEEK[]"])

        def source(remote: _Remote) -> Source:
            if (raw := replies.get(remote.uid, {}).get(b"BODY[]")) is not None:
                return Held(remote.name, raw)
            oversized = sizes.get(remote.uid, 0) > LARGEST
            return Unreadable(remote.name, too_large() if oversized else FileNotFoundError("expunged"))

        return [source(remote) for remote in batch]

    @contextmanager
    def _asking(self) -> Iterator[None]:
        if self._lost:
            raise self._lost
        try:
            yield
        except (OSError, IMAPClientAbortError) as error:
            self._lost = Failure(f"lost the connection to {self.identity} ({error}); run the command again")
            raise self._lost from error
        except IMAPClientError as error:
            raise Failure(f"the server refused: {error}", os.EX_UNAVAILABLE) from error


def _within_budget(remotes: list[_Remote], sizes: dict[int, int]) -> Iterator[list[_Remote]]:
    batch: list[_Remote] = []
    total = 0
    for remote in remotes:
        size = sizes.get(remote.uid, 0)
        if batch and total + size > _BATCH_BYTES:
            yield batch
            batch, total = [], 0
        batch.append(remote)
        total += size
    yield batch


def _text(atom: bytes | str | int) -> str:
    """IMAPClient makes a number of whatever looks like one."""
    return atom.decode(errors="surrogateescape") if isinstance(atom, bytes) else str(atom)


def _seconds(date: datetime | None) -> float | None:
    return date.timestamp() if date else None
