"""Fills a history through the real recorder."""

from mailfilter.assessment import Assessment
from mailfilter.counters import Counters
from mailfilter.message.message import Message
from mailfilter.store.history_recorder import Recorder


def assessed(subject="Note", summary="", verdict="ham", **fields):
    message = Message(subject.encode(), {"from": ["desk@example.org"]}, subject, text=f"About {subject}")
    return Assessment(verdict, summary=summary, message=message, **fields)


def record(config, assessments, to=("me@example.net",), outcome="delivered"):
    """Returns the recorder's counters, once all is written."""
    counters = Counters(0)
    recorder = Recorder(config, counters.row(0))
    for assessment in assessments:
        recorder.record(assessment, to, "smtp", outcome, "4AB12")
    recorder.close()
    return counters
