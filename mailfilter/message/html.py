"""What a reader sees of an HTML part, and apart from it what they do not."""

import re
from enum import Enum, auto
from functools import lru_cache, partial
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode
from stringzilla import contains

from mailfilter.message.message import Link

MAX_LINKS = 50
MAX_HEADINGS = 10
MAX_TAGS = 8000  # building a tree takes time in the square of its depth
_MAX_STYLED_ELEMENTS = 500

_NOT_TEXT = ("script", "style", "title")
_LINE_START = re.compile(r"<(?=br|li\b|t[dh]\b|/?(?:p\b|div|h[1-6r]|table|blockquote))", re.IGNORECASE)
_BLANK_LINES = re.compile(r"\n\n\n+")
_MAY_HIDE = ("none", "hidden", "opacity", "font-size", "#fff", "white", "transparent", "rgb(255", "absolute")
# These start with literal text, which is much quicker to find; a style is given a ";" in front.
_NO_OPACITY = re.compile(r";opacity:0(?:\.0\d*)?(?![.\d])")
_OFF_SCREEN = re.compile(r":-(?:(?<=left:-)|(?<=top:-))\d{4}")
_NO_HEIGHT = re.compile(r"(?:;|max-)height:0(?![.\d])")
_TINY_FONT = re.compile(r"font-size:(?:0(?![.\d])|[012](?:\.\d+)?p[xt])")
_WHITE_TEXT = re.compile(r";color:(?:#fff(?:fff)?\b|white|transparent|rgb\(255,255,255\))")
_HIDING_RULE = re.compile(r"(?:^|\})([.#][a-zA-Z][\w-]*)\{[^{}]*display:none")


class _Effect(Enum):
    HIDDEN = auto()
    TINY = auto()
    WHITE = auto()


class Page(NamedTuple):
    text: str
    hidden_text: str
    headings: list[str]
    links: list[Link]


def render(source: str) -> Page:
    # Searching the source for a tag is much quicker than searching the tree.
    has = partial(contains, source.encode().lower())
    if not has("<pre"):
        source = source.replace("\n", " ")
    # Line ends are white space to HTML, so they stay where they are put, even inside tables.
    document = LexborHTMLParser(_LINE_START.sub("\n<", source))
    body = document.body
    if body is None:
        return Page("", "", [], [])

    sheet = "".join(node.text() for node in document.tags("style")) if has("<style") else ""
    body.strip_tags([tag for tag in _NOT_TEXT if has(f"<{tag}")])
    hidden = _take_hidden(body, sheet) if any(map(has, _MAY_HIDE)) else []
    links = [
        Link(url, _squeeze(node.text()))
        for node in document.tags("a")[:MAX_LINKS]
        if (url := node.attrs.get("href"))
    ]
    heading_nodes = body.css("h1,h2,h3") if has("<h1") or has("<h2") or has("<h3") else []
    headings = [_squeeze(node.text()) for node in heading_nodes[:MAX_HEADINGS]]
    for quote in _outermost(document.tags("blockquote")) if has("<blockquote") else ():
        quote.replace_with("\n> " + _tidy(quote.text()).replace("\n", "\n> ") + "\n")
    return Page(_tidy(body.text()), _squeeze(" ".join(hidden)), headings, links)


def _take_hidden(body: LexborNode, sheet: str) -> list[str]:
    """Removes the elements that nobody sees, and returns their text."""
    # Rules under @media hide one of two layouts, of which the reader sees either.
    rules = sheet.partition("@media")[0]
    hidden_by_sheet = _HIDING_RULE.findall("".join(rules.split()))[:20] if "none" in rules else []
    hidden = body.css(",".join(hidden_by_sheet)) if hidden_by_sheet else []
    is_painted = "background" in sheet
    for node in body.css("[style],[color],[hidden]")[:_MAX_STYLED_ELEMENTS]:
        attributes = node.attributes
        effect = _effect_of((attributes.get("style") or f"color:{attributes.get('color')}")[:1000])
        if (
            "hidden" in attributes
            or effect is _Effect.HIDDEN
            # Layout cells have a tiny font too, and their children set it back.
            or (effect is _Effect.TINY and "font-size" not in (node.inner_html or ""))
            or (effect is _Effect.WHITE and not is_painted and _is_on_white(node))
        ):
            hidden.append(node)
    texts = []
    for node in _outermost(hidden):
        texts.append(node.text())
        node.replace_with("")
    return texts


@lru_cache(maxsize=2048)  # a mailer uses the same few styles over and over
def _effect_of(style: str) -> _Effect | None:
    style = ";" + style.replace(" ", "").lower()
    if (
        "display:none" in style
        or "visibility:hidden" in style
        or _NO_OPACITY.search(style)
        or _OFF_SCREEN.search(style)
        or ("overflow:hidden" in style and _NO_HEIGHT.search(style))
    ):
        return _Effect.HIDDEN
    if _TINY_FONT.search(style):
        return _Effect.TINY
    return _Effect.WHITE if _WHITE_TEXT.search(style) else None


def _is_on_white(node: LexborNode | None) -> bool:
    if node is not None and "color" in (node.inner_html or ""):
        return False
    while node is not None and node.tag != "html":
        attributes = node.attrs
        if "background" in attributes or "background" in (attributes.get("style") or "").lower():
            return False
        if colour := attributes.get("bgcolor"):
            return bool(_WHITE_TEXT.match(f";color:{colour.lower()}"))
        node = node.parent
    return True


def _outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    """Replacing a node frees those inside it, so they must not be touched afterwards."""
    by_identity = {node.mem_id: node for node in nodes}

    def is_inside_another(node: LexborNode) -> bool:
        ancestor = node.parent
        while ancestor is not None and ancestor.mem_id not in by_identity:
            ancestor = ancestor.parent
        return ancestor is not None

    return [node for node in by_identity.values() if node.tag != "body" and not is_inside_another(node)]


def _squeeze(text: str) -> str:
    return " ".join(text.split())


def _tidy(text: str) -> str:
    return _BLANK_LINES.sub("\n\n", "\n".join([" ".join(line.split()) for line in text.split("\n")])).strip()
