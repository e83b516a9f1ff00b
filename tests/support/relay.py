"""Runs the real `mailfilter serve` for a test."""

import email
import email.policy
import signal
import smtplib
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml

from tests.support.command import PROGRAM, Command
from tests.support.daemons import PATIENCE, eventually, free_port

SENDER = "desk@example.org"
RECIPIENT = "me@example.net"


def crlf(raw):
    return raw.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


class Relay:
    """`command` runs other commands on the same state and config, as in `relay.command("learn", ...)`."""

    def __init__(self, folder, settings=None, state=None):
        folder.mkdir(exist_ok=True)
        self.port = free_port()
        self.command = Command(folder)
        if state:
            self.command.state = state
            self.command.environment["MAILFILTER_STATE"] = str(state)
        self.state, self.config = self.command.state, self.command.config
        self.process = None
        self._log = folder / "serve.log"
        self.configure(settings or {})

    def configure(self, settings):
        """Writes the config file. Unless it says otherwise: one worker, on `port`."""
        serve = {"listen": f"127.0.0.1:{self.port}", "workers": 1} | settings.get("serve", {})
        self.config.write_text(yaml.safe_dump(settings | {"serve": serve}))

    def start(self, *flags, program=PROGRAM, **options):
        """Returns once the service is ready. `options` are Popen's."""
        self._log.touch()
        earlier = self.log().count("ready: ")
        options = {"env": self.command.environment} | options
        with self._log.open("ab") as log:
            self.process = subprocess.Popen([*program, "serve", *map(str, flags)], stderr=log, **options)
        eventually(lambda: self.log().count("ready: ") > earlier or self.process.poll() is not None, self.log)
        assert self.process.poll() is None, self.log()

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(PATIENCE)

    def reload(self):
        """Returns once the service has taken or refused the config, and no old child is left."""
        earlier, old = self.log().count("reloaded"), set(self.children())
        self.process.send_signal(signal.SIGHUP)
        eventually(lambda: self.log().count("reloaded") > earlier, self.log)
        if "not reloaded" not in self.logged("reloaded")[-1]:
            eventually(lambda: old.isdisjoint(self.children()), self.log)

    def children(self):
        pid = self.process.pid
        return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    def workers(self):
        """The children that run an event loop. With --web, that process is among them."""
        return [child for child in self.children() if _polls(child)]

    def log(self):
        return self._log.read_text()

    def logged(self, text):
        """The log's lines with this text, once there are any."""
        return eventually(lambda: [line for line in self.log().splitlines() if text in line], self.log)

    def client(self):
        return smtplib.SMTP("127.0.0.1", self.port, "client.example.org", timeout=PATIENCE)

    def send(self, raw, to=RECIPIENT, sender=SENDER):
        """Sends with CRLF line ends, and returns the refused recipients."""
        with self.client() as client:
            return client.sendmail(sender, to, crlf(raw))

    def delivered(self):
        """The files in the default Maildir, in any folder."""
        return sorted((self.state / "Maildir").glob("**/new/*"))


def _polls(pid):
    with suppress(FileNotFoundError):
        return any("eventpoll" in str(link.readlink()) for link in Path(f"/proc/{pid}/fd").iterdir())
    return False


@contextmanager
def running_relay(folder, settings=None, *flags, state=None, **options):
    relay = Relay(folder, settings, state)
    try:
        relay.start(*flags, **options)
        yield relay
    finally:
        relay.stop()


def begin(client, *recipients, hello="EHLO", sender=SENDER):
    """Takes a connection as far as the text of a message. Returns the codes for the recipients."""
    assert client.docmd(f"{hello} client.example.org")[0] == 250
    assert client.docmd(f"MAIL FROM:<{sender}>")[0] == 250
    codes = [client.docmd(f"RCPT TO:<{recipient}>")[0] for recipient in recipients or [RECIPIENT]]
    assert client.docmd("DATA")[0] == 354
    return codes


def outcome(relay, raw, **envelope):
    """The code and text of the reply that decided a message's fate."""
    try:
        relay.send(raw, **envelope)
    except smtplib.SMTPRecipientsRefused as error:
        return next(iter(error.recipients.values()))
    except smtplib.SMTPResponseException as error:
        return error.smtp_code, error.smtp_error
    return 250, b""


def headers_of(data):
    return email.message_from_bytes(data, policy=email.policy.default)
