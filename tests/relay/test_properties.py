"""The byte-level code, on generated input. benchmarks/fuzz.py runs the same checks for longer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailfilter.config.addresses import HopUrl, parse_address, parse_hop
from mailfilter.message.stamp import is_ours, stamp
from tests.support import invariants

OURS = [("X-Mailfilter-Folder", "Long\n name")]


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.binary(max_size=3), max_size=30).map(b"".join)


@settings(max_examples=200)
@given(made_of(b"\r", b"\n", b"\r\n", b".", b"\r\n.", b"a"))
def test_data(wire):
    invariants.check_data(wire)


@given(made_of(b"\n", b"\r\n", b" ", b":", b"X-Spam-Flag", b"\nx-mailfilter-Folder:", b"Subject:", b"From "))
def test_stamping(raw):
    invariants.check_stamp(raw)


@given(st.text(max_size=200).map(str.encode) | made_of(b" ", b"word ", b"=?utf-8?q?a?=", b"\r\n", b"x" * 500))
def test_header_values(text):
    invariants.check_header_value(text)


@given(made_of(b"<", b">", b'"', b"\\", b" ", b"@", b":", b"a", b"=", b"\r", b" SIZE=1", b"<a@b>"))
def test_commands(argument):
    invariants.check_command(argument)


@given(made_of(b"250", b"250 ", b"550-", b" ", b"-", b"\r\n", b"\n", b"\r", b"Ok"))
def test_replies(received):
    invariants.check_reply(received)


@pytest.mark.parametrize(
    ("raw", "stamped"),
    [
        (b"A: 1\n\nX-Spam-Flag: YES\n", b"X-Mailfilter-Folder: Long\n name\nA: 1\n\nX-Spam-Flag: YES\n"),
        (b"A: 1\r\nx-spam-flag: YES", b"X-Mailfilter-Folder: Long\r\n name\r\nA: 1\r\n"),
        (b"From me\nA: 1\r\n", b"From me\nX-Mailfilter-Folder: Long\r\n name\r\nA: 1\r\n"),
        (b"From : me\n", b"X-Mailfilter-Folder: Long\n name\nFrom : me\n"),
        (b"X-Spam-Flagged: 1\n", b"X-Mailfilter-Folder: Long\n name\nX-Spam-Flagged: 1\n"),
        (b"", b"X-Mailfilter-Folder: Long\n name\n"),
    ],
)
def test_stamp_examples(raw, stamped):
    assert stamp(raw, OURS) == stamped


@pytest.mark.parametrize(
    ("raw", "tagged"),
    [
        (b"SUBJECT:\n Hi\n\nSubject: body\n", b"SUBJECT:\n [SPAM] Hi\n\nSubject: body\n"),
        (b"Subject: [SPAM] Hi\n", b"Subject: [SPAM] Hi\n"),
        (b"A: 1\n\nSubject: body\n", b"Subject: [SPAM]\nA: 1\n\nSubject: body\n"),
    ],
)
def test_a_subject_is_tagged_once(raw, tagged):
    assert stamp(raw, [], "[SPAM]") == tagged


def test_which_headers_are_ours():
    names = ["x-spam-FLAG", "X-Spam-Status ", "X-Mailfilter-Any", "X-Spam-Level", "X-Mailer", "Subject"]
    assert [is_ours(name) for name in names] == [True, True, True, False, False, False]


@pytest.mark.parametrize(
    ("url", "hop"),
    [
        ("smtp://mx.example.net", HopUrl("smtp", ("mx.example.net", 25))),
        ("LMTP://[::1]:2424/", HopUrl("lmtp", ("::1", 2424))),
        ("lmtp://unix:/run/lmtp", HopUrl("lmtp", "/run/lmtp")),
        ("lmtp:unix:/run/lmtp", HopUrl("lmtp", "/run/lmtp")),
        ("lmtp+unix:///run/lmtp", HopUrl("lmtp", "/run/lmtp")),
        ("smtp:///run/smtp", HopUrl("smtp", "/run/smtp")),
        ("maildir:~/Maildir", HopUrl("maildir", "~/Maildir")),
    ],
)
def test_next_hop_urls(url, hop):
    assert parse_hop(url) == hop


@pytest.mark.parametrize(
    "address", ["", "10025", ":10025", "localhost", "localhost:99999", "unix:", "::1:25"]
)
def test_bad_addresses(address):
    with pytest.raises(ValueError, match="HOST:PORT"):
        parse_address(address)
