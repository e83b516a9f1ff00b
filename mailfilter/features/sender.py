"""Who a message says it is from, and whether its other claims agree."""

from mailfilter.features.addresses import mailbox, named_domain, registered_domain
from mailfilter.features.groups import Group
from mailfilter.features.hashing import Field, Passage
from mailfilter.message.message import Message
from mailfilter.text.words import normalize, spaced_words

FROM = Field("from", Group.SENDER)
FROM_LOCAL = Field("from-local", Group.SENDER)
FROM_NAME = Field("from-name", Group.SENDER)
FROM_DOMAIN = Field("from-domain", Group.SENDER)
FROM_TYPE = Field("from-type", Group.SENDER)
REPLY_DOMAIN = Field("reply-domain", Group.SENDER)
ENVELOPE_DOMAIN = Field("envelope-domain", Group.SENDER)


def sender_passages(message: Message, traits: list[str]) -> list[Passage]:
    sender = mailbox(message.header("from"))
    domain = registered_domain(sender.host)
    name = normalize(sender.name[:100])
    passages = [
        (FROM, sender.address.encode()),
        (FROM_NAME, spaced_words(name)),
        (FROM_LOCAL, sender.address.partition("@")[0].encode()),
        (FROM_DOMAIN, domain.encode()),
        (FROM_TYPE, domain.partition(".")[2].encode()),
    ]
    if not sender.address:
        traits.append("no-sender")
    if message.subject[:3].lower() == "re:" and not {"in-reply-to", "references"} & message.headers.keys():
        traits.append("reply-to-nothing")
    if named_domain(name) not in ("", domain):
        traits.append("name-shows-other-domain")

    # Only a difference is a feature, so a message scores alike where its envelope is not known.
    for header, field in ("reply-to", REPLY_DOMAIN), ("return-path", ENVELOPE_DOMAIN):
        if value := message.header(header):
            other = registered_domain(mailbox(value).host) or "none"
            if other != domain:
                passages.append((field, other.encode()))
                traits.append(f"{field.name}-differs")
    return passages
