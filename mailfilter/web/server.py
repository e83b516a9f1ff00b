"""The web process: the pages, metrics and health, apart from the workers so that no request delays mail."""

import socket
from collections.abc import Sequence
from pathlib import Path

from aiohttp import web

from mailfilter.config.schema import Config
from mailfilter.counters import Counters
from mailfilter.web import pages, protection, signing
from mailfilter.web.health import Monitor
from mailfilter.web.metrics import metrics_handler
from mailfilter.web.visit import Site

MAX_FORM_BYTES = 10 * 2**20
_SHUTDOWN_SECONDS = 2


def serve(config: Config, sockets: Sequence[socket.socket], counters: Counters) -> None:
    """Runs until SIGTERM. There is no access log, because a sign-in link would be in it."""
    app = application(config, counters)
    web.run_app(app, sock=sockets, print=None, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)


def application(config: Config, counters: Counters) -> web.Application:
    site, monitor = Site(config), Monitor(config)
    app = web.Application(
        client_max_size=MAX_FORM_BYTES, middlewares=[protection.error_pages, protection.own_hosts(config)]
    )
    app.on_response_prepare.append(protection.add_headers)
    app.add_routes(
        [
            web.get("/health", monitor.health),
            web.get("/metrics", metrics_handler(counters, monitor)),
            web.static("/static", Path(__file__).with_name("static")),
            web.get("/signin", signing.sign_in_handler(config)),
            web.post("/signout", site.handler(signing.sign_out)),
            web.get("/", site.handler(pages.recent)),
            web.get("/review", site.handler(pages.review)),
            web.get("/search", site.handler(pages.find)),
            web.get("/trends", site.handler(pages.trends)),
            web.get("/try", site.handler(pages.paste_box)),
            web.post("/try", site.handler(pages.pasted)),
            web.get("/message/{id}", site.handler(pages.message)),
            web.post("/message/{id}", site.handler(pages.correct)),
        ]
    )
    return app
