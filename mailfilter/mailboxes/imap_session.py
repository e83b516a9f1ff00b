"""A connection to an IMAP server whose errors are Failures, and which is made again when it drops.

Dovecot hangs up when it meets a damaged message. Without a new connection, that one
message would keep the rest of the mailbox from ever being learned.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from mailfilter.errors import Failure

_MOST_DROPS = 100  # singling out a damaged message takes about ten


class Session:
    def __init__(self, connect: Callable[[], IMAPClient]) -> None:
        self._connect = connect
        self._client: IMAPClient | None = connect()
        self._drops = 0
        self.lost: Failure | None = None  # set once it is no use trying again

    def close(self) -> None:
        if self._client:
            with suppress(OSError, IMAPClientError):
                self._client.logout()

    @contextmanager
    def client(self) -> Iterator[IMAPClient]:
        """Logged in, but perhaps with no folder open."""
        client = self._client = self._client or self._reconnect()
        try:
            yield client
        except (OSError, IMAPClientAbortError) as error:
            with suppress(OSError):
                client.shutdown()
            self._client = None
            self._drops += 1
            failure = Failure(f"the connection was lost ({error})")
            if self._drops >= _MOST_DROPS or isinstance(error, TimeoutError):
                self.lost = failure
            raise failure from error
        except IMAPClientError as error:
            raise Failure(f"the server refused: {error}", os.EX_UNAVAILABLE) from error

    def _reconnect(self) -> IMAPClient:
        if self.lost:
            raise self.lost
        try:
            return self._connect()
        except Failure as failure:
            self.lost = failure
            raise
