import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tests.support.daemons import eventually
from tests.support.mail import letter
from tests.support.web import chromium, emulate

MARKUP = '"><img src=x onerror=alert(1)><script>alert(1)</script>'
MAIL = [
    letter(f"{MARKUP} {'W' * 300}", MARKUP + "W" * 200, f"{'W' * 200} <{'w' * 60}@example.org>"),
    letter("来期の予算会議は木曜日の十時に変更になりました。", "会議の件"),
    letter("Win a casino prize today", "Casino prize"),
]


@pytest.fixture(scope="module")
def entries(pages):
    return pages.deliver(*[(raw, ["sales"]) for raw in MAIL])


@pytest.fixture(scope="module")
def signed_in(pages, entries):
    with chromium() as browser:
        browser.get(pages.link("sales"))
        yield browser


@pytest.fixture
def browser(signed_in):
    emulate(signed_in, 1200, 800)
    yield signed_in
    assert signed_in.get_log("browser") == []  # script errors, missing files and blocked content


def visit(browser, pages, path):
    browser.get(f"http://127.0.0.1:{pages.port}{path}")


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent.trim())"
    return browser.execute_script(script, selector)


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def test_reviewing_and_searching_by_keyboard(browser, pages):
    visit(browser, pages, "/review")
    press(browser, "s", "j", "j", "k", "s")  # the first has no row to act on
    eventually(lambda: "Learned as spam" in texts(browser, ".toast")[0])
    assert pages.lesson("sales", MAIL[2]) == (True, None)
    assert browser.switch_to.active_element.text == "会議の件"

    press(browser, "u")
    eventually(lambda: "Casino prize" in texts(browser, ".mail a"))
    assert pages.lesson("sales", MAIL[2]) is None

    press(browser, "/", "予算", Keys.ENTER)
    eventually(lambda: "予算" in texts(browser, "mark"))
    press(browser, "j", Keys.ENTER)
    eventually(lambda: browser.title.startswith("会議の件"))


def test_a_message_shows_its_bars_and_takes_a_folder_in_one_click(browser, pages, entries):
    visit(browser, pages, f"/message/{entries[2].id}")
    evidence = entries[2].details.evidence
    assert texts(browser, ".evidence th[scope=row]") == [*dict(evidence), "everything else"]
    widths = [bar.rect["width"] for bar in browser.find_elements(By.CSS_SELECTOR, ".evidence rect")[:-1]]
    assert widths == pytest.approx(
        [widths[0] * abs(weight / evidence[0][1]) for _, weight in evidence], abs=1
    )
    assert set(texts(browser, "#folders th")) == {"Orders", "仕事/予算"}

    browser.find_element(By.CSS_SELECTOR, "button[value='仕事/予算']").click()
    eventually(lambda: texts(browser, "[aria-pressed=true]") == ["仕事/予算"])
    browser.find_element(By.CSS_SELECTOR, ".toast button").click()
    eventually(lambda: not texts(browser, "[aria-pressed=true]"))


def test_a_pasted_or_chosen_message_is_assessed(browser, pages, tmp_path):
    visit(browser, pages, "/try")
    browser.find_element(By.ID, "message").send_keys(
        "\nSubject: Pasted\n\ncasino", Keys.TAB, Keys.TAB, Keys.ENTER
    )
    eventually(lambda: "Unsure Pasted" in texts(browser, "h2"))
    assert any("casino" in name for name in texts(browser, ".evidence th"))

    (tmp_path / "saved.eml").write_bytes(MAIL[1])
    browser.find_element(By.NAME, "file").send_keys(str(tmp_path / "saved.eml"))
    browser.find_element(By.CLASS_NAME, "primary").click()
    eventually(lambda: "Unsure 会議の件" in texts(browser, "h2"))


def test_on_a_phone_mail_stays_text_and_no_page_is_too_wide(browser, pages, entries):
    emulate(browser, 340, 700, "dark")
    for path in "/", "/review", "/search?q=onerror", f"/message/{entries[0].id}", "/trends", "/try":
        visit(browser, pages, path)
        assert texts(browser, "main img, main script") == []
        assert ("onerror=alert(1)>" in texts(browser, "main")[0]) == (path not in ("/trends", "/try"))
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 340, path
