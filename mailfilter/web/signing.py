"""Signing in, which moves a link's token into a cookie that no script can read, and signing out."""

import asyncio

from aiohttp import web
from aiohttp.typedefs import Handler

from mailfilter.config.schema import Config
from mailfilter.store import history_tokens
from mailfilter.store.history import DAY, open_history
from mailfilter.web.visit import COOKIE, Visit, redirect, signed_in_owner


def sign_in_handler(config: Config) -> Handler:
    def sign_in(token: str) -> web.Response:
        with open_history(config) as database:
            signed_in_owner(config, database, token)
        response = redirect("/")
        # Not Strict, or a link opened from webmail would arrive without its cookie.
        response.set_cookie(
            COOKIE,
            token,
            max_age=history_tokens.MAX_DAYS * DAY,
            httponly=True,
            samesite="Lax",
            secure=(config.web.url or "").lower().startswith("https:"),
        )
        return response

    async def handle(request: web.Request) -> web.Response:
        return await asyncio.to_thread(sign_in, request.query.get("token", ""))

    return handle


def sign_out(visit: Visit) -> web.Response:
    """Ends the link too, since it stays in the browser's history."""
    history_tokens.revoke(visit.history.database, visit.token)
    response = redirect("/")
    response.del_cookie(COOKIE)
    return response
