"""The subject, as the topic of a line that says too little without it."""

import re

from mailfilter.summary.english.analysis import leans_back
from mailfilter.summary.english.plan import Plan
from mailfilter.summary.sentences import bare_subject, is_reply

_SHORTEST = 9  # characters
_ENOUGH_KEYWORDS = 4  # for a line to be understood alone

_HEAD = re.compile(r"re: .{12,}\w\w(?= (?:in|on|for|with|from|about|using|-) |[,(]| \()")
_SAYS_NOTHING = re.compile(
    r"re: (?:hi|hello|hey|notes?|thanks|question|help|fyi|info|stuff)\W*", re.IGNORECASE
)
_NEGATION = re.compile(r"\bnot?\b|n't", re.IGNORECASE)
_WORD = re.compile(r"\w{3,}")


def with_subject(plan: Plan, subject: str) -> Plan:
    """For a reply or a vague line. It takes only the room that the sentences do not need."""
    room = plan.room - len(" []") - sum([len(each.in_full) - len(each.text) for each in plan.excerpts])
    if room < _SHORTEST:
        return plan
    line = " ".join([excerpt.text for excerpt in plan.excerpts])
    is_vague = len(plan.keys - {b""}) < _ENOUGH_KEYWORDS or leans_back(line)
    topic = _fitted(f"re: {bare_subject(subject)}", room) if is_vague or is_reply(subject) else ""
    words, shown = _WORD.findall(topic.lower()), line.lower()
    is_new = 2 * sum([word not in shown for word in words]) > len(words)
    return Plan(plan.excerpts, plan.room - len(f" [{topic}]"), [topic]) if is_new else plan


def _fitted(topic: str, room: int) -> str:
    if _SAYS_NOTHING.fullmatch(topic):
        return ""
    if len(topic) <= room:
        return topic
    head = _HEAD.match(topic, 0, room + len(" about "))
    fits = head and len(head[0]) <= room and head[0].count("(") == head[0].count(")")
    return head[0] if head and fits and not _NEGATION.search(topic) else ""
