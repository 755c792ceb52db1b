"""Whole visits to the explorer and the report, in Chromium and Firefox.

A browser is slow, so each visit does many things. test_visits.py checks what needs no browser.
"""

import shutil
import threading

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from werkzeug.serving import make_server

import wsdengine
from tests.conftest import need
from tests.support import browsers
from tests.support.browsers import PHONE
from tests.support.wordnets import key
from wsdengine.web.app import create_app
from wsdengine.web.guard import Guard
from wsdengine.web.site import Site

MARKUP = "The dog </script><script>document.title = 'run'</script> <img src=x> ran to the bank."
NAMES = "We saw Mr. Bank in Zanzibar today."
SHORE = key("bank", "shore")


@pytest.fixture(scope="module", params=[browsers.Chromium, browsers.Firefox])
def _running_browser(request):
    kind = request.param
    need(shutil.which(kind.driver_name), f"{kind.driver_name} is missing ({kind.where_to_get})")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        with browsers.running(kind) as running:
            yield running


@pytest.fixture
def browser(_running_browser):
    """Any error on the browser's console fails the test."""
    yield _running_browser
    assert _running_browser.errors() == []


@pytest.fixture
def corpus(request, docs):
    """SQLite, unless a test asks for both databases."""
    database = request.getfixturevalue("db" if "db" in request.fixturenames else "sqlite")
    records = [{"id": "0", "year": 2019, "text": MARKUP}, {"id": "1", "year": 2019, "text": NAMES}]
    for year, path in enumerate(sorted(docs.iterdir()), 2020):
        records.append(
            {"id": "a_long_name_" * 9 + path.name, "year": year, "text": path.read_text()}
        )
    wsdengine.annotate(records, db=database, corpus="<b>c", method="gloss-dfr")
    return database


@pytest.fixture
def explorer(corpus):
    app = create_app(Site(corpus, None, read_only=False), Guard(True, None))
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


def corrections(db):
    return sorted((row.word, row.sense_key) for row in wsdengine.list_corrections(db=db))


def test_an_error_on_the_console_is_noticed(browser):
    browser.open("data:text/html,<script>noSuchFunction()</script>")
    (error,) = browser.wait_until(browser.errors)
    assert "noSuchFunction" in error


def test_the_report_is_read_and_searched(browser, corpus, tmp_path):
    wsdengine.report("page.html", by="year")
    browser.open((tmp_path / "page.html").as_uri())
    assert browser.driver.title == "<b>c · wsdengine"
    assert browser.find(".text").text == MARKUP
    browser.find("#documents summary").send_keys(Keys.TAB)
    assert browser.find("#card-word").text == "dog"
    assert "confident" in browser.find("#card-reason").text
    browser.press(Keys.END)
    ActionChains(browser.driver).move_to_element(browser.find(".word")).perform()
    assert browser.find("#card-word").text == browser.find(".selected").text == "bank"
    browser.press(Keys.ESCAPE)
    assert not browser.find("#card").is_displayed()

    def look_up(word):
        browser.find("#query").clear()
        browser.find("#query").send_keys(word)
        return browser.find("#answers").text

    browser.resize(PHONE, 760)
    assert "is written 1 time, and has no sense" in look_up("Zanzibar")
    assert "Did you mean mouse" in look_up("moose")
    assert look_up("“Mice”?").startswith("mouse")
    assert browser.find("#answers cite").text.startswith("a_long_name")
    assert browser.find("#answers .described").size["width"] > 0.75 * PHONE
    assert browser.overflow() == 0

    word = browser.find(".word")
    word.click()
    assert browser.find("#card-definition").size["width"] > 0.75 * PHONE
    browser.find("#card-look-up").click()
    assert browser.find("#answers b").text == "dog"
    browser.find("#back-to-text").click()
    assert browser.find(".selected") == word and browser.is_in_view(word)


def test_the_filter_follows_a_visitor_forward_and_back(db, browser, explorer):
    browser.open(f"{explorer}/compare")
    for year in ("2020", "2021"):
        Select(browser.find("#filter select")).select_by_value(f"year={year}")
        browser.find("#filter button").click()
        browser.wait_for("main h2", f"year is {year}")
    browser.driver.back()
    browser.wait_for("main h2", "year is 2020")
    browser.wait_for("#filter select option:checked", "2020")

    number = browser.find(".ranked a[data-uses]")
    uses = int(number.text)
    number.click()
    browser.wait_for("#uses h2", "year is 2020")
    assert len(browser.find_all(".lines tr")) == uses

    browser.find("input[type=search]").send_keys("“Dogs”?", Keys.ENTER)
    browser.wait_for(".lead", "of any form of “dog”")
    assert "year is 2020" in browser.find("#uses h2").text
    assert browser.find("input[type=search]").get_attribute("value") == "“Dogs”?"
    browser.find("#clear-filter").click()
    browser.wait_for("#uses h2", "all documents")

    browser.find("#uses a[href*='tab=trend']").click()
    bar = browser.wait_for(".chart a[data-uses]")
    uses = int(bar.get_attribute("data-uses"))
    browser.click_middle_of(bar)
    browser.wait_for("h1", f"{uses} use")
    assert len(browser.find_all(".lines tr")) == uses
    browser.driver.back()
    browser.wait_for("#uses h2", "all documents, by year")


def test_the_card_acts_on_the_word_that_it_shows(db, browser, explorer):
    browser.open(f"{explorer}/document?document=0")
    assert browser.find(".text").text == MARKUP

    def choose(word, choice, status):
        browser.find(f".word[data-start='{MARKUP.index(word)}']").click()
        assert browser.find("#card-word").text == word
        browser.wait_for(f"#card button[data-choice='{choice}']").click()
        browser.wait_for("#card-status", status)
        assert len(browser.find_all(".word[tabindex='0']")) == 1

    choose("bank", SHORE, "Saved")
    assert "sloping land" in browser.find("#card-definition").text
    choose("dog", "none", "Saved")
    assert "No sense" in browser.find("#card-definition").text
    assert corrections(db) == [("bank", SHORE), ("dog", None)]
    choose("bank", "undo", "undone")
    assert corrections(db) == [("dog", None)]

    browser.find("a[href^='/documents']").click()
    browser.wait_for("h1", "Documents")
    browser.driver.back()
    browser.wait_for(".word.settled", "dog").click()
    browser.wait_for("#card-actions", "Undo")
    browser.press("u")
    browser.wait_for("#card-status", "undone")
    browser.press(Keys.END)
    browser.wait_for("#card-choices", "“bank”")
    browser.press("0")
    browser.wait_for("#card-status", "Saved")
    assert corrections(db) == [("bank", None)]


def test_a_review_counts_down_to_learning_which_is_taken_back(db, browser, explorer):
    browser.open(f"{explorer}/review")
    question = browser.find(".question")
    second = browser.find(".question [data-key='2']").get_attribute("data-choice")
    question.send_keys("2")
    browser.wait_for(".question [role=status]", "Saved")
    assert corrections(db) == [(question.get_attribute("data-word"), second)]
    assert browser.driver.switch_to.active_element == browser.find(".question + .question")
    left, _, total, *_ = browser.find("#countdown").text.split()
    assert int(left) == int(total) - 1

    browser.find("#learn").click()
    browser.wait_for("h1", "What was learned")
    assert browser.find("h2").text.startswith(f"{wsdengine.list_changes(db=db).total} use")
    browser.find("#unlearn").click()
    browser.wait_for(".lead", "No learning is in force")
    browser.find(".tabs a[href^='/corrections']").click()
    browser.wait_for("h2", "1 correction")
    browser.find(".undoing button").click()
    browser.wait_for("h2", "0 corrections")
    assert corrections(db) == []


def test_a_phone_corrects_any_word_and_audits_one(browser, corpus, explorer):
    browser.open(f"{explorer}/document?document=1", PHONE)
    browser.find(".word.bare[data-start='0']").click()
    browser.wait_for("#card-choices", "does not have this word")
    browser.find(f".word.bare[data-start='{NAMES.index('Bank')}']").click()
    button = browser.wait_for(f"#card button[data-choice='{SHORE}']")

    # The server refuses a correction if the text has changed since the page was drawn.
    press_for = "arguments[0].dataset.word = arguments[1]; arguments[0].click()"
    browser.driver.execute_script(press_for, button, "Stale")
    status = browser.wait_for("#card-status", "Not saved")
    assert browser.is_in_view(status) and "start_char" not in status.text
    assert all("400" in error for error in browser.errors())
    browser.driver.execute_script(press_for, button, "Bank")
    browser.wait_for("#card-status", "Saved")
    assert corrections(corpus) == [("Bank", SHORE)]
    assert all(map(browser.is_in_view, browser.find_all("#card-actions button")))

    browser.find("input[type=search]").send_keys("banks", Keys.ENTER)
    browser.wait_for(".lines .word").click()
    browser.wait_for("#card-actions button[data-choice=none]").click()
    browser.wait_for(".lines .sense", "no sense")
    assert corrections(corpus) == [("Bank", SHORE), ("bank", None)]
    browser.find("#card-close").click()

    browser.find("#audit").click()
    browser.wait_for("button[data-post=audit]").click()
    browser.wait_for(".question .choice").click()
    browser.wait_for(".question [role=status]", "Saved")
    browser.find("#audit-result").click()
    browser.wait_for("#audited", "Corrected share")
    assert browser.overflow() == 0
    browser.find(".lead a[href*='tab=trend']").click()
    browser.wait_for(".chart .corrected")

    for page in (
        "",
        "word?word=bank&tab=trend&by=document",
        "word?word=bank&tab=collocates",
        "hierarchy?sense=animal.n.01&tab=examples",
        "kinds?sense=animal.n.01&where=year=2020..2022",
        "compare?where=year=2020",
        "documents",
        "review",
        "corrections",
    ):
        browser.driver.get(f"{explorer}/{page}")
        assert browser.overflow() == 0, page
