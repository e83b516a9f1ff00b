"""SMTP replies. A reply is its text on the wire, without the last line end: "250 2.0.0 Ok"."""

import re

_REPLY = re.compile(rb"(?:[2-5][0-9][0-9]-[^\n]*\n)*+[2-5][0-9][0-9](?: [^\n]*|\r)?\n")
_WHOLE_LINES = re.compile(rb"(?:[2-5][0-9][0-9]-[^\n]*\n)*+[^\n]*\n")
_PRINTABLE = bytes(byte if 32 <= byte < 127 or byte == ord("\n") else ord("?") for byte in range(256))


class Refusal(Exception):
    """A command fails with this 4xx or 5xx reply. Any other exception becomes a 451."""

    def __init__(self, reply: str) -> None:
        super().__init__(reply)
        self.reply = reply


def split_reply(received: bytes) -> tuple[str, bytes] | None:
    """The first reply, made safe to repeat, and the bytes after it. None until it is whole."""
    if match := _REPLY.match(received):
        return printable_lines(match[0])[:-2].decode(), received[match.end() :]
    if _WHOLE_LINES.match(received):
        raise ValueError("its reply is not SMTP")
    return None


def printable_lines(text: bytes) -> bytes:
    """Lines that end in CRLF, with "?" for every other byte outside printable ASCII."""
    return text.replace(b"\r\n", b"\n").translate(_PRINTABLE).replace(b"\n", b"\r\n")


def code_of(reply: str) -> int:
    return int(reply[:3])
