"""Where a message's links lead, and what it has attached."""

import re

from mailfilter.features.addresses import named_domain, registered_domain
from mailfilter.features.groups import Group
from mailfilter.features.hashing import Field, Passage
from mailfilter.message.message import Message
from mailfilter.text.words import normalize, spaced_words

LINK_DOMAIN = Field("link-domain", Group.LINK)
LINK_TYPE = Field("link-type", Group.LINK)
LINK_WORD = Field("link", Group.LINK)
ATTACHMENT = Field("attachment", Group.LINK)

_MAX_LINKS = 12
_URL = re.compile(r"\s*https?://([^/?#\\]*@)?([^/?#\\:\s]+)")


def link_passages(message: Message, traits: list[str]) -> list[Passage]:
    domains: dict[str, str] = {}
    for link in message.links[:_MAX_LINKS]:
        url = normalize(link.url).lower()
        if not (found := _URL.match(url)):
            continue
        credentials, host = found.groups()
        domain = registered_domain(host)
        domains.setdefault(domain, url[:100])
        if credentials:
            traits.append("link-hides-host")
        if host[-1].isdigit():
            traits.append("link-to-ip-address")
        if "xn--" in host or not host.isascii():
            traits.append("link-to-international-name")
        if link.text and named_domain(normalize(link.text)) not in ("", domain):
            traits.append("link-text-shows-other-domain")
    if not domains:
        return []
    return [
        (LINK_DOMAIN, " ".join(domains).encode()),
        (LINK_TYPE, " ".join([domain.partition(".")[2] for domain in domains]).encode()),
        (LINK_WORD, spaced_words(" ".join(domains.values()))),
    ]


def attachment_passages(message: Message) -> list[Passage]:
    return [
        (
            ATTACHMENT,
            attachment.media_type.encode() + b" " + spaced_words(normalize(attachment.filename[-60:])),
        )
        for attachment in message.attachments[:5]
    ]
