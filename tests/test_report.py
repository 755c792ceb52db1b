import random
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

import wsdengine
from tests import wordnets
from tests.conftest import need

MARKUP = "The dog </script><script>document.title = 'run'</script> <img src=x> ran to the bank."


@pytest.fixture
def browser(monkeypatch):
    driver = shutil.which("chromedriver")
    need(driver, "Chromium is not installed (on Debian: chromium chromium-driver)")
    monkeypatch.setenv("SE_OFFLINE", "true")
    options = webdriver.ChromeOptions()
    for flag in (
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
    ):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


def test_the_page_shows_markup_as_text_and_works_by_keyboard(db, docs, browser, tmp_path):
    (docs / "0.txt").write_text(MARKUP)
    wsdengine.annotate(docs, db=db, corpus="<b>c", method="gloss-dfr")
    wsdengine.report("page.html", db=db)
    browser.get((tmp_path / "page.html").as_uri())
    assert browser.title == "<b>c · wsdengine"
    assert browser.find_element(By.CLASS_NAME, "text").text == MARKUP
    assert "noun.animal" in browser.find_element(By.CLASS_NAME, "bars").text
    gloss = browser.find_element(By.ID, "gloss")
    for _ in range(30):
        if not gloss.text:
            ActionChains(browser).send_keys(Keys.TAB).perform()
    assert gloss.text.startswith("dog: ")
    assert "confidence" in gloss.text
    ActionChains(browser).send_keys(Keys.END).perform()
    assert gloss.text.startswith("bank: ")
    assert browser.get_log("browser") == []


def test_the_page_does_not_grow_with_the_corpus(sqlite, tmp_path):
    rng, sizes = random.Random(0), []
    for count in (15, 150):
        wsdengine.annotate(
            [(f"{n:03}", wordnets.prose(rng, 40)) for n in range(count)], method="lesk"
        )
        wsdengine.report("page.html", overwrite=True)
        sizes.append((tmp_path / "page.html").stat().st_size)
    assert sizes[1] < 1.1 * sizes[0]
