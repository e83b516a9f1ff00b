"""A service with web pages, and two clients of them: a bare HTTP one, and headless Chromium."""

import http.client
import os
import re
from contextlib import closing, contextmanager
from functools import cache
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from selenium import webdriver

from mailfilter.config.load import load_config
from mailfilter.learning.teacher import Teacher
from mailfilter.message.extract import pack
from mailfilter.message.parse import parse
from mailfilter.store.history import EVERYONE, History, last_id, open_history
from mailfilter.store.ledger import Lesson
from tests.support.daemons import PATIENCE, eventually, free_port
from tests.support.mail import letter
from tests.support.programs import require
from tests.support.relay import running_relay

USERS = {"accounts": {"sales": ["sales@example.net"], "legal": ["legal@example.net"]}}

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


class Pages:
    def __init__(self, relay, port):
        self.relay, self.port = relay, port
        self.config = load_config(relay.config, {"state": str(relay.state)})
        self.link = cache(self.new_link)

    def new_link(self, user=None):
        return self.relay.command("signin", *(["--user", user] if user else [])).stdout.decode().strip()

    def visitor(self, user=None):
        return Visitor.by_link(self.link(user))

    def deliver(self, *deliveries):
        """Sends (message, recipients) pairs for known users, and returns their entries, oldest first."""
        with open_history(self.config) as database:
            expected = sum(len(recipients) for _, recipients in deliveries)
            last = last_id(database) + expected
            for raw, recipients in deliveries:
                assert not self.relay.send(raw, [f"{user}@example.net" for user in recipients])
            eventually(lambda: last_id(database) == last, self.relay.log)
            return History(database, EVERYONE).recent("all", expected)[::-1]

    def teach(self, owner, raws, **labels):
        with Teacher(self.config) as teacher:
            teacher.teach(
                owner, [Lesson(each.fingerprint, pack(each), **labels) for each in map(parse, raws)]
            )
            teacher.publish()

    def lesson(self, owner, raw):
        """What the message teaches now, as (spam, folder); None if it teaches nothing."""
        with Teacher(self.config) as teacher:
            for lesson in teacher.lessons_of(owner, [parse(raw).fingerprint]).values():
                return lesson.spam, lesson.folder
        return None


@contextmanager
def running_pages(folder):
    """The site has learned too little for verdicts, so all is unsure. The user sales has two folders."""
    port = free_port()
    with running_relay(folder, {"users": USERS}, "--web", f"127.0.0.1:{port}") as relay:
        pages = Pages(relay, port)
        pages.teach("", [letter(f"Win a casino prize {n}", "Prize") for n in range(2)], spam=True)
        pages.teach("", [letter(f"Minutes of meeting {n}", "Minutes") for n in range(2)], spam=False)
        for name in "Orders", "仕事/予算":
            pages.teach("sales", [letter(f"{name} {n}", name) for n in range(2)], folder=name)
        yield pages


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
