"""What guards every response: the Host check, the browser's restrictions, and discreet error pages."""

import logging
import os
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from mailfilter.config.addresses import parse_address
from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.web.address import machine_name
from mailfilter.web.render import render

log = logging.getLogger(__name__)

# Monitoring reaches a machine by names that we cannot know, and these tell nothing about mail.
_FOR_ANY_HOST = ("/health", "/metrics")

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Server": "mailfilter",
}


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers["Cache-Control"] = "no-cache" if request.path.startswith("/static/") else "no-store"


def own_hosts(config: Config) -> Middleware:
    """Another site can point its own name at this address (DNS rebinding), but cannot hide that name."""
    listening = parse_address(config.serve.web or "localhost:0")
    names = {"localhost", "127.0.0.1", "::1", machine_name(config).lower(), _host(config.web.url or "")}
    if not isinstance(listening, str):
        names.add(listening[0].lower())

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = _host(f"//{request.headers.get('Host', '')}")
        reached_at = request.get_extra_info("sockname", ())[:1]
        if request.path in _FOR_ANY_HOST or (host and (host in names or (host,) == reached_at)):
            return await handler(request)
        return web.Response(status=403, text="Unknown host name. To use it, set web.url in the config.\n")

    return check


def _host(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""


@web.middleware
async def error_pages(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPClientError as error:
        # aiohttp's own errors only repeat their status.
        said = "" if error.text == f"{error.status}: {error.reason}" else error.text
        return render("error", status=error.status, title=error.reason, explanation=said)
    except Failure as failure:
        if failure.status == os.EX_USAGE:
            return render("error", status=400, title="That cannot be done", explanation=f"Sorry: {failure}.")
        log.warning("web: %s", failure)  # it names paths and servers, which are not a visitor's business
        explanation = "The database or a model cannot be used just now. The service's log has the cause."
        return render("error", status=503, title="Try again shortly", explanation=explanation)
