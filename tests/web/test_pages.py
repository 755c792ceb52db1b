"""The explorer and the report in a browser: Chromium, and Firefox if geckodriver is installed."""

import shutil
import threading

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from werkzeug.serving import make_server

import wsdengine
from tests.conftest import need
from tests.support.wordnets import key
from wsdengine.web.app import create_app
from wsdengine.web.guard import Guard
from wsdengine.web.site import Site

MARKUP = "The dog </script><script>document.title = 'run'</script> <img src=x> ran to the bank."
DESKTOP, PHONE = 1280, 375


def chromium():
    driver = shutil.which("chromedriver")
    need(driver, "Chromium is not installed (on Debian: chromium chromium-driver)")
    options = webdriver.ChromeOptions()
    for flag in (
        "headless",
        "no-sandbox",
        "disable-dev-shm-usage",
        "disable-background-networking",
    ):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.binary_location = shutil.which("firefox") or shutil.which("firefox-esr")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


class Browser:
    def __init__(self, driver):
        self.driver = driver
        self.is_chromium = isinstance(driver, webdriver.Chrome)

    def open(self, address, width=DESKTOP):
        if self.is_chromium:
            metrics = {"width": width, "height": 760, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        else:
            self.driver.set_window_size(width, 860)
        self.driver.get(address)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def wait_for(self, selector, text=""):
        """The element, once it is there with that text."""
        wait = WebDriverWait(self.driver, 60, 0.05, [StaleElementReferenceException])
        wait.until(lambda _: text in self.find(selector).text)
        return self.find(selector)

    def overflow(self):
        script = "const page = document.documentElement; return page.scrollWidth - page.clientWidth"
        return self.driver.execute_script(script)

    def errors(self):
        return self.driver.get_log("browser") if self.is_chromium else []


@pytest.fixture(
    scope="module", params=[chromium, firefox] if shutil.which("geckodriver") else [chromium]
)
def _running_browser(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        with request.param() as driver:
            yield Browser(driver)


@pytest.fixture
def browser(_running_browser):
    """Any message on the browser's console fails the test."""
    yield _running_browser
    assert _running_browser.errors() == []


@pytest.fixture
def corpus(sqlite, docs):
    records = [{"id": "0", "year": 2019, "text": MARKUP}]
    for year, path in enumerate(sorted(docs.iterdir()), 2020):
        records.append(
            {"id": "a_long_name_" * 9 + path.name, "year": year, "text": path.read_text()}
        )
    wsdengine.annotate(records, corpus="<b>c", method="gloss-dfr")
    return sqlite


@pytest.fixture
def explorer(corpus):
    app = create_app(Site(corpus, None, read_only=False), Guard(True, None))
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@pytest.fixture
def report(corpus, tmp_path):
    wsdengine.report("page.html", by="year")
    return (tmp_path / "page.html").as_uri()


def corrections():
    return [
        tuple(row.values()) for row in wsdengine.query("SELECT word, sense_key FROM corrections")
    ]


def test_the_report_shows_markup_as_text_and_its_card_follows_the_focus(browser, report):
    browser.open(report)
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


def test_the_report_looks_words_up_and_fits_a_phone(browser, report):
    browser.open(report, PHONE)
    browser.find("#query").send_keys("Mice")
    assert browser.find("#answers b").text == "mouse"
    assert browser.find("#answers cite").text.startswith("a_long_name")
    assert browser.find("#answers .described").size["width"] > 0.75 * PHONE
    assert browser.overflow() == 0
    browser.find(".word").click()
    assert browser.find("#card-definition").size["width"] > 0.75 * PHONE
    browser.find("#card-close").click()
    assert not browser.find("#card").is_displayed()


def test_a_word_is_corrected_by_keyboard_and_by_pointer(browser, explorer):
    browser.open(f"{explorer}/document?document=0&at={MARKUP.index('bank')}")
    assert browser.find(".text").text == MARKUP
    browser.wait_for("#card-choices", "None of these")
    browser.press("0")
    browser.wait_for("#card-status", "Saved")
    assert corrections() == [("bank", None)]
    assert "No sense" in browser.find("#card-definition").text
    browser.press("u")
    browser.wait_for("#card-status", "undone")
    assert corrections() == []

    browser.open(explorer, PHONE)
    browser.find("input[type=search]").send_keys("banks", Keys.ENTER)
    browser.wait_for(".lines .word").click()
    browser.wait_for(f"button[data-choice='{key('bank', 'shore')}']").click()
    browser.wait_for("#card-status", "Saved")
    assert corrections() == [("bank", key("bank", "shore"))]
    assert "sloping land" in browser.find("#card-definition").text


def test_the_card_acts_on_the_word_that_it_shows_through_several_corrections(browser, explorer):
    browser.open(f"{explorer}/document?document=0")

    def choose(word, choice, status):
        browser.find(f".word[data-start='{MARKUP.index(word)}']").click()
        assert browser.find("#card-word").text == word
        browser.wait_for(f"#card button[data-choice='{choice}']").click()
        browser.wait_for("#card-status", status)
        assert len(browser.driver.find_elements(By.CSS_SELECTOR, ".word[tabindex='0']")) == 1

    choose("bank", key("bank", "shore"), "Saved")
    choose("dog", "none", "Saved")
    assert sorted(corrections()) == [("bank", key("bank", "shore")), ("dog", None)]
    choose("bank", "undo", "undone")
    assert corrections() == [("dog", None)]
    browser.press(Keys.HOME)
    browser.wait_for("#card-choices", "Undo")
    browser.press("u")
    browser.wait_for("#card-status", "undone")
    assert corrections() == []


def test_the_queue_is_reviewed_and_learned_from(browser, explorer):
    browser.open(f"{explorer}/review")
    question = browser.find(".question")
    second = browser.find(".question [data-key='2']").get_attribute("data-choice")
    question.send_keys("2")
    browser.wait_for(".question [role=status]", "Saved")
    assert corrections() == [(question.get_attribute("data-word"), second)]
    assert browser.driver.switch_to.active_element == browser.find(".question + .question")
    browser.find("#learn").click()
    browser.wait_for("#learn-status", "Learned")
    assert len(wsdengine.list_runs()) == 2


def test_no_page_is_wider_than_a_phone(browser, explorer):
    for page in (
        "",
        "word?word=bank",
        "word?word=bank&tab=trend&by=document",
        "word?word=bank&tab=collocates",
        "hierarchy?sense=animal.n.01&tab=examples",
        "compare?where=year=2020",
        "documents",
        "review",
    ):
        browser.open(f"{explorer}/{page}", PHONE)
        assert browser.overflow() == 0, page
