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

# A list may put its tag, with a running number, among the marks: "Re: [users:0123] Re: ".
_REPLY_MARKS = re.compile(r"(?:(?:re|fwd?|aw|返信|転送) ?[:：] *|\[[^\]]{1,40}\] *(?=.))*")
_MESSAGE_ID = re.compile(r"<[^\s<>]+>")


def conversation_passages(message: Message) -> list[Passage]:
    recipients = f"{message.header('to')[:1000]} {message.header('cc')[:1000]}".lower()
    # Its own id is what its replies will name; the first references are the thread's root.
    named = [message.header(name)[:300] for name in ("message-id", "in-reply-to", "references")]
    topic = _REPLY_MARKS.sub("", message.subject[:200].lower(), 1)
    return [
        (TO, " ".join(ADDRESS.findall(recipients)).encode()),
        (LIST, message.header("list-id").rpartition("<")[2].rstrip(">")[:200].encode()),
        (THREAD, " ".join(_MESSAGE_ID.findall(" ".join(named))).encode()),
        (TOPIC, "_".join(topic.split()).encode()),
    ]
