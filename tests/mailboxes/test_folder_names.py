import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailfilter.config.learning import Role
from mailfilter.mailboxes.folders import tags_among
from mailfilter.mailboxes.names import directory_of, folder_of
from mailfilter.mailboxes.roles import SHARED, Roles


@pytest.mark.parametrize(
    ("name", "directory"),
    [
        ("INBOX", ""),
        ("Work/Budget", ".Work.Budget"),
        ("台北/日本語", ".&U,BTFw-.&ZeVnLIqe-"),  # RFC 3501, 5.1.3
        ("R&D", ".R&-D"),
        ("v1.2", ".v1\\2e2"),
        ("../etc", ".\\2e\\2e.etc"),
    ],
)
def test_a_name_and_its_directory(name, directory):
    assert directory_of(name) == directory
    assert folder_of(directory) == name


@pytest.mark.parametrize("name", ["仕事", "R&D", "Q&A-list", "a&"])
def test_a_directory_that_is_not_modified_utf7_is_taken_as_written(name):
    assert folder_of(f".{name}") == name


def test_a_name_decomposed_by_macos_is_the_same_name():
    assert folder_of("." + unicodedata.normalize("NFD", "ゴミ箱")) == "ゴミ箱"


@pytest.mark.parametrize("name", ["", "/", "a//b", "x" * 300])
def test_a_name_that_no_directory_can_have_is_refused(name):
    with pytest.raises(ValueError, match="cannot be the name"):
        directory_of(name)


@given(st.lists(st.text("ab .&-,+\x1b\n仕😀", min_size=1, max_size=8), min_size=1, max_size=3))
def test_any_name_is_one_path_component_and_comes_back(levels):
    directory = directory_of("/".join(levels))
    assert directory.isprintable()
    assert "/" not in directory
    assert ".." not in directory
    assert folder_of(directory) == "/".join(levels)


ROLES = {
    Role.JUNK: [
        "Junk",
        "SPAM",
        "Junk E-mail",
        "迷惑メール",
        "迷惑ﾒｰﾙ",
        "INBOX/spam",
        "Junk/2025",
        "[Gmail]/Spam",
    ],
    Role.IGNORE: ["Trash", "ゴミ箱", "下書き", "Trash/Junk", "Deleted Items", "Shared/team", "Lists/Spam"],
    Role.HAM: ["Sent", "送信済みアイテム", "Archives/2024", "Work/Archive", "[Gmail]/Sent Mail"],
    Role.MIRROR: ["[Gmail]/All Mail", "[Gmail]/すべてのメール"],
    Role.TARGET: ["INBOX", "INBOX/Work", "Spam research", "Work/Public", "仕事", "Binders"],
}


@pytest.mark.parametrize("role", ROLES)
def test_usual_names(role):
    assert {name: Roles({}).of(name) for name in ROLES[role]} == dict.fromkeys(ROLES[role], role)


def test_the_config_outranks_the_server_which_outranks_the_name():
    attributes = {"Archive": {"\\junk"}, "Pourriel": {"\\junk"}, "Team": {SHARED, "\\junk"}}
    roles = Roles({"pourriel": Role.IGNORE, "Sent": Role.TARGET}, attributes)
    assert roles.of("Archive") is roles.of("Archive/Old") is Role.JUNK
    assert roles.of("Pourriel") is roles.of("Team") is Role.IGNORE
    assert roles.of("Sent/Invoices") is Role.TARGET


def test_only_a_users_own_keywords_are_tags():
    keywords = [
        "\\Seen",
        "$Junk",
        "NonJunk",
        "$NotJunk",
        "$Forwarded",
        "$HasAttachment",
        "$Label1",
        "Todo",
        "todo",
    ]
    assert tags_among(keywords) == ("$label1", "todo")
