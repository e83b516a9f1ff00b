"""Logs in to an IMAP server. The password crosses a network only inside verified TLS."""

import getpass
import ipaddress
import os
import ssl
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError

from mailfilter.config.learning import LearningSettings
from mailfilter.errors import Failure

PASSWORD_VARIABLE = "MAILFILTER_IMAP_PASSWORD"
_WHERE_THE_PASSWORD_GOES = f"put it in a file and give --password-file, or set {PASSWORD_VARIABLE}"
_TIMEOUT_SECONDS = 120


class Account(NamedTuple):
    user: str
    host: str
    port: int
    implicit_tls: bool

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"imap{'s' * self.implicit_tls}://{quote(self.user, safe='@')}@{host}:{self.port}"


def account_in(url: str) -> Account:
    """No error repeats the URL, in case it holds a password."""
    misspelled = Failure("write an IMAP store as imaps://USER@HOST or imaps://USER@HOST:PORT", os.EX_USAGE)
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise misspelled from None
    if parts.password is not None:
        raise Failure(f"others can see a password in the URL; {_WHERE_THE_PASSWORD_GOES}", os.EX_USAGE)
    user = unquote(parts.username or "")
    if not (user and user.isprintable() and parts.hostname) or parts.path.strip("/") or parts.query:
        raise misspelled
    implicit_tls = parts.scheme == "imaps"
    return Account(user, parts.hostname, port or (993 if implicit_tls else 143), implicit_tls)


def connector(account: Account, settings: LearningSettings) -> Callable[[], IMAPClient]:
    """Gets the password now, and logs in each time that it is called."""
    return partial(_log_in, account, _password(account, settings), _tls_context(settings))


def _log_in(account: Account, password: str, context: ssl.SSLContext) -> IMAPClient:
    try:
        client = IMAPClient(
            account.host,
            account.port,
            ssl=account.implicit_tls,
            ssl_context=context,
            timeout=_TIMEOUT_SECONDS,
        )
        try:
            if not account.implicit_tls:
                _start_tls(client, account, context)
            # LOGIN cannot carry text outside ASCII.
            login = client.plain_login if client.has_capability("AUTH=PLAIN") else client.login
            login(account.user, password)
        except BaseException:
            with suppress(OSError):
                client.shutdown()
            raise
    except ssl.SSLCertVerificationError as error:
        raise Failure(
            f"{account}: its certificate is not trusted ({error.verify_message}); "
            "use the host name that it is for, or set learning.imap_ca_file",
            os.EX_CONFIG,
        ) from error
    except LoginError as error:
        raise Failure(
            f"{account}: login refused ({error}); check the user and password", os.EX_NOPERM
        ) from error
    except (OSError, IMAPClientError, UnicodeError) as error:
        raise Failure(f"{account}: cannot connect ({error})") from error
    client.folder_encode = False  # one badly encoded name would fail the whole LIST
    client.normalise_times = False
    return client


def _start_tls(client: IMAPClient, account: Account, context: ssl.SSLContext) -> None:
    if _is_on_this_machine(client) and not client.has_capability("LOGINDISABLED"):
        return
    if not client.has_capability("STARTTLS"):
        raise Failure(
            f"{account} offers no STARTTLS, so the password was not sent; use imaps://", os.EX_CONFIG
        )
    client.starttls(context)


def _is_on_this_machine(client: IMAPClient) -> bool:
    return ipaddress.ip_address(client.socket().getpeername()[0]).is_loopback


def _tls_context(settings: LearningSettings) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=settings.imap_ca_file)
    except OSError as error:
        raise Failure(f"learning.imap_ca_file: {settings.imap_ca_file}: {error}", os.EX_CONFIG) from error


def _password(account: Account, settings: LearningSettings) -> str:
    if file := settings.imap_password_file:
        try:
            return file.read_text("utf-8-sig").strip("\n").partition("\n")[0]
        except OSError as error:
            raise Failure(f"cannot read the password file {file}: {error.strerror}", os.EX_CONFIG) from error
        except UnicodeError:
            raise Failure(f"the password file {file} is not UTF-8; save it as that", os.EX_CONFIG) from None
    if password := os.environ.get(PASSWORD_VARIABLE):
        return password
    if sys.stdin.isatty():
        return getpass.getpass(f"Password for {account}: ")
    raise Failure(f"{account} needs a password; {_WHERE_THE_PASSWORD_GOES}", os.EX_USAGE)
