"""STARTTLS, from clients and toward the next hop."""

import ssl

import pytest
import trustme

from tests.support.daemons import eventually
from tests.support.mail import letter
from tests.support.relay import RECIPIENT, SENDER, crlf, outcome
from tests.support.sink import running_sink

MESSAGE = crlf(letter())


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("keys"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    return folder


@pytest.fixture(scope="module")
def secure_sink(keys):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(keys / "server.pem")
    with running_sink(tls=context) as sink:
        yield sink


@pytest.fixture
def relay(relay_with, keys, secure_sink):
    secure_sink.reset()
    return relay_with(
        {
            "tls_certificate": str(keys / "server.pem"),
            "next_hop": f"smtp://127.0.0.1:{secure_sink.port}",
            "next_hop_starttls": True,
            "next_hop_authorities": str(keys / "authority.pem"),
        }
    )


def test_both_sides_can_be_encrypted(relay, keys, secure_sink):
    large = crlf(letter("A line of text.\n" * 60_000))
    with relay.client() as client:
        client.starttls(context=ssl.create_default_context(cafile=keys / "authority.pem"))
        assert client.docmd("MAIL FROM:<>")[0] == 503  # RFC 3207 section 4.2: all is forgotten
        client.sendmail(SENDER, RECIPIENT, large)
        assert not client.has_extn("starttls")
    assert [mail.original for mail in secure_sink.mail] == [large]
    assert isinstance(secure_sink.connections[-1], ssl.SSLSocket)


def test_commands_slipped_in_before_the_handshake_are_dropped(relay, keys):
    with relay.client() as client:
        client.send(b"STARTTLS\r\nVRFY me\r\n")
        assert client.getreply()[0] == 220
        context = ssl.create_default_context(cafile=keys / "authority.pem")
        client.sock, client.file = context.wrap_socket(client.sock, server_hostname="127.0.0.1"), None
        assert client.docmd("NOOP")[0] == 250


def test_a_failed_handshake_harms_nobody_else(relay):
    client = relay.client()
    assert client.docmd("STARTTLS")[0] == 220
    client.send(b"this is not TLS\r\n")
    eventually(lambda: not client.sock.recv(1000))
    client.close()
    assert outcome(relay, MESSAGE)[0] == 250
    assert "Traceback" not in relay.log().rpartition("reloaded")[2]


@pytest.mark.parametrize(("verify", "code"), [({}, 451), ({"next_hop_verify": False}, 250)])
def test_the_next_hop_is_verified_by_default(relay_with, secure_sink, verify, code):
    settings = {"next_hop": f"smtp://127.0.0.1:{secure_sink.port}", "next_hop_starttls": True}
    assert outcome(relay_with(settings | verify), MESSAGE)[0] == code


def test_mail_never_falls_back_to_plain_text(relay_with, sink):
    code, text = outcome(relay_with({"next_hop_starttls": True}), MESSAGE)
    assert (code, sink.mail) == (451, [])
    assert b"STARTTLS" in text
