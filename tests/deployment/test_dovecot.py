"""The scripts of config/dovecot: filing by our headers, filtering at delivery, and learning from a move."""

import smtplib

import pytest

from mailfilter.engine.headers import encode
from tests.support.daemons import eventually
from tests.support.dovecot import running_recipe
from tests.support.site import AUDIT, BUDGET_FOLDER, FORGED, SALES, SENDER, find_by_imap, mail, parsed

OTHER_LAYOUT = """
mail_location = maildir:~/Maildir:LAYOUT=fs
namespace inbox {
  mailbox 迷惑メール {
    special_use = \\Junk
    auto = create
  }
}
"""


def deliver(port, user, raw):
    with smtplib.LMTP("127.0.0.1", port, "client.example.net") as client:
        client.sendmail(SENDER, user, raw)


def folder_for(dovecot, user, raw, port=None):
    deliver(port or dovecot.lmtp_port, user, raw)
    return find_by_imap(dovecot, user, raw)[0]


def marked(folder, spam=False):
    header = f"X-Mailfilter-Folder: {encode('X-Mailfilter-Folder', folder)}\n".replace("\n", "\r\n")
    return b"X-Spam-Flag: YES\r\n" * spam + header.encode() + mail("lunch")


@pytest.mark.parametrize(
    ("header", "spam", "folder"),
    [
        ("a/b/c/d/e/f", False, "a.b.c.d.e.f"),
        ("Deleted/Since", False, "INBOX"),
        ("../../etc", False, "INBOX"),
        ("${folder}*", False, "INBOX"),
        ("迷惑メール", True, "迷惑メール"),
        ("Deleted", True, "Junk"),
    ],
    ids=ascii,
)
def test_mail_is_filed_into_existing_folders_only(site, header, spam, folder):
    user = "filing@example.org"
    with site.dovecot.imap(user) as imap:
        for name in {"a.b.c.d.e.f", "迷惑メール"} - {name for *_, name in imap.list_folders()}:
            imap.create_folder(name)
    assert folder_for(site.dovecot, user, marked(header, spam)) == folder
    assert not [line for line in site.dovecot.log().splitlines() if user in line and "Error: sieve" in line]


def test_a_users_own_rules_come_after_spam_and_before_our_folder(site):
    user = "rules@example.org"
    with site.dovecot.imap(user) as imap:
        imap.create_folder("Ours")
        imap.create_folder("Mine")
    (site.dovecot.maildir(user).parent / ".dovecot.sieve").write_text('require "fileinto"; fileinto "Mine";')
    assert folder_for(site.dovecot, user, marked("Ours")) == "Mine"
    assert folder_for(site.dovecot, user, marked("Junk", spam=True)) == "Junk"


def test_filtering_at_delivery_with_slashes_and_a_junk_folder_of_another_name(site):
    broken = "broken@example.org"
    changes = {"#sieve_before": "sieve_before", "#!/bin/sh\n": f'#!/bin/sh\n[ "$1" = {broken} ] && exit 75\n'}
    with running_recipe(site.program, OTHER_LAYOUT, changes=changes) as dovecot:
        for user, folder in [(SALES, BUDGET_FOLDER), (SALES, "Forged"), (broken, "Forged")]:
            with dovecot.imap(user) as imap:
                imap.create_folder(folder)
        assert folder_for(dovecot, SALES, FORGED + mail("budget")) == BUDGET_FOLDER
        assert folder_for(dovecot, SALES, mail("spam")) == "迷惑メール"
        assert folder_for(dovecot, broken, FORGED + mail("budget")) == "INBOX"


def move(dovecot, user, raw, source, target):
    with dovecot.imap(user) as imap:
        imap.select_folder(source)
        imap.move(imap.search(["HEADER", "Message-ID", parsed(raw)["message-id"]]), target)


def test_similar_mail_follows_a_message_that_the_user_moved(site):
    dovecot, relay, trips = site.dovecot, site.relay.port, "旅行.切符"
    with dovecot.imap(AUDIT) as imap:
        imap.create_folder(trips)
    first = mail("travel")
    assert folder_for(dovecot, AUDIT, first, relay) == "INBOX"
    move(dovecot, AUDIT, first, "INBOX", trips)
    eventually(lambda: folder_for(dovecot, AUDIT, mail("travel"), relay) == trips, dovecot.log)
