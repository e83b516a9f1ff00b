"""The spamd door, with Debian's spamc and Exim, and with requests that neither would send."""

import os
import re
import socket
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailfilter.assessment import Assessment
from mailfilter.config.schema import Config
from mailfilter.doors.spamd import spam_header
from mailfilter.doors.spamd_wire import Request, Unpacker
from tests.support.daemons import eventually, public_folder
from tests.support.exim import Exim
from tests.support.site import BUDGET_FOLDER, FORGED, SALES, SENDER, mail, our_headers, parsed
from tests.support.spamc import spamc


def ask(service, request):
    with socket.create_connection(("127.0.0.1", service.spamd), timeout=60) as connection:
        connection.sendall(request)
        connection.shutdown(socket.SHUT_WR)
        with connection.makefile("rb") as reply:
            return reply.read()


def test_ping(service):
    assert spamc(service.spamd, b"", "-K").startswith(b"SPAMD/1.5 0")


@pytest.mark.parametrize(("topic", "status"), [("spam", 1), ("lunch", 0)])
def test_check(service, topic, status):
    score, threshold = map(float, spamc(service.spamd, mail(topic), "-c", status=status).split(b"/"))
    assert (score >= threshold, threshold) == (bool(status), 4.6)


def test_symbols(service):
    assert spamc(service.spamd, mail("spam"), "-y") == b"MAILFILTER_SPAM"


def test_report_if_spam(service):
    assert b"\nX-Spam-Flag: YES\n" in spamc(service.spamd, mail("spam"), "-r")
    assert spamc(service.spamd, mail("lunch"), "-r") == b""


@pytest.mark.parametrize("flags", [[], ["--headers"]])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_the_message_comes_back_whole_under_the_users_headers(service, flags, newline):
    raw = (mail("budget") + b"8-bit \xff\r\n" + b" " * 1_100_000 + b"\r\n").replace(b"\r\n", newline)
    answer = spamc(service.spamd, FORGED.replace(b"\r\n", newline) + raw, *flags)
    assert answer.endswith(raw)
    assert parsed(answer).get_all("x-mailfilter-folder") == [BUDGET_FOLDER]


def test_a_compressed_message_gets_the_same_answer(service):
    """Debian builds spamc without zlib."""
    raw = mail("spam")
    packed = zlib.compress(raw)
    request = b"PROCESS SPAMC/1.5\r\nCompress: zlib\r\nContent-length: %d\r\n\r\n" % len(packed)
    assert ask(service, request + packed).partition(b"\r\n\r\n")[2] == spamc(
        service.spamd, raw, user="nobody"
    )


def test_tell_learns_and_forgets(service):
    raw, user = mail("travel"), "teller@example.org"

    def score():
        return float(parsed(spamc(service.spamd, raw, user=user))["x-spam-status"].split("=")[1].split()[0])

    before = score()
    assert b"successfully" in spamc(service.spamd, raw, "-L", "spam", user=user)
    assert b"already" in spamc(service.spamd, raw, "-L", "spam", user=user)
    eventually(lambda: score() > before)
    assert b"successfully" in spamc(service.spamd, raw, "-L", "forget", user=user)
    assert b"already" in spamc(service.spamd, raw, "-L", "forget", user=user)


def test_tell_is_off_until_allowed(strict_service):
    reply = ask(
        strict_service, b"TELL SPAMC/1.5\r\nMessage-class: spam\r\nSet: local\r\n\r\n" + mail("lunch")
    )
    assert reply == b"SPAMD/1.0 69 TELL is off; set doors.spamd_tell to allow it\r\n"


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"GET / HTTP/1.1\r\n\r\n", os.EX_PROTOCOL),
        (b"CHECK SPAMC/1.5\r\nno colon\r\n\r\n", os.EX_PROTOCOL),
        (b"CHECK SPAMC/1.5\r\n" + b"User: a\r\n" * 100 + b"\r\n", os.EX_PROTOCOL),
        (b"CHECK SPAMC/1.5\r\nContent-length: -1\r\n\r\n", os.EX_PROTOCOL),
        (b"CHECK SPAMC/1.5\r\nContent-length: 2000001\r\n\r\n", os.EX_DATAERR),
        (b"CHECK SPAMC/1.5\r\n\r\n" + bytes(3_000_000), os.EX_DATAERR),
        (b"CHECK SPAMC/1.5\r\nCompress: lzma\r\n\r\n", os.EX_PROTOCOL),
        (b"CHECK SPAMC/1.5\r\nCompress: zlib\r\n\r\nplain", os.EX_PROTOCOL),
        (b"CHECK SPAMC/1.5\r\nCompress: zlib\r\n\r\n" + zlib.compress(b"cut short")[:-3], os.EX_PROTOCOL),
        (b"CHECK SPAMC/1.5\r\nCompress: zlib\r\n\r\n" + zlib.compress(bytes(3_000_000)), os.EX_DATAERR),
        (b"TELL SPAMC/1.5\r\nSet: local\r\n\r\n", os.EX_PROTOCOL),
        (b"TELL SPAMC/1.5\r\nSet: local\r\nMessage-class: ham\r\n\r\n", os.EX_NOPERM),
        (b"TELL SPAMC/1.5\r\nSet: local\r\nMessage-class: ham\r\nUser: nobody\r\n\r\n", os.EX_NOUSER),
    ],
    ids=lambda value: ascii(value)[:70],
)
def test_a_bad_request_gets_one_line_with_its_status(service, request_bytes, status):
    assert re.fullmatch(rb"SPAMD/1.0 %d [ -~]+\r\n" % status, ask(service, request_bytes))


def test_a_message_cut_short_gets_no_answer(service):
    assert ask(service, b"PROCESS SPAMC/1.5\r\nContent-length: 100\r\n\r\nSubject: half") == b""


@given(st.binary(max_size=20), st.integers(0, 40_000), st.integers(1, 500))
def test_compressed_mail_is_the_same_however_it_is_cut(word, repeats, step):
    body = zlib.compress(word * repeats)
    unpacker = Unpacker(Request("CHECK", 5, {"compress": "zlib"}), 10**6)
    pieces = [piece for at in range(0, len(body), step) for piece in unpacker.feed(body[at : at + step])]
    unpacker.finish()
    assert b"".join(pieces) == word * repeats


@given(st.sampled_from(["spam", "unsure", "ham"]), st.floats(4.4, 4.8) | st.floats(-200, 200))
def test_a_client_that_compares_the_numbers_reaches_our_verdict(verdict, log_odds):
    _, _, score, _, threshold = spam_header(Assessment(verdict, log_odds), Config()).split()
    assert (float(score) >= float(threshold)) == (verdict == "spam")


@pytest.fixture
def exim(service):
    with public_folder() as folder:
        yield Exim(folder, service.spamd)


@pytest.mark.parametrize("topic", ["spam", "budget"])
def test_exim_adds_the_headers_that_the_relay_would(service, exim, topic):
    folder = {"spam": "Junk", "budget": BUDGET_FOLDER}[topic]
    queued = exim.receive(FORGED + mail(topic), SENDER, SALES, client="192.0.2.7")
    assert parsed(queued).get_all("x-mailfilter-folder") == [folder]
    service.relay.send(queued, SALES, SENDER)
    assert our_headers(queued) == our_headers(service.next_hop.mail[-1].data)


def test_exim_strips_and_does_not_filter_the_sites_own_mail(exim):
    assert our_headers(exim.receive(FORGED + mail("spam"), SALES, SENDER, client="127.0.0.1")) == []
