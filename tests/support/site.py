"""A small site: the mail that its users get, and a state that has learned from it."""

import email
import email.policy
import itertools

from mailfilter.config.load import load_config
from mailfilter.config.users import SITE
from mailfilter.learning.direct import teach_messages
from mailfilter.message.stamp import is_ours
from tests.support.daemons import eventually
from tests.support.mail import letter
from tests.support.relay import crlf

SALES, AUDIT = "sales@example.org", "audit@example.org"
SENDER = "desk@example.net"
# Long enough for its header to be folded.
BUDGET_FOLDER = "仕事/来年度の予算と経費の見直し"
FOLDERS = {SALES: BUDGET_FOLDER, AUDIT: "Accounts"}
FORGED = b"x-spam-flag: YES\r\nX-MAILFILTER-FOLDER:\r\n Forged\r\nX-Mailfilter-Folder: Forged\r\n"

_TOPICS = {
    "budget": (SENDER, "Budget review", "The budget review moves to Thursday. Please bring the forecast."),
    "lunch": ("canteen@example.com", "Lunch menu", "Soup, noodles and fruit are served from noon upstairs."),
    "travel": ("trains@rail.example", "Your ticket", "Your seat is in coach four, leaving platform two."),
    "spam": (
        "prize@win.example",
        "WINNER! FREE cash",
        "Claim your FREE prize money now! Cheap pills, only $5!",
    ),
}
_serials = itertools.count(1000)


def mail(topic):
    """A new message with CRLF line ends."""
    sender, subject, text = _TOPICS[topic]
    serial = next(_serials)
    headers = {"message_id": f"<{serial}@example.net>", "date": "Mon, 4 May 2026 09:00:00 +0000"}
    return crlf(letter(f"{text}\n\nReference {serial}.", subject, sender, **headers))


def train(state):
    config = load_config(None, {"state": state, "users.domains": ["example.org"]})
    teach_messages(config, SITE, [mail(topic) for topic in ("budget", "lunch", "travel") * 40], spam=False)
    teach_messages(config, SITE, [mail("spam") for _ in range(120)], spam=True)
    for user, folder in FOLDERS.items():
        for _ in range(2):
            teach_messages(config, user, [mail("lunch") for _ in range(30)], folder="INBOX")
            teach_messages(config, user, [mail("budget") for _ in range(30)], folder=folder)


def parsed(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


def our_headers(raw):
    """Decoded, and without the relay's own count of a message's passes."""
    fields = parsed(raw).items()
    return [(name, str(value)) for name, value in fields if is_ours(name) and name != "X-Mailfilter-Passes"]


def find_by_imap(dovecot, user, sent):
    """The folder where a message has arrived, and its bytes."""

    def look():
        for flags, _, folder in imap.list_folders():
            if rb"\Noselect" not in flags and imap.select_folder(folder):
                for uid in imap.search(["HEADER", "Message-ID", parsed(sent)["message-id"]]):
                    return folder, imap.fetch(uid, "BODY.PEEK[]")[uid][b"BODY[]"]
        return None

    with dovecot.imap(user) as imap:
        return eventually(look, dovecot.log)
