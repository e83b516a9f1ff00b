"""The Exim that .ci/fetch-exim unpacks, set up from the files in config/exim."""

import os
import re
import subprocess

from tests.support.programs import require_root, unavailable
from tests.support.recipes import PROJECT, recipe

_UNPACKED = PROJECT / ".exim_cache"
_ID = 65534  # nobody's, lent to Exim's account

_SETTINGS = """
primary_hostname = mail.example.org
spool_directory = {folder}/spool
log_file_path = {folder}/spool/%slog
keep_environment = ^NSS_WRAPPER_
queue_only
hostlist relay_from_hosts = 127.0.0.1
acl_smtp_rcpt = accept
acl_smtp_data = data
{main}
begin acl
data:
{acl}
  accept
"""


class Exim:
    """Talks SMTP on its standard input, and keeps what it accepts in its queue."""

    def __init__(self, folder, spamd_port):
        if not _UNPACKED.exists():
            unavailable("Exim is not unpacked; run .ci/fetch-exim")
        require_root()
        self._folder = folder
        (folder / "passwd").write_text(f"root:x:0:0::/:/bin/sh\nDebian-exim:x:{_ID}:{_ID}::/:/bin/false\n")
        (folder / "group").write_text(f"root:x:0:\nDebian-exim:x:{_ID}:\n")
        (folder / "spool").mkdir()
        os.chown(folder / "spool", _ID, _ID)
        self._config = folder / "exim.conf"
        main, acl = (recipe(f"config/exim/{name}.conf", {"783": spamd_port}) for name in ("main", "data-acl"))
        self._config.write_text(_SETTINGS.format(folder=folder, main=main, acl=acl))

    def receive(self, raw, sender, recipient, client):
        """The message as queued, from a client said to have this address."""
        envelope = f"HELO client.example.net\r\nMAIL FROM:<{sender}>\r\nRCPT TO:<{recipient}>\r\nDATA\r\n"
        replies = self._run("-bs", "-oMa", client, stdin=envelope.encode() + raw + b".\r\nQUIT\r\n")
        queued = re.search(rb"250 OK id=(\S+)", replies)
        assert queued, replies
        return self._run("-Mvc", queued[1])

    def _run(self, *words, stdin=b""):
        libraries = [_UNPACKED / "usr/lib", *_UNPACKED.glob("usr/lib/*-linux-*")]
        return subprocess.check_output(
            [_UNPACKED / "usr/sbin/exim4", "-C", self._config, *words],
            input=stdin,
            env={
                "LD_LIBRARY_PATH": os.pathsep.join(map(str, libraries)),
                "LD_PRELOAD": "libnss_wrapper.so",
                "NSS_WRAPPER_PASSWD": self._folder / "passwd",
                "NSS_WRAPPER_GROUP": self._folder / "group",
            },
        )
