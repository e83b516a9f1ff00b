"""Clients of the web pages: a bare HTTP one, and headless Chromium."""

import http.client
import os
import re
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from selenium import webdriver

from tests.support.daemons import PATIENCE
from tests.support.programs import require

_CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str


class Visitor:
    """Follows no redirect, and sends just the headers that it is given."""

    def __init__(self, port):
        self.port = port
        self.cookie = {}

    @classmethod
    def by_link(cls, link):
        parts = urlsplit(link)
        visitor = cls(parts.port)
        visitor.welcome = visitor.get(f"{parts.path}?{parts.query}")
        visitor.cookie = {"Cookie": visitor.welcome.headers["Set-Cookie"].partition(";")[0]}
        visitor.csrf = re.search(r'name="csrf" value="(\w+)"', visitor.get("/try").text)[1]
        return visitor

    def get(self, path, **headers):
        return self._request("GET", path, None, headers)

    def post(self, path, form, **headers):
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        return self._request("POST", path, urlencode(form), headers)

    def submit(self, path, **form):
        return self.post(path, {"csrf": self.csrf} | form)

    def _request(self, method, path, body, headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request(method, path, body, self.cookie | headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())


@contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = require("chromium")
    for flag in _CHROMIUM_FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(require("chromedriver"))) as browser:
        yield browser


def emulate(browser, width, height, scheme="light", scale=1):
    metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    preference = {"name": "prefers-color-scheme", "value": scheme}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [preference]})
