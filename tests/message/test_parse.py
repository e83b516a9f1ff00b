import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailfilter.config.spam import SpamSettings
from mailfilter.features.extract import Extractor
from mailfilter.message import mime
from mailfilter.message.body import MAX_TEXT_CHARS
from mailfilter.message.dates import sent_at
from mailfilter.message.extract import pack, unpack
from mailfilter.message.message import Attachment
from mailfilter.message.parse import parse
from tests.support.mail import letter


def part(content_type, content, extra=b""):
    return b"Content-Type: %b\n%b\n%b" % (content_type.encode(), extra, content)


def multipart(subtype, *parts):
    boundary = subtype.encode()
    body = b"".join(b"--%b\n%b\n" % (boundary, each) for each in parts) + b"--%b--\n" % boundary
    return part(f"multipart/{subtype}; boundary={subtype}", body)


@pytest.mark.parametrize(
    ("label", "content", "text"),
    [
        ("iso-2022-jp", b"\x1b$B-!2q5D\x1b(B", "①会議"),
        ("ISO-2022-JP", b"\x1b(I6@6E\x1b(B", "ｶﾀｶﾅ"),
        ("us-ascii", "会議".encode("iso-2022-jp"), "会議"),
        ("Shift_JIS", "①髙橋".encode("cp932"), "①髙橋"),
        ("Windows-31J", "予算".encode("cp932"), "予算"),
        ('"CP932"', "予算".encode("cp932"), "予算"),
        ("EUC-JP", b"\xad\xa1" + "予算".encode("euc-jp"), "①予算"),
        ("us-ascii", "café 予算".encode(), "café 予算"),
        ("iso-8859-1", b"\x93caf\xe9\x94", "“café”"),
        ("gb2312", "发票".encode("gbk"), "发票"),
        ("ks_c_5601-1987", "무료".encode("cp949"), "무료"),
        ("koi8-r", "счёт".encode("koi8-r"), "счёт"),
        ("no-such-charset", b"plain", "plain"),
    ],
)
def test_charsets_as_mailers_write_them(label, content, text):
    assert parse(part(f"text/plain; charset={label}", content)).text == text


def word(label, content):
    return b"=?%b?B?%b?=" % (label, base64.b64encode(content))


@pytest.mark.parametrize(
    ("value", "body_charset"),
    [
        (word(b"ISO-2022-JP", "予算会議".encode("iso-2022-jp")), "utf-8"),
        (word(b"cp932", "予算会議".encode("cp932")), "utf-8"),
        (word(b"utf-8", "予算会議".encode()[:4]) + b"\n " + word(b"utf-8", "予算会議".encode()[4:]), "utf-8"),
        ("予算会議".encode(), "iso-2022-jp"),
        ("予算会議".encode("iso-2022-jp"), "iso-2022-jp"),
        ("予算会議".encode("cp932"), "shift_jis"),
        ("予算会議".encode("euc-jp"), "euc-jp"),
    ],
)
def test_subjects_as_mailers_write_them(value, body_charset):
    raw = b"Subject: " + value + b"\n" + part(f"text/plain; charset={body_charset}", b"x")
    assert parse(raw).subject == "予算会議"


def test_only_the_alternative_that_is_shown_is_read():
    shown = multipart("alternative", part("text/plain", b"padding"), part("text/html", b"<p>pitch</p>"))
    message = parse(multipart("mixed", shown, part('application/pdf; name="bill.pdf"', b"%PDF")))
    assert message.text == "pitch"
    assert message.attachments == (Attachment("application/pdf", "bill.pdf"),)


def test_an_attached_message_is_read():
    raw = multipart("mixed", part("text/plain", b"See below."), part("message/rfc822", letter("Inside.")))
    assert parse(raw).text == "See below.\n\nInside."
    assert [parse(inner).text for inner in mime.attached_messages(raw)] == ["Inside."]


@pytest.mark.parametrize(
    ("raw", "defect"),
    [
        (part("text/plain", b"Y2hlYXAgcGlsbHMh\n!!", b"Content-Transfer-Encoding: base64\n"), "bad-encoding"),
        (part("multipart/mixed; boundary=absent", b"cheap pills"), "bad-structure"),
        (part("multipart/mixed", b"cheap pills"), "bad-structure"),
        (multipart("mixed", b" stray\n\nx", part("text/html", b"<b>cheap</b> pills")), "bad-structure"),
        (multipart("mixed", part("text/plain", b"cheap pills"), *[b"\nx"] * 2000), "too-many-parts"),
        (b"X-Pad: " + b"x" * 300_000 + b"\n\ncheap pills", "long-header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_mail_is_still_read_and_its_defect_named(raw, defect):
    message = parse(b"Subject: offer\n" + raw)
    assert (message.subject, message.defects) == ("offer", (defect,))
    assert "cheap pills" in message.text


@pytest.mark.parametrize("depth", [30, 900])
def test_deep_nesting_hides_nothing(depth):
    openings = b"".join(
        b"Content-Type: multipart/mixed; boundary=b%dx\n\n--b%dx\n" % (n, n) for n in range(depth)
    )
    message = parse(openings + part("text/plain", b"cheap pills"))
    assert "bad-structure" in message.defects
    assert "cheap pills" in message.text


def test_text_is_bounded():
    message = parse(letter("word " * 100_000))
    assert (len(message.text), message.defects) == (MAX_TEXT_CHARS, ("long-text",))


ORIGINAL = letter("From here on,\nall is well.", message_id="<1@example.org>", date="2 Mar 2026 09:00 +0900")


@pytest.mark.parametrize(
    "saved",
    [
        ORIGINAL.replace(b"\n", b"\r\n"),
        ORIGINAL.replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + ORIGINAL,
        b"\n\n" + ORIGINAL + b"\n\n",
        b"From desk@example.org Mon Mar  2 09:00:00 2026\n" + ORIGINAL,
        b"Return-Path: <desk@example.org>\nDelivered-To: me\n" + ORIGINAL,
        ORIGINAL.replace(b"Subject: ", b"SUBJECT: [SPAM] "),
    ],
)
def test_saving_and_delivery_do_not_change_a_message(saved):
    message, original = parse(saved), parse(ORIGINAL)
    assert (message.fingerprint, message.subject, message.text) == (
        original.fingerprint,
        "Note",
        original.text,
    )


def test_a_reused_message_id_is_another_message():
    assert parse(ORIGINAL.replace(b"well", b"lost")).fingerprint != parse(ORIGINAL).fingerprint


@pytest.mark.parametrize("raw", [b"Subject: only headers\n", b"only text\n", b"Subject: a\n\nb\0c\n"])
def test_odd_messages_keep_their_identity(raw):
    served = b"Delivered-To: me\n" + raw.replace(b"\0", b"\x80")
    assert parse(served).fingerprint == parse(raw).fingerprint != parse(b"other text\n").fingerprint


def test_dates():
    assert sent_at(parse(letter(date="Thu, 1 Jan 1970 09:01:00 +0900"))) == 60
    assert sent_at(parse(letter())) is None


PIECES = [
    *(
        b"\n",
        b"\r\n",
        b" ",
        b"\0",
        b"\xff",
        b"\x1b$B",
        b"--b\n",
        b"--b--\n",
        b"=?utf-8?B?",
        b"=?x y?Q?",
        b"?=",
        b"@",
    ),
    *(b"Subject: ", b"From: <", b"Received: from a ([1.2.3.4])", b"Content-Transfer-Encoding: base64\n"),
    *(
        b"Content-Type: multipart/mixed; boundary=b\n",
        b"Content-Type: text/html\n",
        b"Content-Type: message/rfc822\n",
    ),
    *(b"<a href=http://.>", b"<blockquote>", b"<p style=display:none>", b"<frameset>", "予算|".encode()),
]


@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=30).map(b"".join))
def test_any_bytes_give_features_that_the_extract_gives_again(raw):
    extract = Extractor(SpamSettings())
    message = parse(raw)
    assert extract(unpack(pack(message))).vector.keys.tolist() == extract(message).vector.keys.tolist()
