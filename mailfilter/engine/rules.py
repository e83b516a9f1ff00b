"""The administrator's own rules: allowed and blocked senders, and header and keyword rules."""

from mailfilter.assessment import Evidence
from mailfilter.config.spam import Rule, SpamSettings
from mailfilter.features import authentication
from mailfilter.features.addresses import mailbox
from mailfilter.message.message import Message
from mailfilter.text.words import normalize

DECISIVE = 1000.0  # log-odds that nothing else outweighs


class Rules:
    def __init__(self, settings: SpamSettings) -> None:
        self._allowed = frozenset(map(_pattern, settings.allow))
        self._blocked = frozenset(map(_pattern, settings.block))
        self._rules = [(rule, _folded(rule.contains)) for rule in settings.rules]
        self._authserv_id = settings.trusted_authserv_id

    def apply(self, message: Message) -> list[Evidence]:
        evidence = self._sender_rule(message) if self._allowed or self._blocked else []
        if self._rules:
            text = _folded(f"{message.subject} {message.text}")
            evidence += [
                Evidence(f"rule:{rule.name}", rule.score)
                for rule, wanted in self._rules
                if wanted in (_header_text(message, rule) if rule.header else text)
            ]
        return evidence

    def _sender_rule(self, message: Message) -> list[Evidence]:
        """The closest match wins: the address, then its host, then each domain above that."""
        sender = mailbox(message.header("from"))
        labels = sender.host.split(".")
        for pattern in [sender.address, *(".".join(labels[start:]) for start in range(len(labels)))]:
            if pattern in self._blocked:
                return [Evidence(f"block:{pattern}", DECISIVE)]
            if pattern in self._allowed and self._is_believable(message):
                return [Evidence(f"allow:{pattern}", -DECISIVE)]
        return []

    def _is_believable(self, message: Message) -> bool:
        has_one_sender = len(message.headers["from"]) == 1
        return has_one_sender and not authentication.has_failed(message, self._authserv_id)


def _pattern(entry: str) -> str:
    """A domain is also written as `@example.org` or `*@example.org`."""
    return entry.strip().lower().lstrip("*").lstrip("@.")


def _header_text(message: Message, rule: Rule) -> str:
    name = (rule.header or "").lower().rstrip(": ")
    return _folded(message.subject if name == "subject" else " ".join(message.headers.get(name, ())))


def _folded(text: str) -> str:
    return " ".join(normalize(text).casefold().split())
