"""The milter protocol's packets, version 6: a length, a letter, and mostly NUL-terminated strings.

The numbers are those of libmilter's mfdef.h and mfapi.h. Bytes that make no packet raise `Malformed`.
"""

import struct
from enum import Enum, IntFlag
from typing import NamedTuple

VERSION = 6
LENGTH = struct.Struct("!I")
LONGEST_PACKET = 2**20 + 1024  # the largest size that libmilter can be built for, and a header's name

_NEGOTIATION = struct.Struct("!III")


class Malformed(ValueError):
    pass


class Command(Enum):
    NEGOTIATE = b"O"
    MACROS = b"D"
    CONNECT = b"C"
    HELO = b"H"
    MAIL = b"M"
    RECIPIENT = b"R"
    DATA = b"T"
    HEADER = b"L"
    END_OF_HEADERS = b"N"
    BODY = b"B"
    END_OF_MESSAGE = b"E"
    UNKNOWN = b"U"
    ABORT = b"A"
    NEXT_CLIENT = b"K"
    QUIT = b"Q"


class Option(IntFlag):
    NO_REPLY_HEADER = 0x80
    NO_REPLY_CONNECT = 0x1000
    NO_REPLY_HELO = 0x2000
    NO_REPLY_RECIPIENT = 0x8000
    NO_REPLY_DATA = 0x10000
    NO_REPLY_UNKNOWN = 0x20000
    NO_REPLY_END_OF_HEADERS = 0x40000
    NO_REPLY_BODY = 0x80000
    LEADING_SPACE = 0x100000  # header values come and go with the white space after their colon


# Commands that await a reply, unless the MTA has agreed to the option.
SILENCED_BY = {
    Command.CONNECT: Option.NO_REPLY_CONNECT,
    Command.HELO: Option.NO_REPLY_HELO,
    Command.RECIPIENT: Option.NO_REPLY_RECIPIENT,
    Command.DATA: Option.NO_REPLY_DATA,
    Command.UNKNOWN: Option.NO_REPLY_UNKNOWN,
    Command.HEADER: Option.NO_REPLY_HEADER,
    Command.END_OF_HEADERS: Option.NO_REPLY_END_OF_HEADERS,
    Command.BODY: Option.NO_REPLY_BODY,
}

_ADD_AND_CHANGE_HEADERS = 0x01 | 0x10


class Client(NamedTuple):
    """Who is talking to the MTA."""

    name: bytes = b""
    family: bytes = b"U"  # "4", "6", "L" for a local socket, or "U" for unknown
    address: bytes = b""


def packet(letter: bytes, data: bytes = b"") -> bytes:
    return LENGTH.pack(len(data) + 1) + letter + data


ACCEPT = packet(b"a")
CONTINUE = packet(b"c")


def read_length(prefix: bytes) -> int:
    length: int = LENGTH.unpack(prefix)[0]
    if not 0 < length <= LONGEST_PACKET:
        raise Malformed(f"a packet of {length} bytes; is the client a milter's?")
    return length


def read_command(body: bytes) -> tuple[Command, bytes]:
    try:
        return Command(body[:1]), body[1:]
    except ValueError:
        raise Malformed(f"unknown command {body[:1]!r}") from None


def read_strings(data: bytes, at_least: int = 1) -> list[bytes]:
    *strings, _ = data.split(b"\0")
    if len(strings) < at_least:
        raise Malformed("a packet ends early")
    return strings


def read_macros(data: bytes) -> dict[bytes, bytes]:
    strings = read_strings(data[1:], at_least=0)  # after the letter of the command that they belong to
    return {name.strip(b"{}"): value for name, value in zip(strings[::2], strings[1::2], strict=False)}


def read_client(data: bytes) -> Client:
    name, _, rest = data.partition(b"\0")
    address = rest[3:].rstrip(b"\0")  # after the family and the port
    return Client(name, rest[:1], address.removeprefix(b"IPv6:"))


def negotiate(offer: bytes) -> tuple[Option, bytes]:
    """The options that both sides know, and the reply."""
    if len(offer) < _NEGOTIATION.size:
        raise Malformed("a packet ends early")
    version, actions, offered = _NEGOTIATION.unpack_from(offer)
    if version < VERSION or ~actions & _ADD_AND_CHANGE_HEADERS:
        raise Malformed(f"the MTA offers version {version}, actions {actions:#x}; set milter_protocol = 6")
    options = Option(offered & sum(Option))
    return options, packet(b"O", _NEGOTIATION.pack(VERSION, _ADD_AND_CHANGE_HEADERS, options))


def insert_header(name: bytes, value: bytes) -> bytes:
    """Puts the header in front of all others."""
    return _header_packet(b"i", 0, name, value)


def change_header(name: bytes, occurrence: int, value: bytes) -> bytes:
    """Occurrences of a name count from 1. An empty value deletes the header."""
    return _header_packet(b"m", occurrence, name, value)


def refuse(reply: str) -> bytes:
    """Both libmilter and Postfix read a lone "%" as the start of a format."""
    return packet(b"y", reply.replace("%", "%%").encode() + b"\0")


def _header_packet(letter: bytes, index: int, name: bytes, value: bytes) -> bytes:
    # The MTA adds the CR of a folded line itself.
    return packet(letter, LENGTH.pack(index) + name + b"\0" + value.replace(b"\r\n", b"\n") + b"\0")
