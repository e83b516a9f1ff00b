import bz2
import gzip
import io
import lzma
import os
import re
import sys

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from mailfilter.errors import Failure
from mailfilter.mailboxes import mbox as mbox_reader
from mailfilter.mailboxes import sources
from mailfilter.mailboxes.paths import find_messages
from tests.support.mail import letter
from tests.support.mailboxes import FROM_LINE, Maildir, mbox, note

A, B, C = note(), note(), note()
COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstandard.compress]


def messages(*paths):
    return [source.read() for source in find_messages([str(path) for path in paths])]


@pytest.fixture
def saved(tmp_path):
    def save(data, name="file"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        return path

    return save


def test_messages_come_in_the_order_given_and_are_named(saved):
    box, single = saved(mbox(A, B), "box"), saved(mbox(C), "single")
    found = list(find_messages([str(single), str(box)]))
    assert [source.name for source in found] == [str(single), f"{box}:1", f"{box}:2"]
    assert [source.read() for source in found] == [C, A, B]


def test_a_folder_gives_its_files_by_name_without_clutter(saved, tmp_path):
    for name, data in {"2.eml": B, "1.eml": A, "new/3": C, ".DS_Store": b"x", "Inbox.msf": b"x"}.items():
        saved(data, name)
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert messages(tmp_path) == [A, B, C]


def test_a_maildir_gives_only_its_own_live_messages(tmp_path):
    maildir = Maildir(tmp_path)
    maildir.add("INBOX", A)
    maildir.add("INBOX", note(), flags="ST")
    maildir.add("Junk", note())
    (tmp_path / "new" / "9").write_bytes(B)
    (tmp_path / "tmp" / "1").write_bytes(C)
    (tmp_path / "dovecot-uidlist").write_text("3 V1 N1\n")
    assert messages(tmp_path) == [A, B]


def test_a_pipe_in_a_maildir_does_not_block(tmp_path):
    os.mkfifo(Maildir(tmp_path).root / "cur" / "1")
    assert messages(tmp_path) == [b""]


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_compression_is_undone(saved, compress):
    assert messages(saved(compress(A), "one"), saved(compress(mbox(B, C)), "two")) == [A, B, C]


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_a_cut_or_huge_compressed_file_is_refused(saved, compress, monkeypatch):
    with pytest.raises(Failure, match="damaged"):
        messages(saved(compress(A)[:-12]))
    monkeypatch.setattr(sources, "LARGEST", 1 << 20)
    with pytest.raises(Failure, match="larger than 1 MB"):
        messages(saved(compress(b"x" * (2 << 20))))


def test_standard_input_and_pipes(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(mbox(A, B))))
    reading, writing = os.pipe()
    os.write(writing, C)
    os.close(writing)
    assert messages("-", f"/dev/fd/{reading}") == [A, B, C]
    os.close(reading)


def test_a_missing_file_keeps_its_place(saved):
    first, missing, last = find_messages([str(saved(A, "a")), "no/such/file", str(saved(B, "b"))])
    assert (first.read(), missing.name, last.read()) == (A, "no/such/file", B)
    with pytest.raises(FileNotFoundError):
        missing.read()


@pytest.mark.parametrize(
    "separator",
    [
        b"From - Mon Jan 05 10:00:00 2026\n",
        b"From \n",
        b"From desk@example.org\n",
        b"From - Mon, 5 Jan 2026 10:00:00 GMT\n",
        b"From MAILER-DAEMON  Mon Jan  5 10:00 JST 2026\n",
        b"From 17@xxx Mon Jan 05 10:00:00 +0000 2026\n",
        b"From desk at example.org  Mon Jan  5 10:00:00 2026\n",
    ],
)
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("lead_in", [b"", b"\xef\xbb\xbf", b"\n\n"])
def test_mboxes_as_programs_write_them(saved, separator, line_end, lead_in):
    data = lead_in + mbox(A, B).replace(FROM_LINE, separator).replace(b"\n", line_end)
    assert messages(saved(data)) == [raw.replace(b"\n", line_end) for raw in (A, B)]


@pytest.mark.parametrize("text", ["From here on\nNote: it is prose.", "From 10:00 to 11:00\nRoom: 4"])
def test_an_unquoted_from_in_prose_does_not_split(saved, text):
    assert messages(saved(mbox(letter(text), B))) == [letter(text), B]


def test_a_message_without_headers_is_still_a_message(saved):
    assert messages(saved(mbox(A, b"only text\n", b"\nonly a body\n", B))) == [
        A,
        b"only text\n",
        b"\nonly a body\n",
        B,
    ]


def test_an_mbox_with_cr_line_ends(saved):
    assert messages(saved(mbox(A, B).replace(b"\n", b"\r"))) == [A, B]


def test_content_length_is_believed_only_when_it_ends_at_a_boundary(saved):
    inner = (FROM_LINE + A).decode()
    honest, forged = letter(inner, content_length=len(inner) + 1), letter("Short.", content_length=60)
    assert messages(saved(mbox(honest, forged, B, C))) == [honest, forged, B, C]


def test_deleted_messages_and_folder_data_are_left_out(saved):
    dead = [
        {"x_imap": "1 2"},
        {"x_mozilla_status": "0009"},
        {"x_mozilla_status2": "00200000"},
        {"x_status": "AD"},
    ]
    live = letter(x_mozilla_status="0001", x_mozilla_status2="00000000")
    assert messages(saved(mbox(*(letter(**flags) for flags in dead), live))) == [live]


def test_an_mbox_that_is_compacted_meanwhile_gives_no_wrong_message(saved):
    first, second = letter(subject="One"), letter(subject="Two")
    stale, _ = find_messages([str(saved(mbox(first, second)))])
    saved(mbox(second))
    with pytest.raises(Failure, match="changed"):
        stale.read()


LINES = st.sampled_from(["", "text", "From me", ">From me", FROM_LINE.decode().strip(), "Subject: x"])


@given(st.lists(st.lists(LINES, max_size=6), min_size=1, max_size=4), st.integers(5, 200))
def test_quoted_messages_come_back_whatever_the_block_size(bodies, block):
    raws = [letter("\n".join(lines)) for lines in bodies]
    data = mbox(*(re.sub(rb"(?m)^(>*From )", rb">\1", raw) for raw in raws))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mbox_reader, "_BLOCK", block)
        assert [entry.source.read() for entry in mbox_reader.entries_in("-", data)] == raws
