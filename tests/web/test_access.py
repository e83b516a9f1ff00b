import os
import time

import pytest

from mailfilter.store import history_tokens
from mailfilter.store.history import open_history
from tests.support.mail import letter
from tests.support.web import Visitor

PRIVATE = letter("The merger is confidential", "Merger terms")
SHARED = letter("The canteen closes early", "Canteen hours")


@pytest.fixture(scope="module")
def entries(pages):
    return pages.deliver((PRIVATE, ["legal"]), (SHARED, ["sales", "legal"]))


def test_every_page_needs_a_valid_token(pages, entries):
    with open_history(pages.config) as database:
        expired = history_tokens.issue(database, "", time.time() - 1)
        of_a_former_user = history_tokens.issue(database, "archive", time.time() + 99)
    stranger = Visitor(pages.port)
    for token in "", "wrong", expired, of_a_former_user:
        stranger.cookie = {"Cookie": f"mailfilter={token}"}
        for path in "/", "/review", "/search?q=merger", "/trends", "/try", f"/message/{entries[0].id}":
            assert stranger.get(path).status == 401
        assert stranger.get(f"/signin?token={token}").status == 401
        assert stranger.post("/try", {"message": "x"}).status == 401


def test_the_token_stays_out_of_scripts_logs_and_storage(pages):
    welcome = pages.visitor().welcome
    assert (welcome.status, welcome.headers["Location"]) == (303, "/")
    assert {"HttpOnly", "SameSite=Lax"} <= set(welcome.headers["Set-Cookie"].split("; "))
    assert welcome.headers["Content-Security-Policy"].startswith("default-src 'none'")

    token = pages.link().partition("=")[2]
    assert token not in pages.relay.log()
    with open_history(pages.config) as database:
        assert token not in str(database.execute("SELECT * FROM tokens"))


def test_a_user_sees_and_corrects_only_their_own_mail(pages, entries):
    private, shared_by_sales, shared_by_legal = entries
    sales = pages.visitor("sales")
    for path in "/", "/review", "/search?q=the", f"/?done={private.id}", f"/message/{shared_by_sales.id}":
        text = sales.get(path).text
        assert "Canteen hours" in text or "canteen closes" in text
        assert "erger" not in text
        assert "legal" not in text
    for entry in private, shared_by_legal:
        assert sales.get(f"/message/{entry.id}").status == 404
        assert sales.submit(f"/message/{entry.id}", action="spam").status == 404
    assert "Orders" not in pages.visitor("legal").get(f"/message/{shared_by_legal.id}").text
    assert "Merger terms" in pages.visitor().get("/").text


def test_a_form_needs_its_own_secret_and_origin(pages, entries):
    legal, path = pages.visitor("legal"), f"/message/{entries[0].id}"
    for secret in {}, {"csrf": "é"}, {"csrf": pages.visitor("sales").csrf}:
        assert legal.post(path, {"action": "spam"} | secret).status == 403
    for origin in "https://elsewhere.example", "http://127.0.0.1:1", "null":
        assert legal.post(path, {"action": "spam", "csrf": legal.csrf}, Origin=origin).status == 403
    assert pages.lesson("legal", PRIVATE) is None


def test_a_foreign_host_name_gets_no_page(pages):
    visitor = pages.visitor()
    for host in "elsewhere.example", "localhost.elsewhere.example", "[", "":
        assert visitor.get("/", Host=host).status == 403
    assert visitor.get("/", Host="LOCALHOST:8025").status == 200


def test_signing_out_and_revoking_end_a_link(pages):
    first, second = (Visitor.by_link(pages.new_link("legal")) for _ in range(2))
    assert first.submit("/signout").status == 303
    assert (first.get("/").status, second.get("/").status) == (401, 200)

    sales = pages.visitor("sales")
    pages.relay.command("signin", "--user", "legal", "--revoke")
    pages.link.cache_clear()
    assert (second.get("/").status, sales.get("/").status) == (401, 200)


def test_no_slip_hands_a_user_the_administrators_link(mailfilter, pages):
    assert not mailfilter("signin", "--user", "sales", status=os.EX_NOUSER).stdout
    assert not pages.relay.command("signin", "--user", "", status=os.EX_NOUSER).stdout
