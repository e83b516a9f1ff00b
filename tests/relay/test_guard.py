"""No failure of the analysis holds a message back."""

import os
import signal
import smtplib
from contextlib import ExitStack, closing

import pytest

from tests.support.daemons import eventually
from tests.support.mail import letter
from tests.support.relay import begin, crlf, headers_of

PADDING = "A line of text.\n" * 70_000  # makes a message large enough to be analysed apart


@pytest.fixture
def relay(relay_with):
    return relay_with({"analysis_seconds": 0.3})


def assert_delivered_unsure(relay, sink, raw, reason):
    relay.send(raw)
    assert sink.mail[-1].original == crlf(raw)
    headers = headers_of(sink.mail[-1].data[:1000])
    assert headers["X-Mailfilter-Score"] == f"unsure; p=0.5000; bayes=0.5000; reason={reason}"
    assert headers["X-Mailfilter-Folder"] == "INBOX"
    assert f'reason="{reason}"' in relay.logged("outcome=delivered")[-1]


def test_an_exception(relay, sink):
    assert_delivered_unsure(relay, sink, letter("please raise"), "analysis failed (ZeroDivisionError)")


@pytest.mark.parametrize("padding", ["", PADDING], ids=["small", "large"])
def test_an_overrun(relay, sink, padding):
    assert_delivered_unsure(relay, sink, letter(f"please dawdle\n{padding}"), "analysis took too long")


@pytest.mark.parametrize(
    ("text", "reason"), [("please crash", "analysis crashed"), ("please stick", "analysis took too long")]
)
def test_a_fault_in_native_code_costs_one_retry_whatever_headers_that_brings(relay, sink, text, reason):
    with pytest.raises(smtplib.SMTPServerDisconnected):
        relay.send(b"Received: by mx id 1\n" + letter(text))
    assert sink.mail == []

    retry = b"Received: by backup-mx\nReceived: by mx id 22\nAuthentication-Results: mx; none\n" + letter(
        text
    )
    assert_delivered_unsure(relay, sink, retry, reason)
    assert relay.logged("in an analysis, so its mail will be analysed apart")


def test_a_crash_on_large_mail_does_not_even_cost_a_retry(relay_with, sink):
    assert_delivered_unsure(relay_with(), sink, letter(f"please crash\n{PADDING}"), "analysis crashed")


def test_mail_that_only_resembles_a_suspect_is_still_analysed(relay, sink):
    text = "The budget review has moved to Thursday."
    with pytest.raises(smtplib.SMTPServerDisconnected):
        relay.send(letter(text, subject="please crash"))
    relay.send(letter(text))
    assert "Thursday" in headers_of(sink.mail[0].data)["X-Mailfilter-Summary"]


def send_together(relay, *texts):
    """The final codes of messages that the worker finds at the same moment; None where it hung up."""
    with ExitStack() as stack:
        clients = [stack.enter_context(closing(relay.client())) for _ in texts]
        for client in clients:
            begin(client)
        [worker] = relay.workers()
        os.kill(worker, signal.SIGSTOP)
        for client, text in zip(clients, texts, strict=True):
            client.send(crlf(letter(text)) + b".\r\n")
        os.kill(worker, signal.SIGCONT)
        return [int(client.sock.recv(3) or 0) or None for client in clients]


def summaries(sink):
    return sorted(headers_of(mail.data).get("X-Mailfilter-Summary", "") for mail in sink.mail)


@pytest.mark.parametrize("fault", ["please raise", "please dawdle"])
def test_a_failure_spares_the_rest_of_its_batch(relay_with, sink, fault):
    relay = relay_with({"analysis_seconds": 1})
    assert send_together(relay, "Lunch is at noon", fault, "The hall is free") == [250] * 3
    assert summaries(sink) == ["", "Lunch is at noon", "The hall is free"]


def test_a_crash_costs_its_whole_batch_one_retry(relay_with, sink):
    relay = relay_with()
    texts = "Tea is at four", "Now please crash", "The lift is mended"
    assert send_together(relay, *texts) == [None] * 3
    eventually(relay.workers, relay.log)
    assert send_together(relay, *texts) == [250] * 3
    assert summaries(sink) == ["", "Tea is at four", "The lift is mended"]


def test_a_message_does_not_wait_for_one_that_never_ends(relay, sink):
    with closing(relay.client()) as stalled:
        begin(stalled)
        relay.send(letter("Lunch is at noon"))
    assert summaries(sink) == ["Lunch is at noon"]
