"""The milter door's protocol. test_postfix.py has it behind a real MTA."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.milter import Mta, inserted
from tests.support.site import AUDIT, FORGED, SALES, SENDER, mail, parsed

ACCEPT, CONTINUE = b"a", b"c"


@pytest.fixture
def mta(service):
    with Mta(service.milter) as connection:
        yield connection


def test_an_mta_that_offers_no_options_gets_every_reply_and_no_leading_space(service):
    with Mta(service.milter, options=0) as mta:
        mta.connect()
        assert mta.begin(SENDER) == CONTINUE
        assert b"X-Spam-Flag:YES\n" in inserted(mta.finish(mail("spam"), SALES))


def test_forged_copies_are_deleted_last_first(mta):
    mta.connect()
    mta.begin(SENDER)
    deletions = [packet[1:] for packet in mta.finish(FORGED + mail("lunch"), SALES) if packet[:1] == b"m"]
    assert deletions == [
        b"\0\0\0\1x-spam-flag\0\0",
        b"\0\0\0\2x-mailfilter-folder\0\0",
        b"\0\0\0\1x-mailfilter-folder\0\0",
    ]


def test_an_aborted_message_leaves_nothing_behind(mta):
    mta.connect()
    mta.begin(SENDER)
    mta.tell(b"R", f"<{SALES}>\0".encode())
    mta.tell(b"L", b"X-Spam-Flag\0 YES\0")
    mta.send(b"A")
    mta.begin(SENDER)
    packets = mta.finish(mail("budget"), AUDIT)
    assert {packet[:1] for packet in packets} == {b"i", CONTINUE}
    assert parsed(inserted(packets))["x-mailfilter-folder"] == "Accounts"


@pytest.mark.parametrize(
    ("address", "family", "reply"),
    [
        (b"127.0.0.1", b"4", ACCEPT),
        (b"IPv6:::1", b"6", ACCEPT),
        (b"/run/local", b"L", ACCEPT),
        (b"IPv6:2001:db8::1", b"6", CONTINUE),
        (b"", b"U", CONTINUE),
    ],
)
def test_only_the_sites_own_hosts_are_left_alone(mta, address, family, reply):
    mta.connect(address, family)
    assert mta.begin(SENDER) == reply


@pytest.mark.parametrize("macros", [b"M{auth_authen}\0sales\0", b"C{daemon_name}\0ORIGINATING\0"])
def test_one_clients_standing_does_not_pass_to_the_next(mta, macros):
    mta.send(b"D", macros)
    assert mta.begin(SALES) == ACCEPT
    mta.send(b"K")
    mta.connect()
    assert mta.begin(SENDER) == CONTINUE


def test_spam_without_a_subject_gets_the_tag_as_one(strict_service):
    with Mta(strict_service.milter) as mta:
        mta.connect()
        mta.begin(SENDER)
        packets = mta.finish(mail("spam").replace(b"Subject:", b"X-Nudge: slightly"), SALES)
    assert parsed(inserted(packets))["subject"] == "[SPAM]"


def test_an_old_protocol_is_refused_with_the_mend(service):
    with Mta(service.milter, version=2) as mta:
        assert mta.agreement == b""
    assert service.relay.logged("set milter_protocol = 6")


def test_an_absurd_length_ends_the_connection(mta):
    mta.socket.sendall(struct.pack("!I", 2**31))
    assert mta.receive() == b""


_DATA = st.lists(st.sampled_from([b"\0", b"<>", b"Subject", b"4", b"\xff", b"\n"]), max_size=6).map(b"".join)


@given(st.lists(st.tuples(st.sampled_from("DCHMRTLNBEUAK?"), _DATA), max_size=12))
def test_no_sequence_of_packets_is_an_internal_error(service, packets):
    stream = [struct.pack("!I", len(data) + 1) + letter.encode() + data for letter, data in packets]
    with Mta(service.milter) as mta:
        mta.socket.sendall(b"".join(stream) + b"\0\0\0\1Q")
        while mta.receive():
            pass
    assert "internal error" not in service.relay.log()
