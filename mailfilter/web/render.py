"""Fills the templates. Every value is escaped, and none is ever marked as markup."""

from datetime import datetime

import jinja2
from aiohttp import web

from mailfilter.assessment import probability
from mailfilter.text.display import printable


def render(template: str, status: int, **values: object) -> web.Response:
    text = _TEMPLATES.get_template(f"{template}.html").render(values, status=status)
    return web.Response(text=text, status=status, content_type="text/html")


def _short_time(moment: float) -> str:
    then = datetime.fromtimestamp(moment)
    return f"{then:%H:%M}" if then.date() == datetime.now().date() else f"{then.day} {then:%b}"


def _full_time(moment: float) -> str:
    then = datetime.fromtimestamp(moment).astimezone()
    return f"{then:%a} {then.day} {then:%b %Y, %H:%M:%S %Z}"


def _percent(share: float) -> str:
    """Never rounded to a certainty."""
    return "<1%" if share < 0.005 else ">99%" if share >= 0.995 else f"{share:.0%}"


def _signed(number: float) -> str:
    return f"{number:+.1f}".replace("-", "−")


def _name_and_address(sender: str) -> tuple[str, str]:
    """Both are always shown, since a name alone is what a forger counts on."""
    name, bracket, address = sender.rpartition("<")
    return (name.strip(' "'), address.rstrip("> ")) if bracket else ("", sender)


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.splitlines()))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("mailfilter.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "short_time": _short_time,
    "full_time": _full_time,
    "percent": _percent,
    "probability": probability,
    "signed": _signed,
    "thousands": "{:,}".format,
    "name_and_address": _name_and_address,
    "printable": printable,
    "printable_lines": _printable_lines,
}
