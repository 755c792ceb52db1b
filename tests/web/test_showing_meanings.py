"""`senses`, the explorer and the report show meanings first, with their senses beneath."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import wsdengine
from tests.support import tiny_dictionary
from wsdengine import Correction
from wsdengine.web.app import create_app
from wsdengine.web.guard import Guard
from wsdengine.web.site import Site

TEXT = "The cheese is hot. The water is hot. The app is hot."


@pytest.fixture(autouse=True)
def _corpus(tiny, tmp_path, monkeypatch):
    tiny_dictionary.install(tmp_path / "dictionary", monkeypatch)
    wsdengine.load_lexicon(tiny)
    wsdengine.annotate([("a", TEXT)], method="gloss-dfr", corpus="notes")
    for start, sense in ((14, "hot.a.02"), (32, "hot.a.01"), (48, "popular")):
        wsdengine.correct(Correction("a", start, sense))


def test_senses_prints_an_outline(cli):
    lines = cli("senses", "hot").out.splitlines()[2:]
    assert [line.split()[:3] for line in lines] == [
        ["hot", "(burning)", "2"],
        ["-", "hot.a.01", "1"],
        ["-", "hot.a.02", "1"],
        ["hot", "(popular)", "1"],
        ["-", "hot.a.s1", "1"],
    ]


def test_a_words_page_narrows_to_a_meaning():
    client = create_app(Site(None, None, False), Guard(True, None)).test_client()
    page = BeautifulSoup(client.get("/word?word=hot&corpus=notes").text, "html.parser")
    burning, popular = page.select("a.meaning")
    assert (burning.text, popular.text, len(page.select("tr.beneath"))) == ("burning", "popular", 2)
    narrowed = BeautifulSoup(client.get("/word" + burning["href"]).text, "html.parser")
    assert [word["data-start"] for word in narrowed.select(".word")] == ["14", "32"]
    trend = client.get("/word?word=hot&corpus=notes&tab=trend").text
    assert [name.text for name in BeautifulSoup(trend, "html.parser").select("figcaption b")] == [
        "hot (burning), adjective",
        "hot (popular), adjective",
    ]
    card = client.get("/card/choices?corpus=notes&document=a&start_char=14").text
    assert "<strong>burning</strong>" in card


def test_the_report_counts_a_words_meanings():
    wsdengine.report("report.html")
    page = BeautifulSoup(Path("report.html").read_text(encoding="utf-8"), "html.parser")
    assert "3 uses in 2 meanings" in page.select_one("#words summary").text
    assert [cell.text for cell in page.select("#words .meaning")] == ["burning", "popular"]


def test_a_question_names_each_meaning_once():
    wsdengine.annotate([("b", "The dog is hot.")], method="gloss-dfr", corpus="more")
    wsdengine.audit("hot", corpus="more")
    client = create_app(Site(None, "more", False), Guard(True, None)).test_client()
    for address in ("/review?lemma=hot", "/audit?word=hot"):
        choices = BeautifulSoup(client.get(address).text, "html.parser").select_one(".choices")
        assert sorted(name.text for name in choices("strong")) == ["burning", "popular"]
        assert choices.select_one(".beneath").find_previous("strong").text == "burning"
