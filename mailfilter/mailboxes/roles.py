"""Which folders are special. The config decides first, then the server (RFC 6154), then the name.

A subfolder follows its parent, so a folder that was deleted into Trash teaches nothing.
"""

import unicodedata
from collections.abc import Collection, Mapping

from mailfilter.config.learning import Role

SHARED = "\\shared"  # our own attribute, for a folder that may hold other people's choices

_BY_ATTRIBUTE = {
    SHARED: Role.IGNORE,
    "\\junk": Role.JUNK,
    "\\trash": Role.IGNORE,
    "\\drafts": Role.IGNORE,
    "\\flagged": Role.IGNORE,
    "\\important": Role.IGNORE,
    "\\snoozed": Role.IGNORE,
    "\\all": Role.MIRROR,
    "\\sent": Role.HAM,
    "\\archive": Role.HAM,
}
_USUAL_NAMES = {
    Role.JUNK: """junk, junk mail, junk email, spam, spam mail, bulk mail,
        迷惑メール, 迷惑メールフォルダ, 迷惑, スパム, スパムメール, ジャンク, ジャンクメール""",
    Role.IGNORE: """trash, bin, deleted, deleted items, deleted messages, wastebasket, expunged,
        draft, drafts, templates, outbox, unsent messages, snoozed, scheduled, sync issues,
        ゴミ箱, ごみ箱, 削除済み, 削除済みアイテム, 削除済みメッセージ,
        下書き, 草稿, テンプレート, 送信トレイ, 未送信メッセージ""",
    Role.HAM: """sent, sent items, sent mail, sent messages, archive, archives,
        送信済み, 送信済みメール, 送信済みアイテム, 送信済みトレイ, 送信済みメッセージ, 送信箱, アーカイブ""",
    Role.MIRROR: "all mail, すべてのメール",
}
_OTHER_PEOPLES = (
    "shared, shared folders, public, public folders, other users, 共有, 共有フォルダ, パブリックフォルダ"
)
_GMAIL_PARENTS = "[gmail], [google mail]"


def _plain(name: str) -> str:
    """Without what varies between clients: case, width, spacing, and a final long vowel (フォルダー)."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(folded.split()).replace("-", "").replace("_", "").lstrip("#").rstrip("ー")


def _listed(names: str) -> list[str]:
    return [_plain(name) for name in names.split(",")]


_BY_NAME = {name: role for role, names in _USUAL_NAMES.items() for name in _listed(names)}
_BY_TOP_NAME = dict.fromkeys(_listed(_OTHER_PEOPLES), Role.IGNORE) | _BY_NAME
_GMAIL = _listed(_GMAIL_PARENTS)


class Roles:
    def __init__(
        self, configured: Mapping[str, Role], attributes: Mapping[str, Collection[str]] = {}
    ) -> None:
        """Both are by folder name; `attributes` are in lower case, as IMAP's LIST gives them."""
        self._configured = {_plain(name): role for name, role in configured.items()}
        self._attributes = attributes

    def of(self, name: str) -> Role:
        levels = name.split("/")
        lineage = ["/".join(levels[:depth]) for depth in range(len(levels), 0, -1)]
        declared = (role for folder in lineage if (role := self.declared(folder)))
        return next(declared, None) or _by_name([_plain(level) for level in levels])

    def declared(self, name: str) -> Role | None:
        """The role that the config or the server gives this very folder."""
        attributes = self._attributes.get(name, ())
        by_server = (role for attribute, role in _BY_ATTRIBUTE.items() if attribute in attributes)
        return self._configured.get(_plain(name)) or next(by_server, None)


def _by_name(levels: list[str]) -> Role:
    if levels[0] in _GMAIL:
        return _BY_NAME.get(levels[-1], Role.IGNORE)  # the rest are views: Starred, Important
    top, *below = levels[1:] if levels[0] == "inbox" and levels[1:] else levels
    if role := _BY_TOP_NAME.get(top):
        return role
    role = next((_BY_NAME[level] for level in below if level in _BY_NAME), Role.TARGET)
    # "Lists/Spam" may hold spam, or mail about it. Either guess could poison the model.
    return Role.IGNORE if role is Role.JUNK else role
