"""A next hop that keeps what it is sent, and misbehaves on request. It shares no code with the relay."""

import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from typing import NamedTuple

EXTENSIONS = ["PIPELINING", "SIZE", "8BITMIME", "SMTPUTF8", "DSN", "AUTH PLAIN", "XFORWARD NAME ADDR IDENT"]
HANG_UP, SAY_NOTHING = "hang up", "say nothing"
_OUR_HEADERS = re.compile(rb"(?:X-(?:Spam-Flag|Spam-Status|Mailfilter-\w+):.*\r\n(?:[ \t].*\r\n)*)*")


class Mail(NamedTuple):
    commands: list[str]  # since the greeting or the previous message
    recipients: list[str]
    data: bytes

    @property
    def original(self):
        """Without the relay's headers in front."""
        return self.data[_OUR_HEADERS.match(self.data).end() :]


class Sink(socketserver.ThreadingTCPServer):
    """`answers` maps the start of a command to what happens instead of success: a reply, HANG_UP or
    SAY_NOTHING. "greeting" stands for the greeting, "text" for the middle of a message, and
    ". <recipient>" for its end."""

    daemon_threads = allow_reuse_address = True
    request_queue_size = 256

    def __init__(self, address, tls=None):
        self.address_family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
        super().__init__(address, _Conversation)
        self.tls = tls
        self.extensions = EXTENSIONS
        self.answers = {}
        self.mail = []
        self.connections = []

    @property
    def port(self):
        return self.server_address[1]

    def keep(self, mail):
        self.mail.append(mail)

    def reset(self):
        self.drop_connections()
        self.extensions, self.answers, self.mail, self.connections = EXTENSIONS, {}, [], []

    def drop_connections(self, last_words=b""):
        for connection in self.connections:
            with suppress(OSError):
                connection.sendall(last_words)
                connection.shutdown(socket.SHUT_RDWR)


class _Conversation(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connections.append(self.request)
        self.lines = self.request.makefile("rb")
        self.commands, self.recipients, self.lmtp = [], [], False
        with suppress(OSError):
            self.answer("greeting", "220 sink.example.net")
            while line := self.lines.readline():
                self.obey(line.decode(errors="surrogateescape").removesuffix("\r\n"))

    def obey(self, command):
        verb = command.partition(" ")[0]
        self.commands.append(command)
        if verb in ("EHLO", "LHLO"):
            self.commands, self.lmtp = [], verb == "LHLO"
            offers = [*self.server.extensions, *(["STARTTLS"] if self.server.tls else [])]
            self.answer(command, "".join(f"250-{line}\r\n" for line in ["sink", *offers]) + "250 HELP")
        elif verb == "STARTTLS":
            self.answer(command, "220 Go on")
            self.request = self.server.tls.wrap_socket(self.request, server_side=True)
            self.server.connections.append(self.request)
            self.lines = self.request.makefile("rb")
        elif verb == "DATA":
            if self.answer(command, "354 Go on"):
                self.receive()
        elif self.answer(command, f"250 2.0.0 {verb} is fine") and verb == "RCPT":
            self.recipients.append(command[command.index("<") + 1 : command.rindex(">")])

    def receive(self):
        """As lenient as a server can be: any line feed ends a line, and so the message."""
        lines = []
        while (line := self.lines.readline()).rstrip(b"\r\n") != b".":
            if not line:
                raise ConnectionError
            if "text" in self.server.answers:
                self.answer("text", "")
            lines.append(line.removeprefix(b"."))
        self.server.keep(Mail(self.commands[:-1], self.recipients, b"".join(lines)))
        for recipient in self.recipients if self.lmtp else self.recipients[:1]:
            self.answer(f". <{recipient}>", f"250 2.0.0 Kept for {recipient!a}")
        self.commands, self.recipients = [], []

    def answer(self, event, usual):
        """True if the answer was the usual one."""
        answers = list(self.server.answers.items())
        answer = next((answer for start, answer in answers if event.startswith(start)), usual)
        if answer == SAY_NOTHING:
            self.lines.read()
        if answer in (HANG_UP, SAY_NOTHING):
            raise ConnectionError
        self.request.sendall(f"{answer}\r\n".encode())
        return answer == usual


@contextmanager
def running_sink(address=("127.0.0.1", 0), tls=None):
    with Sink(address, tls) as sink:
        threading.Thread(target=sink.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield sink
        finally:
            sink.shutdown()
            sink.drop_connections()
