"""Whom a message is for, and which list and thread it belongs to."""

import re

from mailfilter.features.addresses import ADDRESS
from mailfilter.features.groups import Group
from mailfilter.features.hashing import Field, Passage
from mailfilter.message.message import Message

TO = Field("to", Group.RECIPIENT)
LIST = Field("list", Group.THREAD)
THREAD = Field("thread", Group.THREAD)
TOPIC = Field("topic", Group.THREAD)

_REPLY_MARKS = re.compile(r"(?:(?:re|fwd?|aw|返信|転送) ?[:：] *)*")


def conversation_passages(message: Message) -> list[Passage]:
    recipients = f"{message.header('to')[:1000]} {message.header('cc')[:1000]}".lower()
    thread = f"{message.header('references')[:500]} {message.header('in-reply-to')[:200]}"
    topic = _REPLY_MARKS.sub("", message.subject[:200].lower(), 1)
    return [
        (TO, " ".join(ADDRESS.findall(recipients)).encode()),
        (LIST, message.header("list-id").rpartition("<")[2].rstrip(">")[:200].encode()),
        (THREAD, thread.encode()),
        (TOPIC, "_".join(topic.split()).encode()),
    ]
