"""The pages. Each reads mail only through the visit's history, which holds it to the visitor's scope."""

import math
import re

from aiohttp import web
from yarl import URL

from mailfilter.assessment import log_odds_of
from mailfilter.folder_names import INBOX
from mailfilter.store.history import Entry, Label, View
from mailfilter.store.history_search import MAX_QUERY_CHARS, search
from mailfilter.web import charts, corrections
from mailfilter.web.render import render
from mailfilter.web.visit import Visit, redirect

PAGE_SIZE = 50
_MAX_BADGE = 99
_CHART_DAYS = range(7, 61)

_VIEWS: dict[str, View] = {"ham": "ham", "spam": "spam"}
_LABELS: dict[str, Label] = {"ham": "ham", "spam": "spam", "folder": "folder"}
_OWN_PAGE = re.compile(r"/(?:review|search|message/[0-9]+)?(?:\?[!-~]*)?")
_HEADER_LINE = re.compile(r"[!-9;-~]+:|From ")


def recent(visit: Visit) -> web.Response:
    view = _VIEWS.get(visit.request.query.get("view", ""), "all")
    return _list(visit, "recent", view)


def review(visit: Visit) -> web.Response:
    return _list(visit, "review", "review")


def find(visit: Visit) -> web.Response:
    query = visit.request.query.get("q", "").strip()
    hits = search(visit.history, query, PAGE_SIZE + 1, visit.number("before")) if query else []
    older = _older(visit, [hit.entry for hit in hits])
    return _page(visit, "search", query=query, hits=hits[:PAGE_SIZE], older=older)


def trends(visit: Visit) -> web.Response:
    days = min(max(math.ceil(visit.site.config.history.days), _CHART_DAYS[0]), _CHART_DAYS[-1])
    return _page(visit, "trends", days=days, trends=charts.trends(visit.history, days))


def message(visit: Visit) -> web.Response:
    entry = _entry(visit)
    extract = visit.history.message(entry)
    return _page(
        visit, "message", entry=entry, message=extract, known_folders=_folders_of(visit, entry.owner)
    )


def correct(visit: Visit) -> web.Response:
    entry = _entry(visit)
    folder = visit.field("folder")
    action = "folder" if folder else visit.field("action")
    with visit.site.teaching_turn:
        if action == "undo":
            corrections.undo(visit.site.config, visit.history.database, entry)
        else:
            _teach(visit, entry, action, folder)
    back = visit.field("back")
    return redirect(str(URL(back if _OWN_PAGE.fullmatch(back) else "/").update_query(done=entry.id)))


def paste_box(visit: Visit) -> web.Response:
    return _page(visit, "try", text="", assessment=None)


def pasted(visit: Visit) -> web.Response:
    """Nothing of it is kept."""
    text, upload = visit.field("message").lstrip("\ufeff \t\r\n"), visit.form.get("file")
    if isinstance(upload, web.FileField):
        text, raw = "", upload.file.read()
    elif text:
        raw = (
            text if _HEADER_LINE.match(text) else f"Content-Type: text/plain; charset=utf-8\n\n{text}"
        ).encode()
    else:
        return paste_box(visit)
    with visit.site.models_turn:
        assessment = visit.site.engine.assess(raw, visit.owner)
    return _page(visit, "try", text=text, assessment=assessment)


def _teach(visit: Visit, entry: Entry, action: str, folder: str) -> None:
    if action not in _LABELS or (action == "folder" and folder not in _folders_of(visit, entry.owner)):
        raise web.HTTPBadRequest(text="Choose spam, ham, or one of the folders that have been learned.")
    extract = visit.history.message(entry)
    if extract is None:
        raise web.HTTPGone(text="This message's text is no longer kept. Move it in your mail client instead.")
    corrections.teach(visit.site.config, visit.history.database, entry, extract, _LABELS[action], folder)


def _list(visit: Visit, template: str, view: View) -> web.Response:
    entries = visit.history.recent(view, PAGE_SIZE + 1, visit.number("before"))
    return _page(visit, template, view=view, entries=entries[:PAGE_SIZE], older=_older(visit, entries))


def _older(visit: Visit, entries: list[Entry]) -> URL | None:
    """The next page, if more than a page was found."""
    return _here(visit).update_query(before=entries[-2].id) if len(entries) > PAGE_SIZE else None


def _here(visit: Visit) -> URL:
    return visit.request.rel_url.without_query_params("done")


def _entry(visit: Visit) -> Entry:
    """Another user's entry is answered just as one that never was."""
    for entry in visit.history.entries([visit.number("id") or 0]):
        return entry
    raise web.HTTPNotFound(text="There is no such message. It may have expired from the history.")


def _folders_of(visit: Visit, owner: str) -> list[str]:
    if not owner and visit.site.config.users.configured:
        return []  # mail that is nobody's is not routed
    with visit.site.models_turn:
        models = visit.site.snapshots.get(owner)
    others = sorted(models.folders.lessons.keys() - models.gone - {INBOX})
    return [INBOX, *others] if others else []


def _page(visit: Visit, template: str, **values: object) -> web.Response:
    config = visit.site.config
    waiting = len(visit.history.recent("review", _MAX_BADGE + 1))
    return render(
        template,
        200,
        page=template,
        here=_here(visit),
        csrf=visit.csrf,
        visitor=visit.owner,
        waiting=f"{_MAX_BADGE}+" if waiting > _MAX_BADGE else waiting,
        done=next(iter(visit.history.entries([visit.number("done") or 0])), None),
        teachable_from=visit.history.oldest_extract(),
        recording=config.history.enabled,
        thresholds=(log_odds_of(config.spam.unsure_threshold), log_odds_of(config.spam.threshold)),
        max_query_chars=MAX_QUERY_CHARS,
        **values,
    )
