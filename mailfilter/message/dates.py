"""When a message says that it was sent."""

import fast_mail_parser

from mailfilter.message.message import Message


def sent_at(message: Message) -> float | None:
    """Seconds since the epoch; None if the Date header is missing or unreadable."""
    header = "Date: " + " ".join(message.header("date").split()) + "\n\n"
    date = fast_mail_parser.parse_email(header.encode(), mode="metadata").date_parsed
    return date.timestamp() if date else None
