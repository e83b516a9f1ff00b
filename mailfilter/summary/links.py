"""Links in a summary: shortened to their host in wanted mail, and gone from spam."""

import re

from mailfilter.text.words import normalize

LINK = "[link]"

_URL = r"(?:https?://|ftp://|www\.)([\w.-]*)[!#-;=?-~]*"
_ASIDE = re.compile(
    rf" ?(?:\( ?<|[<(\[]) ?(?:{_URL}|mailto:[!-;=?-~]+) ?(?:> ?\)|[>)\]])"
    rf"|^{_URL}|(?<=:) ?{_URL}$",
    re.I | re.A,
)
_INLINE = re.compile(rf"{_URL}(?<![.,;:!?)])", re.I | re.A)
# Mail clients also make links of bare host names and of addresses.
_LINKABLE = re.compile(
    r"(?<![\w@.-])(?:[\w+.-]+://|mailto:|[\w@.+-]*[\w-]\.[a-z]{2}|\d+\.\d+\.\d+\.\d)(?:[!#-;=?-~]*[\w/])?",
    re.I | re.A,
)
_LEFTOVER_HOST = re.compile(r"(?<=\w)\.(?=[^\W\d]{2})|://")


def shorten_links(text: str) -> str:
    if "://" not in text and "www." not in text and "mailto:" not in text:
        return text
    return hosts_only(_ASIDE.sub("", text)).strip()


def hosts_only(text: str) -> str:
    return _INLINE.sub(lambda url: url[1].removeprefix("www."), text)


def remove_links(text: str) -> str:
    text = normalize(text)
    if "." not in text[:-1] and ":" not in text:
        return text
    return _LEFTOVER_HOST.sub(" ", _LINKABLE.sub(LINK, _ASIDE.sub("", text))).strip()
