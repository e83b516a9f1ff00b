"""Debian's Dovecot in a scratch folder, with IMAP and LMTP on loopback. Any user name logs in.

with running_dovecot(tls=True) as dovecot, dovecot.imap("user@example.org") as imap:
    imap.append("INBOX", raw)
"""

import grp
import os
import pwd
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import trustme
from imapclient import IMAPClient

from tests.support.daemons import free_port, public_folder, running
from tests.support.programs import require
from tests.support.recipes import PROJECT, recipe

PASSWORD = "correct-horse"

# Dovecot will not handle mail as root. Anyone else runs all of it as themselves.
MAIL_ACCOUNT = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
_LOGIN_ACCOUNT = "dovenull" if os.geteuid() == 0 else MAIL_ACCOUNT.pw_name

_SETTINGS = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
listen = 127.0.0.1
protocols = imap lmtp
hostname = mail.example.org
postmaster_address = postmaster@example.org
default_login_user = {login}
default_internal_user = {account.pw_name}
default_internal_group = {group}
first_valid_uid = 1
disable_plaintext_auth = no
auth_failure_delay = 0
mail_fsync = never
mail_max_userip_connections = 100
mail_location = maildir:~/Maildir
ssl = no
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={account.pw_uid} gid={account.pw_gid} home={root}/home/%u allow_all_users=yes
}}
namespace inbox {{
  inbox = yes
  separator = {separator}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {imap_port}
  }}
  inet_listener imaps {{
    port = {imaps_port}
  }}
}}
service auth {{
  inet_listener {{
    port = {auth_port}
  }}
}}
service lmtp {{
  inet_listener scratch {{
    port = {lmtp_port}
  }}
}}
"""


@dataclass(frozen=True)
class Dovecot:
    root: Path
    imap_port: int
    imaps_port: int  # 0 without TLS
    lmtp_port: int
    auth_port: int  # SASL for Postfix

    @property
    def authority(self):
        """The PEM file that vouches for "localhost" and 127.0.0.1, when TLS is on."""
        return self.root / "authority.pem"

    def maildir(self, user):
        return self.root / "home" / user / "Maildir"

    def imap(self, user):
        client = IMAPClient("127.0.0.1", self.imap_port, ssl=False, timeout=60)
        client.login(user, PASSWORD)
        return client

    def log(self):
        return (self.root / "log").read_text(errors="replace")


@contextmanager
def running_dovecot(settings="", *, tls=False, separator="/"):
    """`settings` is appended to dovecot.conf. With `tls`, imap_port offers STARTTLS too."""
    require("dovecot")
    with public_folder() as root:
        dovecot = Dovecot(root, free_port(), free_port() if tls else 0, free_port(), free_port())
        (root / "home").mkdir()
        os.chown(root / "home", MAIL_ACCOUNT.pw_uid, MAIL_ACCOUNT.pw_gid)
        base = _SETTINGS.format(
            **vars(dovecot),
            account=MAIL_ACCOUNT,
            group=grp.getgrgid(MAIL_ACCOUNT.pw_gid).gr_name,
            login=_LOGIN_ACCOUNT,
            password=PASSWORD,
            separator=separator,
        )
        conf = root / "dovecot.conf"
        conf.write_text(base + (_tls_settings(dovecot) if tls else "") + settings)
        process = subprocess.Popen([require("dovecot"), "-F", "-c", conf])
        with running(process, dovecot.imap_port):
            yield dovecot


def _tls_settings(dovecot):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(dovecot.authority)
    pem = dovecot.root / "server.pem"
    authority.issue_cert("localhost", "127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    return f"ssl = yes\nssl_cert = <{pem}\nssl_key = <{pem}\n"


@contextmanager
def running_recipe(program, settings="", *, changes=None, **options):
    """Dovecot with the files of config/dovecot, which run `program`. `changes` are an administrator's."""
    with public_folder() as scripts:
        places = {"/etc/dovecot/mailfilter": scripts, "/usr/local/bin/mailfilter": program} | (changes or {})
        for file in (PROJECT / "config/dovecot").iterdir():
            (scripts / file.name).write_text(recipe(file, places))
            shutil.copymode(file, scripts / file.name)
        with running_dovecot(f"{settings}\n!include {scripts}/*.conf\n", **options) as dovecot:
            subprocess.run([require("sievec"), "-c", dovecot.root / "dovecot.conf", scripts], check=True)
            yield dovecot
