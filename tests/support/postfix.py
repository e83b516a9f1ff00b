"""Debian's Postfix in a scratch folder on loopback, set up from the files in config/postfix.

It delivers example.org to Dovecot, and everything else to `outside_port`. 127.0.0.1 is its own
network, so a stranger connects from 127.0.0.2. What it cannot deliver at once, it bounces.
"""

import shutil
import smtplib
import ssl
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.daemons import free_port, public_folder, running
from tests.support.dovecot import PASSWORD, Dovecot
from tests.support.programs import require, require_root
from tests.support.recipes import PROJECT, recipe

STRANGER = "127.0.0.2"

_DEBIAN_SERVICES = Path("/usr/share/postfix/master.cf.dist")
_QUEUES = "active bounce corrupt defer deferred flush hold incoming maildrop private public saved trace"

_SETTINGS = """
compatibility_level = 3.6
queue_directory = {root}/queue
data_directory = {root}/data
maillog_file = {root}/log
maillog_file_prefixes = {root}
myhostname = mail.example.org
mydestination =
mynetworks = 127.0.0.1
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
alias_maps =
in_flow_delay = 0
maximal_queue_lifetime = 0
bounce_queue_lifetime = 0
smtp_dns_support_level = disabled
smtpd_peername_lookup = no
smtpd_authorized_xclient_hosts = {stranger}
smtpd_tls_chain_files = {dovecot.root}/server.pem
smtpd_sasl_type = dovecot
smtpd_sasl_path = inet:127.0.0.1:{dovecot.auth_port}
relayhost = [127.0.0.1]:{outside_port}
virtual_mailbox_domains = example.org
virtual_transport = lmtp:inet:127.0.0.1:{dovecot.lmtp_port}
virtual_alias_maps = inline:{{forwarded@example.org=away@example.net}}
"""


@dataclass(frozen=True)
class Postfix:
    root: Path
    smtp_port: int
    submission_port: int
    dovecot: Dovecot

    def smtp(self, source=STRANGER):
        return smtplib.SMTP("127.0.0.1", self.smtp_port, "client.example.net", 60, (source, 0))

    def submission(self, user):
        client = smtplib.SMTP("127.0.0.1", self.submission_port, "client.example.net", 60, (STRANGER, 0))
        client.starttls(context=ssl.create_default_context(cafile=self.dovecot.authority))
        client.login(user, PASSWORD)
        return client

    def sendmail(self, sender, recipients, raw):
        command = [require("sendmail"), "-C", self.root, "-f", sender, *recipients]
        subprocess.run(command, input=raw, check=True)

    def log(self):
        return (self.root / "log").read_text(errors="replace")


@contextmanager
def running_postfix(name, places, dovecot, outside_port):
    """`name` is a recipe's, and `places` has the test's ports for the recipe's. Dovecot needs TLS on."""
    postconf = require("postconf")
    require_root()
    with public_folder() as root:
        postfix = Postfix(root, free_port(), free_port(), dovecot)
        places = places | {
            "\nsmtp      inet": f"\n{postfix.smtp_port} inet",
            "\nsubmission inet": f"\n{postfix.submission_port} inet",
        }
        base = _SETTINGS.format(root=root, dovecot=dovecot, outside_port=outside_port, stranger=STRANGER)
        (root / "main.cf").write_text(base + _fragments(name, "main.cf", places))
        services = recipe(_DEBIAN_SERVICES, places) + _fragments(name, "master.cf", places)
        (root / "master.cf").write_text(services)
        for table in (PROJECT / "config/postfix").glob("mailfilter_*"):
            shutil.copy(table, root)
        _make_folders(root)

        daemons = subprocess.check_output([postconf, "-dh", "daemon_directory"], text=True).strip()
        with running(subprocess.Popen([f"{daemons}/master", "-c", root]), postfix.smtp_port):
            yield postfix


def _fragments(name, kind, places):
    """Postfix takes the last of two entries with the same name, so these can simply be appended."""
    files = [PROJECT / f"config/postfix/{prefix}.{kind}" for prefix in ("common", name)]
    return "".join(recipe(file, places) for file in files if file.exists())


def _make_folders(root):
    (root / "queue/pid").mkdir(parents=True)
    for folder in [root / "data", *(root / "queue" / queue for queue in _QUEUES.split())]:
        folder.mkdir()
        shutil.chown(folder, "postfix", "postdrop")
        folder.chmod(0o730)
