"""Message to Features. The same message gives the same features wherever and whenever it is read."""

import zlib
from collections.abc import Sequence

from mailfilter.config.spam import SpamSettings
from mailfilter.features.authentication import trusted_results
from mailfilter.features.conversation import conversation_passages
from mailfilter.features.groups import Group
from mailfilter.features.hashing import Features, Field, Passage, features_of
from mailfilter.features.links import attachment_passages, link_passages
from mailfilter.features.sender import sender_passages
from mailfilter.features.transport import mailer_passages, route_passages
from mailfilter.features.wording import wording_passages
from mailfilter.message.message import Message
from mailfilter.text.words import normalize

VERSION = 1  # raise it when any message's features change: models are then refitted from the ledger

TRAIT = Field("trait", Group.TRAIT)


class Extractor:
    def __init__(self, settings: SpamSettings) -> None:
        self._phrases = sorted({" ".join(normalize(phrase).split()) for phrase in settings.phrases})
        self._authserv_id = settings.trusted_authserv_id
        chosen = "\n".join([self._authserv_id or "", *self._phrases])
        self.scheme = f"{VERSION}-{zlib.crc32(chosen.encode()):08x}"

    def __call__(self, message: Message) -> Features:
        return self.all([message])[0]

    def all(self, messages: Sequence[Message]) -> list[Features]:
        return features_of(list(map(self._passages, messages))) if messages else []

    def _passages(self, message: Message) -> list[Passage]:
        results = trusted_results(message, self._authserv_id)
        traits = [*message.defects, *(f"{method}-{result}" for method, result in results.items())]
        passages = [
            *sender_passages(message, traits),
            *conversation_passages(message),
            *route_passages(message),
            *mailer_passages(message),
            *link_passages(message, traits),
            *attachment_passages(message),
            *wording_passages(message, self._phrases, traits),
        ]
        return [(TRAIT, " ".join(traits).encode()), *passages]
