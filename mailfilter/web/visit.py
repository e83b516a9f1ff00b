"""From a request to a signed-in visit. A page is a plain function of one, and runs in a thread.

No page can be reached without a token, and no form is taken without the secret derived from that token.
"""

import asyncio
import hashlib
import hmac
import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.engine.engine import Engine
from mailfilter.store import history_tokens
from mailfilter.store.connection import Database
from mailfilter.store.history import EVERYONE, History, Scope, open_history
from mailfilter.store.snapshots import Snapshots

COOKIE = "mailfilter"

_NUMBER = re.compile(r"[0-9]{1,18}")


class Site:
    """What all visits share."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.engine = Engine(config)
        self.snapshots = Snapshots(config.state)
        self.models_turn = threading.Lock()  # neither of those two is made for threads
        self.teaching_turn = threading.Lock()  # so that a double click is still undone by one

    def handler(self, page: Callable[["Visit"], web.Response]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            token = request.cookies.get(COOKIE, "")
            if not token:
                raise not_signed_in()
            with await asyncio.to_thread(open_history, self.config) as database:
                owner = await asyncio.to_thread(signed_in_owner, self.config, database, token)
                form = await self._form(request, token) if request.method == "POST" else {}
                history = History(database, EVERYONE if owner == SITE else Scope(owner))
                return await asyncio.to_thread(page, Visit(self, request, form, token, owner, history))

        return handle

    async def _form(self, request: web.Request, token: str) -> Mapping[str, Any]:
        own = (f"{request.scheme}://{request.host}", str(URL(self.config.web.url or "")).rstrip("/"))
        if request.headers.get("Origin", own[0]) not in own:
            raise web.HTTPForbidden(text="This form was sent from another site, so it was ignored.")
        try:
            form = await request.post()
        except (ValueError, LookupError):
            raise web.HTTPBadRequest(text="The form could not be read.") from None
        if not hmac.compare_digest(str(form.get("csrf")).encode(errors="replace"), _csrf(token).encode()):
            raise web.HTTPForbidden(text="This form is out of date. Load the page again, and retry.")
        return form


@dataclass(frozen=True)
class Visit:
    site: Site
    request: web.Request
    form: Mapping[str, Any]
    token: str
    owner: str  # SITE for the administrator
    history: History

    @property
    def csrf(self) -> str:
        return _csrf(self.token)

    def number(self, name: str) -> int | None:
        """From the path or the query; None if it is absent or no number."""
        text = self.request.match_info.get(name) or self.request.query.get(name, "")
        return int(text) if _NUMBER.fullmatch(text) else None

    def field(self, name: str) -> str:
        value = self.form.get(name)
        return value if isinstance(value, str) else ""


def signed_in_owner(config: Config, database: Database, token: str) -> str:
    owner = history_tokens.holder(database, token)
    # A user who is taken out of the config is locked out with that.
    if owner is None or (owner != SITE and config.users.owner_of([owner]) != owner):
        raise not_signed_in()
    return owner


def not_signed_in() -> web.HTTPUnauthorized:
    return web.HTTPUnauthorized(reason="Sign in with your link")


def redirect(location: str) -> web.Response:
    return web.Response(status=303, headers={"Location": location})


def _csrf(token: str) -> str:
    return hmac.new(token.encode(), b"form", hashlib.sha256).hexdigest()
