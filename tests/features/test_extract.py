from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailfilter.config.spam import SpamSettings
from mailfilter.features.extract import Extractor
from mailfilter.features.groups import Group
from mailfilter.features.hashing import Field, features_of, token_keys
from mailfilter.features.wording import WORD
from mailfilter.message.parse import parse
from tests.support.mail import letter

HTML = "text/html; charset=utf-8"


def names(raw, envelope_sender=None, **settings):
    features = Extractor(SpamSettings(**settings))(parse(raw, envelope_sender))
    return {features.name(index) for index in range(len(features.vector.keys))}


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (letter("It is FREE! today"), {"phrase:FREE!", "word:free", "word:free today"}),
        (letter(sender="a@mail.lab.example.ac.jp"), {"from-domain:example.ac.jp", "from-type:ac.jp"}),
        (letter(sender="a@cs.example.edu"), {"from-type:edu"}),
        (letter(reply_to="b@other.example"), {"reply-domain:other.example", "trait:reply-domain-differs"}),
        (letter(return_path="<b@bulk.example>"), {"envelope-domain:bulk.example"}),
        (
            letter(sender='"help@bank.com" <x@evil.example>'),
            {"trait:name-shows-other-domain", "from:x@evil.example"},
        ),
        (
            letter('<a href="http://www.evil.example/">www.bank.com</a>', content_type=HTML),
            {"link-domain:evil.example", "trait:link-text-shows-other-domain"},
        ),
        (letter("http://bank.com@192.0.2.7/"), {"trait:link-hides-host", "trait:link-to-ip-address"}),
        (letter("<p hidden>weather</p>", content_type=HTML), {"trait:hidden-text"}),
        (letter("%PDF", content_type='application/pdf; name="bill.pdf"'), {"attachment:application/pdf"}),
        (letter("Your pаsswоrd has expired"), {"trait:look-alike-characters", "word:password"}),
        (letter("pass\u200bword"), {"trait:zero-width-characters", "word:password"}),
        (letter(subject="Re: hello"), {"trait:reply-to-nothing"}),
        (letter("x", content_type="multipart/mixed"), {"trait:bad-structure"}),
    ],
)
def test_features(raw, expected):
    assert expected <= names(raw)


def test_honest_mail_has_no_suspicious_trait():
    raw = letter(
        '<a href="https://www.example.org/a">example.org</a>',
        sender="Example.org <news@mail.example.org>",
        reply_to="help@example.org",
        content_type=HTML,
    )
    assert {name for name in names(raw) if name.startswith("trait:")} == {"trait:length-4"}


def test_width_makes_no_difference():
    assert names(letter("ﾒｰﾙでＦＲＥＥ！")) == names(letter("メールでFREE!"))


def test_configured_phrases_keep_case_and_span_lines():
    assert "phrase:only\xa0$" in names(letter("now only\n$5"), phrases=("only $",))
    assert "phrase:only\xa0$" not in names(letter("now ONLY $5"), phrases=("only $",))


def test_only_the_trusted_servers_authentication_counts():
    def results(*headers, **settings):
        raw = "".join(f"Authentication-Results: {header}\n" for header in headers).encode() + letter()
        return {name for name in names(raw, **settings) if "dmarc" in name}

    trusted = {"trusted_authserv_id": "MX.example.net"}
    assert results("mx.example.net; dmarc=fail") == set()
    assert results("mx.example.net.evil.example; dmarc=pass", **trusted) == set()
    assert results("mx.example.net; dmarc=fail", "mx.example.net; dmarc=pass", **trusted) == {
        "trait:dmarc-fail"
    }
    assert results("mx.example.net 1; dmarc=fail (x; dmarc=pass)", **trusted) == {"trait:dmarc-fail"}


ARRIVING = b"Received: from out.example.org (out.example.org [198.51.100.7])\n by mx.example.net\n" + letter()
LOCAL_HOPS = (
    b"Return-Path: <b@bulk.example>\nDelivered-To: me@example.net\n"
    b"Received: from mx.example.net ([203.0.113.5]) by imap.example.net with LMTP id 1\n"
    b"Received: from localhost (localhost [127.0.0.1]) by mx.example.net\n"
)
VERDICTS = b"X-Spam-Flag: YES\nX-Rspamd-Action: reject\nX-Bogosity: Spam\nStatus: RO\nX-UID: 7\n"


@pytest.mark.parametrize(
    "added",
    [
        LOCAL_HOPS + VERDICTS,
        LOCAL_HOPS + b"Received: from mx (mx [203.0.113.5]) by store\nX-Mailfilter-Score: spam; p=1\n",
    ],
)
def test_a_message_reads_back_as_it_arrived(added):
    delivered = added + ARRIVING.replace(b"Subject: ", b"Subject: ***SPAM*** ")
    assert names(delivered) == names(ARRIVING, "b@bulk.example")


def test_a_forged_copy_of_our_header_cannot_hide_the_client():
    forged = ARRIVING.replace(b"Subject:", b"X-Mailfilter-Score: ham\nSubject:")
    assert "client:198.51.100.7" in names(forged, "")


def test_keys_never_change_by_accident():
    """Stored models depend on them. To change them on purpose, raise features.extract.VERSION."""
    assert token_keys(WORD, [b"budget", "予算".encode()]).tolist() == [163351591, 136394122]


TOKENS = st.lists(st.sampled_from(["a", "b", "ab", "ba", "予算", "a" * 300]), max_size=20)


@given(TOKENS, TOKENS)
def test_hashing_counts_what_plain_python_counts(paired, single):
    [features] = features_of(
        [[(WORD, "  ".join(paired).encode()), (Field("to", Group.RECIPIENT), " ".join(single).encode())]]
    )
    expected = [f"word:{token}" for token in paired] + [f"word:{a} {b}" for a, b in pairwise(paired)]
    found = {features.name(index): count for index, count in enumerate(features.vector.counts.tolist())}
    assert found == Counter(expected + [f"to:{token}" for token in single])
    assert set(token_keys(WORD, features.tokens(WORD).split()).tolist()) == set(
        features.vector.only([Group.WORD]).keys.tolist()
    )


@given(st.lists(TOKENS | st.just(["long"] * 20_000), min_size=1, max_size=5))
def test_hashing_messages_together_gives_what_each_gives_alone(texts):
    def described(features):
        names = list(map(features.name, range(len(features.vector.keys))))
        return names, [column.tolist() for column in features.vector], features.tokens(WORD)

    messages = [[(WORD, " ".join(tokens).encode())] for tokens in texts]
    alone = [features_of([passages])[0] for passages in messages]
    assert list(map(described, features_of(messages))) == list(map(described, alone))
