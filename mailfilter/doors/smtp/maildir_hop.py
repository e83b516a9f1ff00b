"""Delivery into Maildir++ folders. A copy counts as safe once its file and its directory are synced.

With users configured each has a Maildir of their own, and an address that is nobody's is refused.
"""

import asyncio
import errno
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from mailfilter.config.users import UserSettings
from mailfilter.doors.log import log
from mailfilter.doors.smtp.commands import Party
from mailfilter.doors.smtp.hop import Content, FolderOf
from mailfilter.doors.smtp.reply import Refusal
from mailfilter.mailboxes.names import directory_of

USER_PLACEHOLDER = "{user}"
_LONGEST_NAME = 255


class MaildirHop:
    replies_per_recipient = False
    honours_dsn = False

    def __init__(self, path: str, users: UserSettings, host_name: str) -> None:
        self._path = str(Path(path).expanduser())
        self._users = users
        self.host_name = host_name

    def delivery(self) -> "MaildirDelivery":
        return MaildirDelivery(self)

    def close(self) -> None:
        pass

    def maildir_of(self, recipient: str) -> Path:
        if not self._users.configured:
            return Path(self._path)
        name = _directory_name(self._users.owner_of([recipient]))
        if not 0 < len(name) <= _LONGEST_NAME:
            raise Refusal("550 5.1.1 No such user here")
        if USER_PLACEHOLDER in self._path:
            return Path(self._path.replace(USER_PLACEHOLDER, name))
        return Path(self._path, name)


class MaildirDelivery:
    def __init__(self, hop: MaildirHop) -> None:
        self._hop = hop
        self._return_path = b""
        self._recipients: list[tuple[Path, str]] = []  # each one's Maildir and address

    async def start(self, sender: Party, forwarded: dict[str, str]) -> str:
        # RFC 5321 section 4.4: final delivery keeps the envelope's sender.
        self._return_path = f"Return-Path: <{sender.address}>\r\n".encode(errors="surrogateescape")
        return "250 2.1.0 Ok"

    async def add(self, recipient: Party) -> str:
        self._recipients.append((self._hop.maildir_of(recipient.mailbox), recipient.mailbox))
        return "250 2.1.5 Ok"

    async def send(self, content: Content, folder_of: FolderOf) -> list[str]:
        name = f"{int(time.time())}.R{secrets.token_hex(12)}.{self._hop.host_name}"
        copies = {maildir: folder_of(address) for maildir, address in self._recipients}
        try:
            await asyncio.to_thread(self._file_all, content, copies, name)
        except OSError as error:
            log(f"cannot write to the Maildir: {error}")
            raise storage_refusal(error) from None
        return ["250 2.0.0 Delivered"] * len(self._recipients)

    def close(self) -> None:
        pass

    def _file_all(self, content: Content, copies: dict[Path, str], name: str) -> None:
        """Every user's copy, or none: SMTP has one reply for them all."""
        folders = [_prepare(maildir, folder) for maildir, folder in copies.items()]
        try:
            for path in folders:
                self._write(path / "tmp" / name, content)
            for path in folders:
                (path / "tmp" / name).rename(path / "new" / name)
                _sync(path / "new")
        except BaseException:
            for leftover in (path / part / name for path in folders for part in ("tmp", "new")):
                with suppress(OSError):
                    leftover.unlink()
            raise

    def _write(self, path: Path, content: Content) -> None:
        with path.open("xb") as file:
            file.write(self._return_path)
            file.writelines(content())
            file.flush()
            os.fsync(file.fileno())


def storage_refusal(error: OSError) -> Refusal:
    code = "452 4.3.1" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "451 4.3.0"
    return Refusal(f"{code} Cannot store the message: {error.strerror}")


def _directory_name(user: str) -> str:
    """One path component, and a different one for each user: a stranger may have chosen the address."""
    name = quote(user, safe="@+=", errors="surrogateescape")
    return f"%2E{name[1:]}" if name.startswith(".") else name


def _prepare(maildir: Path, folder: str) -> Path:
    """The folder's directory, made if need be. One that a Maildir cannot name falls back to INBOX."""
    path = maildir
    with suppress(ValueError):
        path = maildir / directory_of(folder)
    for directory in {maildir, path}:
        for part in ("tmp", "new", "cur"):
            _make(directory / part)
    if path != maildir and not (path / "maildirfolder").exists():
        (path / "maildirfolder").touch()
    return path


def _make(directory: Path) -> None:
    if not directory.is_dir():
        _make(directory.parent)
        directory.mkdir(exist_ok=True)
        _sync(directory.parent)


def _sync(directory: Path) -> None:
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
