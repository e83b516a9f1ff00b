"""Mail for tests."""

from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def letter(text="Hello.", subject="Note", sender="desk@example.org", **headers):
    """A UTF-8 message with LF line ends. `reply_to=...` adds a Reply-To header."""
    fields = {"from": sender, "to": "me@example.net", "subject": subject}
    fields |= {"content_type": "text/plain; charset=utf-8"} | headers
    lines = [f"{name.replace('_', '-').title()}: {value}\n" for name, value in fields.items()]
    return f"{''.join(lines)}\n{text}\n".encode()
