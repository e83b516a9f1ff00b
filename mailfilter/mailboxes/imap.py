"""A STORE on an IMAP server. It is only read: folders are opened by EXAMINE and bodies by BODY.PEEK.

A message's key is its folder's UIDVALIDITY and its UID (RFC 3501, 2.3.1.1), so it is downloaded once.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, cast

from imapclient import IMAPClient

from mailfilter.config.learning import LearningSettings
from mailfilter.errors import Failure
from mailfilter.mailboxes.folders import Entry, tags_among
from mailfilter.mailboxes.imap_login import account_in, connector
from mailfilter.mailboxes.imap_session import Session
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
        self._session = Session(connector(account, settings))

    def close(self) -> None:
        self._session.close()

    def folders(self) -> list[ImapFolder]:
        with self._session.client() as client:
            spaces = client.namespace() if client.has_capability("NAMESPACE") else (None,) * 3
            listed = client.list_folders()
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
        with self._session.client() as client:
            if not client.has_capability("CONDSTORE"):
                return ""  # nothing would show that flags have changed
            status = client.folder_status(mailbox, ["UIDVALIDITY", "UIDNEXT", "MESSAGES", "HIGHESTMODSEQ"])
        return str(sorted(status.items())) if status.get(b"HIGHESTMODSEQ") else ""

    def listing(self, mailbox: bytes) -> tuple[int, dict[int, Any]]:
        """The folder's UIDVALIDITY, and each message's flags and date by UID."""
        with self._session.client() as client:
            opened = client.select_folder(mailbox, readonly=True)
            # IMAPClient.fetch drops the replies for a UID that was not listed one by one.
            uids = _uids(client, opened[b"EXISTS"])
            messages: dict[int, Any] = {}
            for start in range(0, len(uids), _BATCH_MESSAGES):
                messages |= client.fetch(uids[start : start + _BATCH_MESSAGES], ["FLAGS", "INTERNALDATE"])
        return opened[b"UIDVALIDITY"], messages

    def fetch(self, sources: Sequence[Source]) -> Iterator[Sequence[Source]]:
        for _, group in groupby(cast("Sequence[_Remote]", sources), lambda remote: remote.folder.mailbox):
            remotes = list(group)
            for start in range(0, len(remotes), _BATCH_MESSAGES):
                yield from self._download(remotes[start : start + _BATCH_MESSAGES])

    def _download(self, remotes: Sequence[_Remote]) -> Iterator[Sequence[Source]]:
        """Halves the messages until they fit in memory together, or the one that fails is singled out."""
        try:
            sources = self._bodies(remotes)
        except Failure as error:
            hopeless = self._session.lost or len(remotes) == 1
            sources = [Unreadable(remote.name, error) for remote in remotes] if hopeless else None
        if sources is None:
            yield from self._download(remotes[: len(remotes) // 2])
            yield from self._download(remotes[len(remotes) // 2 :])
        else:
            yield sources

    def _bodies(self, remotes: Sequence[_Remote]) -> list[Source] | None:
        """None if they are too much for one batch."""
        with self._session.client() as client:
            opened = client.select_folder(remotes[0].folder.mailbox, readonly=True)
            uids = [remote.uid for remote in remotes if remote.validity == opened[b"UIDVALIDITY"]]
            size = sum(items.get(b"RFC822.SIZE", 0) for items in client.fetch(uids, ["RFC822.SIZE"]).values())
            if size > _BATCH_BYTES and len(remotes) > 1:
                return None
            if size > LARGEST:
                raise too_large()
            replies = client.fetch(uids, ["BODY.PEEK[]"])
        raws = [replies.get(remote.uid, {}).get(b"BODY[]") for remote in remotes]
        return [
            Unreadable(remote.name, FileNotFoundError("expunged")) if raw is None else Held(remote.name, raw)
            for remote, raw in zip(remotes, raws, strict=True)
        ]


def _uids(client: IMAPClient, count: int) -> list[int]:
    """In pages, because imaplib refuses a reply line of over a million bytes."""
    page = 50_000
    ranges = [f"{first}:{min(first + page, count)}" for first in range(1, count + 1, page)]
    return sorted({uid for numbers in ranges for uid in client.search(numbers)})


def _text(atom: bytes | str | int) -> str:
    """IMAPClient makes a number of whatever looks like one."""
    return atom.decode(errors="surrogateescape") if isinstance(atom, bytes) else str(atom)


def _seconds(date: datetime | None) -> float | None:
    return date.timestamp() if date else None
