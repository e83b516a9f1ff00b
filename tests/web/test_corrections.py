import pytest

from tests.support.mail import letter

MAIL = {
    name: letter(f"Genuine {name} watches at half price", f"Offer of {name}", "shop@watches.example")
    for name in ("new", "filed", "moved", "odd")
}


@pytest.fixture(scope="module")
def paths(pages):
    entries = pages.deliver(*[(raw, ["sales"]) for raw in MAIL.values()])
    return {name: f"/message/{entry.id}" for name, entry in zip(MAIL, entries, strict=True)}


def test_a_correction_moves_the_users_score_and_undo_forgets_it(pages, paths):
    def score():
        return pages.relay.command.score("--user", "sales", "-", stdin=MAIL["new"])[0]["log_odds"]

    sales, before = pages.visitor("sales"), score()
    sales.submit(paths["new"], action="spam")
    assert score() > before
    assert (pages.lesson("sales", MAIL["new"]), pages.lesson("", MAIL["new"])) == ((True, None), None)
    assert "Offer of new" not in sales.get("/review").text
    assert "To spam 1" in sales.get("/trends").text

    sales.submit(paths["new"], action="undo")
    assert pages.lesson("sales", MAIL["new"]) is None
    assert "Offer of new" in sales.get("/review").text


def test_undo_returns_to_the_lesson_before_the_first_correction(pages, paths):
    pages.teach("sales", [MAIL["filed"]], folder="Orders")
    administrator = pages.visitor()
    for form, lesson in [
        ({"action": "ham"}, (False, "Orders")),
        ({"folder": "仕事/予算"}, (False, "仕事/予算")),
        ({"action": "spam"}, (True, None)),
        ({"action": "undo"}, (False, "Orders")),
        ({"action": "undo"}, (False, "Orders")),
    ]:
        assert administrator.submit(paths["filed"], **form).status == 303
        assert pages.lesson("sales", MAIL["filed"]) == lesson


def test_undo_leaves_a_later_lesson_from_elsewhere(pages, paths):
    sales = pages.visitor("sales")
    sales.submit(paths["moved"], action="spam")
    pages.relay.command("learn", "--user", "sales", "--folder", "Orders", "-", stdin=MAIL["moved"])
    sales.submit(paths["moved"], action="undo")
    assert pages.lesson("sales", MAIL["moved"]) == (False, "Orders")


def test_odd_requests_are_answered_plainly_and_teach_nothing(pages, paths):
    sales = pages.visitor("sales")
    for form in {}, {"action": "folder"}, {"action": "eggs"}, {"folder": "../Unknown"}:
        assert sales.submit(paths["odd"], **form).status == 400
    for back in "//elsewhere.example", "https://elsewhere.example", "/\\elsewhere", "/?a\r\nX: y":
        assert sales.submit(paths["odd"], action="undo", back=back).headers["Location"].startswith("/?done=")
    assert pages.lesson("sales", MAIL["odd"]) is None

    assert sales.get("/message/" + "9" * 30).status == 404
    assert sales.get("/?before=x&view=y&done=-1").status == 200
    assert sales.get("/search?q=%00%FF'%25").status == 200
    assert sales.get("/search?q=" + "x" * 101).status == 400
