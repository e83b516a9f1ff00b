import pytest

from mailfilter.summary.sentences import split_sentences
from tests.support.mail import letter
from tests.support.summaries import summarized, summary_of

POINT = "The budget review has moved to Thursday."
OLD = "The printer on the third floor is broken again."
YOTEI = "来週の予算会議は木曜日に変更になりました。"
OUTLOOK = "From: desk@example.org\nSent: Monday, 2 March 2026 09:00\nTo: me@example.net\nSubject: Printer\n\n"
NOTES = "Front Desk\n03/02/2026 09:00 AM\nTo: Accounts/Example@Example\ncc:\nSubject: Printer\n\n"


@pytest.mark.parametrize(
    "text",
    [
        f"Hi Bob,\n\n{POINT}",
        f"Hi Bob, {POINT}",
        f"Dear Mr. Example:\n{POINT}",
        f"Bob,\n{POINT}\n\nThanks,\nThe accounts team at Example Limited",
        f"Good morning all!\nI hope you are well. {POINT} Let me know if you have any questions.",
        f"{POINT}\n\n-- \nAccounts department, second floor, east wing.",
        f"{POINT}\n\nSent from my phone",
        f"On Mon, 2 Mar 2026, desk@example.org wrote:\n> {OLD}\n>\n> {OLD}\n\n{POINT}",
        f"{POINT}\n\nOn Mon, 2 Mar 2026 at 09:00, The Front Desk <desk@example.org>\nwrote:\n\n> {OLD}",
        f"Front Desk wrote in message news:1@example.org...\n> {OLD}\n\n{POINT}",
        f"Am 02.03.2026 um 09:00 schrieb der Empfang:\n> {OLD}\n{POINT}",
        f"{POINT}\n\n-----Original Message-----\n{OUTLOOK}{OLD}",
        f"{POINT}\n\n________________________________\n{OUTLOOK}{OLD}",
        f"{POINT}\n\n\n{NOTES}{OLD}",
        f"View this email in your browser\n\n{POINT}\n\nTo unsubscribe, write to leave@example.org.",
        f"{POINT}\n\nThis message is intended solely for the addressee.",
        f"{POINT}\n{'_' * 47}\nStaff mailing list\nstaff@example.org\nPlease read the posting rules first.",
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{POINT}\n"
        "-----BEGIN PGP SIGNATURE-----\n\nAbc def ghi jkl.",
        f"This is a multi-part message in MIME format.\n\n{POINT}",
        f"{POINT}\n\nThis email and any files transmitted with it are confidential.",
        f"Desk> {OLD}\n\n{POINT}",
        "The budget review has\nmoved to Thursday.",
        f"\u200c\u034f \u200c\u034f \n{POINT}",
    ],
)
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_only_what_the_sender_says_is_summarized(text, line_end):
    assert summarized(letter(text, subject="Re: Budget review").replace(b"\n", line_end)).text == POINT


@pytest.mark.parametrize(
    "text",
    [
        f"経理部 ご担当者様\n\nいつもお世話になっております。\n営業部の担当です。\n\n"
        f"{YOTEI}\n\nよろしくお願いいたします。",
        f"各位\nお疲れ様です。{YOTEI}\n※本メールは送信専用です。",
        f"2026年3月2日 9:00 受付 <desk@example.org>:\n> 三階の印刷機がまた故障しています。\n\n{YOTEI}",
        "来週の予算会議は\n木曜日に変更に\nなりました。",
    ],
)
def test_japanese_set_phrases_and_wraps(text):
    assert summary_of(text) == YOTEI


@pytest.mark.parametrize(
    "text",
    [
        f"---------- Forwarded message ---------\n{OUTLOOK}Hi all,\n\n{POINT}",
        f"FYI\n\n-----Original Message-----\n{OUTLOOK}{POINT}",
        f"Begin forwarded message:\n\n> From: desk@example.org\n> Subject: Review\n>\n> {POINT}",
        f"------ Forwarded by Front Desk on 03/02/2026 09:05 AM ------\n\n{NOTES}{POINT}",
        f"> {POINT}",
        f"FYI\n-- \nAccounts department, second floor.\n\n-----Original Message-----\n{OUTLOOK}{POINT}",
    ],
)
def test_a_bare_forward_is_summarized_from_what_it_forwards(text):
    assert summary_of(text, subject="Fwd: Review") == POINT


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("Sorry for the delay, the budget is approved. The hall is booked.", "budget is approved"),
        ("On 3 March the auditors will ask for\nthese papers:\n\nThe hall is booked.", "auditors will ask"),
        ("お世話になっております、明日の会議は中止です。資料は後で送ります。", "会議は中止"),
        ("ご迷惑をおかけして申し訳ございませんが、明日は休業します。資料は後で送ります。", "明日は休業"),
    ],
)
def test_a_sentence_that_only_opens_like_a_set_phrase_is_kept(text, point):
    assert point in summary_of(text)


def test_a_forwarded_attachment_is_read_too():
    assert summary_of(letter(POINT).decode(), content_type="message/rfc822") == POINT


def test_a_short_reply_is_not_summarized_from_what_it_answers():
    assert (
        summary_of(f"Thanks!\n\n-----Original Message-----\n{OUTLOOK}{OLD}", subject="Re: Printer")
        == "Thanks [re: Printer]"
    )


def test_a_short_reply_is_not_taken_for_the_name_in_a_notes_header():
    header = NOTES.replace("Front Desk\n", "Front Desk on ")
    assert summary_of(f"We agree with the plan.\n\n{header}{OLD}") == "We agree with the plan."


def test_a_greeting_alone_is_better_than_nothing():
    assert summary_of("Hi everyone.") == "Hi everyone."


def test_hidden_and_quoted_html_is_left_out():
    html = f'<div style="display:none">{OLD}</div><blockquote>{OLD}</blockquote><p>{POINT}</p>'
    assert summary_of(html, content_type="text/html") == POINT


@pytest.mark.parametrize(
    ("text", "content_type"),
    [
        ("", "text/plain"),
        ("1234 ---- 5678", "text/plain"),
        ("-----BEGIN PGP MESSAGE-----\n\nhQEMA abc def\n-----END PGP MESSAGE-----", "text/plain"),
        (f"--b\n\n{POINT}\n--b--", "multipart/encrypted; boundary=b"),
        ("MIAGCSqGSIb3", "application/pkcs7-mime"),
        ('<img src="https://example.org/a.png">', "text/html"),
    ],
)
def test_encrypted_or_textless_mail_has_no_summary(text, content_type):
    assert summarized(letter(text, content_type=content_type)) == ("", ())


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Example paid $3.50 on Jan. 5, e.g. by card.", "Was it late?", "No!"],
        ["Meet J. Example at 9 a.m. Tuesday in the U.S. office.", "Bring version 2.1."],
        ["部長は「行く。必ず行く。」と言った。", "売上は3.5億円(税別。概算)です。", "本当ですか？"],
    ],
)
def test_sentences_end_only_at_their_ends(sentences):
    text = (" " if sentences[0].isascii() else "").join(sentences)
    assert [sentence.text for sentence in split_sentences([text])] == sentences


def test_a_link_in_wanted_mail_becomes_its_host():
    assert (
        summary_of("The form is at https://www.example.org/f?id=7, as usual.")
        == "The form is at example.org, as usual."
    )


@pytest.mark.parametrize(
    "link",
    ["https://example.biz/win", "HTTP://EXAMPLE.BIZ", "www.example.biz", "example.biz/win", "win@example.biz",
     "ｅｘａｍｐｌｅ．ｂｉｚ", "exam\u200bple.biz", "192.0.2.7/example"],
)  # fmt: skip
@pytest.mark.parametrize("text", ["Claim your prize at {} today.", "賞品は{}で受け取れます。", "{}"])
def test_spam_carries_no_links(text, link):
    summary = summarized(letter(text.format(link)), spam=True)
    assert "example" not in repr(summary).lower()
    assert "192" not in repr(summary)


def test_an_unseen_mark_does_not_disguise_a_set_phrase():
    assert "ご利用" not in summary_of(f"ご利用いただきあり\ufe09がとうございます。\n{YOTEI}")


def test_a_link_in_two_pairs_of_brackets_leaves_neither_behind():
    assert (
        summary_of("The rota is on the wiki ( <https://example.org/rota>) now.")
        == "The rota is on the wiki now."
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["Half of the pallets go into", "Depot Road on Monday."],
        ["We are happy with the scanner", "(the new one) in the depot."],
        ["Please find here a copy of the long awaited Northern Depot Plan", "2026", "draft."],
    ],
)
def test_a_short_wrapped_line_is_joined(lines):
    assert [sentence.text for sentence in split_sentences(lines)] == [" ".join(lines)]


def test_a_headline_is_not_joined_to_its_story():
    lines = ["Example Town Opens New Web Site for Harbour Parking Permits", "Drivers can now apply online."]
    assert [sentence.text for sentence in split_sentences(lines)] == lines
