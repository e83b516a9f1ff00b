"""The service as systemd and an administrator meet it: signals, faults and refusals to start."""

import os
import re
import resource
import signal
import smtplib
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mailfilter.config.load import load_config
from mailfilter.parallel import cores
from mailfilter.store.snapshots import snapshot_root
from tests.support import lessons
from tests.support.command import PROGRAM
from tests.support.daemons import PATIENCE, eventually, public_folder
from tests.support.mail import letter
from tests.support.relay import RECIPIENT, SENDER, Relay, begin, crlf, headers_of, outcome, running_relay

MESSAGE = crlf(letter())
MEGABYTE = 1024 * 1024


def refuses_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def the_worker(relay):
    relay.send(MESSAGE)  # so it has started
    [worker] = eventually(relay.workers)
    return worker


def bytes_of(pid, field):
    return int(re.search(rf"{field}:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())[1]) * 1024


def test_sigterm_finishes_the_mail_in_hand_and_dismisses_the_idle(tmp_path):
    with running_relay(tmp_path, {"serve": {"workers": None}}) as relay:
        eventually(lambda: len(relay.workers()) == cores())
        sending, idle = relay.client(), relay.client()
        begin(sending)
        relay.process.terminate()
        eventually(lambda: refuses_connections(relay.port))
        eventually(lambda: idle.docmd("HELO client")[0] == 421 or idle.docmd("MAIL FROM:<>")[0] == 421)

        sending.send(MESSAGE + b".\r\n")
        assert sending.getreply()[0] == 250
        assert relay.process.wait(PATIENCE) == 0
        sending.close()
        idle.close()
    assert len(relay.delivered()) == 1
    assert "Traceback" not in relay.log()


def test_sighup_applies_a_new_config_and_lets_the_mail_in_hand_finish(relay, relay_with, sink):
    with relay.client() as sending, ThreadPoolExecutor() as background:
        begin(sending)
        reloading = background.submit(relay_with, {"max_message_bytes": 10})
        eventually(lambda: outcome(relay, b"Subject: more than ten bytes\n")[0] == 552)
        sending.send(MESSAGE + b".\r\n")
        assert sending.getreply()[0] == 250
        sending.close()
        reloading.result()
    assert sink.mail[-1].original == MESSAGE


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ({"max_recipient": 5}, "max_recipient"),
        ({"next_hop": "http://example.net"}, "next_hop"),
        ({"next_hop": "maildir:/var/mail/{user}"}, "users.accounts"),
        ({"tls_certificate": "missing.pem"}, "tls_certificate"),
        ({"trusted_networks": ["0.0.0.0/0"]}, "open relay"),
        ({"listen": "0.0.0.0:0"}, "serve.trusted_networks or serve.local_domains"),
        ({"spamd": "0.0.0.0:0", "local_domains": ["example.net"]}, "serve.spamd"),
        ({"listen": False}, "nothing to listen on"),
    ],
)
def test_sighup_keeps_the_old_config_if_the_new_one_is_bad(relay, sink, bad, named):
    relay.configure({"serve": bad})
    relay.reload()
    assert re.match(f"not reloaded.*{named}", relay.logged("reloaded")[-1])
    relay.send(MESSAGE)
    assert len(sink.mail) == 1


def test_dead_children_are_replaced(relay, sink):
    dead = relay.children()
    for child in dead:
        os.kill(child, signal.SIGKILL)
    eventually(lambda: len(set(relay.children()) - set(dead)) == len(dead))
    relay.send(MESSAGE)
    assert len(sink.mail) == 1


def test_a_killed_service_leaves_nothing_in_the_way_of_the_next(tmp_path):
    with public_folder() as run, running_relay(tmp_path, {"serve": {"spamd": f"unix:{run}/spamd"}}) as relay:
        worker = the_worker(relay)
        relay.process.kill()
        relay.process.wait()
        eventually(lambda: refuses_connections(relay.port) and not any(Path(f"/proc/{worker}/fd").glob("*")))
        relay.start()
        relay.send(MESSAGE)
        assert len(relay.delivered()) == 2


@pytest.mark.parametrize(
    ("flags", "status", "mend"),
    [
        (["--listen", "0.0.0.0:0"], os.EX_CONFIG, "serve.trusted_networks"),
        (["--require-next-hop"], os.EX_CONFIG, "serve.next_hop"),
        (["--listen", "127.0.0.1:{taken}"], os.EX_UNAVAILABLE, "already in use"),
    ],
)
def test_it_refuses_to_start_in_one_line(mailfilter, flags, status, mend):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = [flag.format(taken=taken.getsockname()[1]) for flag in flags]
        [line] = mailfilter("serve", *flags, status=status).stderr.decode().splitlines()
    assert mend in line


def test_systemd_hands_over_sockets_and_hears_how_things_stand(tmp_path):
    relay = Relay(tmp_path)
    with (
        public_folder() as run,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
        socket.create_server(("127.0.0.1", 0)) as spamd,
        socket.create_server(("127.0.0.1", 0)) as smtp,
    ):
        systemd.bind(f"{run}/notify")
        systemd.settimeout(PATIENCE)
        early = socket.create_connection(spamd.getsockname(), PATIENCE)
        early.sendall(b"PING SPAMC/1.5\r\n\r\n")
        variables = {"NOTIFY_SOCKET": f"{run}/notify", "LISTEN_FDS": "2", "LISTEN_FDNAMES": "spamd:smtp"}
        hand_over = ["sh", "-c", 'LISTEN_PID=$$ exec "$@" 3<&0 4<&1', "sh", *PROGRAM]
        try:
            relay.start(
                program=hand_over, env=relay.command.environment | variables, stdin=spamd, stdout=smtp
            )
            assert systemd.recv(100) == b"READY=1"
            with early:
                assert b"PONG" in early.recv(100)
            relay.reload()
            assert systemd.recv(100).startswith(b"RELOADING=1\nMONOTONIC_USEC=")
            assert systemd.recv(100) == b"READY=1"
            with smtplib.SMTP(*smtp.getsockname(), "client.example.org") as client:
                client.sendmail(SENDER, RECIPIENT, MESSAGE)
            assert refuses_connections(relay.port)
        finally:
            relay.stop()
        assert systemd.recv(100) == b"STOPPING=1"


def test_a_full_disk_defers_what_cannot_be_stored(tmp_path):
    with running_relay(tmp_path) as relay:
        resource.prlimit(the_worker(relay), resource.RLIMIT_FSIZE, (50_000, 50_000))
        in_the_maildir, in_the_spool = letter("text\n" * 15_000), letter("text\n" * 150_000)
        for raw in (in_the_maildir, in_the_spool):
            assert outcome(relay, raw) == (451, b"4.3.0 Cannot store the message: File too large")
        assert outcome(relay, MESSAGE)[0] == 250
        assert len(relay.logged("Cannot store")) == 2
        assert len(list(relay.state.rglob("*.R*"))) == 2


def test_a_damaged_store_makes_mail_unsure(tmp_path):
    relay = Relay(tmp_path)
    lessons.teach(load_config(relay.config, {"state": relay.state}), lessons.course(2))
    for file in [*relay.state.glob("ledger*"), *snapshot_root(relay.state).glob("*/*")]:
        file.write_bytes(b"damaged " * 1000)
    with running_relay(tmp_path) as relay:
        relay.send(MESSAGE)
    score = headers_of(relay.delivered()[0].read_bytes())["X-Mailfilter-Score"]
    assert re.fullmatch("unsure;.*reason=the models cannot be read", score)
    assert relay.logged('outcome=delivered reason="the models cannot be read"')


def test_many_large_messages_at_once_fit_under_a_memory_cap(relay_with, sink):
    relay = relay_with({"hostname": "capped.example.net"})  # a worker that no other test will use
    worker = the_worker(relay)
    large = crlf(letter(("x" * 998 + "\n") * 12_000))
    cap = bytes_of(worker, "VmData") + 100 * MEGABYTE
    resource.prlimit(worker, resource.RLIMIT_DATA, (cap, cap))
    before = bytes_of(worker, "VmHWM")

    with ThreadPoolExecutor(12) as clients:
        list(clients.map(lambda _: relay.send(large), range(12)))

    assert [mail.data.endswith(large) for mail in sink.mail[1:]] == [True] * 12
    assert bytes_of(worker, "VmHWM") - before < 2 * len(large)


def test_small_mail_passes_a_large_message_whose_analysis_is_slow(relay_with, sink):
    relay = relay_with({"analysis_seconds": 600})
    worker = the_worker(relay)
    with ThreadPoolExecutor() as background:
        large = background.submit(relay.send, letter("please dawdle\n" * 100_000))
        analyst = eventually(Path(f"/proc/{worker}/task/{worker}/children").read_text)
        relay.send(MESSAGE)
        assert not large.done()
        os.kill(int(analyst), signal.SIGKILL)
        large.result()
    assert len(sink.mail) == 3
