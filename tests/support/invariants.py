"""What must hold of the protocol and header code for any bytes, checked against slow, plain models."""

import base64
import re

from mailfilter.doors.smtp.commands import parse_party, parse_xforward
from mailfilter.doors.smtp.data import DataDecoder, encode_data
from mailfilter.doors.smtp.reply import Refusal, split_reply
from mailfilter.engine.headers import encode
from mailfilter.message.stamp import stamp, stamp_header
from mailfilter.text.display import printable


def _cut(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


def _decode(chunks):
    decoder, text, chunks = DataDecoder(), b"", iter(chunks)
    while decoder.rest is None:
        text += decoder.feed(next(chunks))
    return text, decoder.rest + b"".join(chunks)


def check_data(wire):
    wire += b"\r\n.\r\n"
    lines = wire.split(b"\r\n")
    end = lines.index(b".")
    unstuffed = b"".join(line.removeprefix(b".").replace(b"\n..", b"\n.") + b"\r\n" for line in lines[:end])
    expected = re.sub(rb"\r\n|\r|\n", b"\r\n", unstuffed)

    for size in (1, 2, 3, 7, len(wire)):
        assert _decode(_cut(wire, size)) == (expected, b"\r\n".join(lines[end + 1 :]))
        sent = b"".join(encode_data(_cut(expected, size)))
        assert _decode([sent]) == (expected, b"")
        assert sent.splitlines().count(b".") == 1  # even to a server that ends lines at CR or LF


def check_stamp(raw):
    lines = re.findall(rb"[^\n]*\n|[^\n]+", raw)
    end = next((n for n, line in enumerate(lines) if line in (b"\n", b"\r\n")), len(lines))
    kept, dropping = [], False
    for line in lines[:end]:
        if not line.startswith((b" ", b"\t")):
            name = re.match(rb"[!-9;-~]*", line)[0].lower()
            dropping = name in (b"x-spam-flag", b"x-spam-status") or name.startswith(b"x-mailfilter-")
        if not dropping:
            kept.append(line)
    shield = b"X-Mailfilter-Stray:\r\n" if raw.startswith((b" ", b"\t")) else b""

    ours = [("X-Mailfilter-Folder", "INBOX")]
    expected = b"X-Mailfilter-Folder: INBOX\r\n" + shield + b"".join(kept)
    assert stamp_header(b"".join(lines[:end]), ours, None) == expected
    assert stamp(raw, ours, "[SPAM]").endswith(b"".join(lines[end:]))


def check_header_value(data):
    name, text = "X-Mailfilter-Summary", data.decode(errors="surrogateescape")
    lines = f"{name}: {encode(name, text)}".split("\n")
    assert all(re.fullmatch(r" [!-~][ -~]*", line) for line in lines[1:])
    assert all(line.isascii() and line.isprintable() and len(line) <= 998 for line in lines)

    value = "".join(lines).removeprefix(f"{name}: ")
    if "=?" in value:
        assert max(map(len, lines)) <= 76
        words = [re.fullmatch(r"=\?utf-8\?b\?(.+)\?=", word)[1] for word in value.split(" ")]
        value = "".join(base64.b64decode(word).decode() for word in words)
    assert value == printable(text)


def check_command(data):
    """What is accepted goes on as one line, and means the same there."""
    text = data.decode(errors="surrogateescape")
    try:
        party = parse_party(f"TO:{text}", "TO:")
        assert not re.search("[\r\n\0]", str(party))
        assert parse_party(f"TO:{party}", "TO:") == party
    except Refusal as refusal:
        assert refusal.reply.startswith("501 ")
    try:
        assert not any(re.search("[\r\n\0 ]", value) for value in parse_xforward(text).values())
    except Refusal as refusal:
        assert refusal.reply.startswith("501 ")


def check_reply(received):
    try:
        parts = split_reply(received)
    except ValueError:
        return
    if parts:
        reply, rest = parts
        assert re.fullmatch(r"([2-5]\d\d-[ -~]*\r\n)*[2-5]\d\d( [ -~]*)?", reply)
        consumed = received[: len(received) - len(rest)]
        assert consumed + rest == received
        assert split_reply(consumed) == (reply, b"")
        assert all(split_reply(consumed[:length]) is None for length in range(len(consumed)))


CHECKS = (check_data, check_stamp, check_header_value, check_command, check_reply)
