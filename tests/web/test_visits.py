"""What a visitor relies on: one filter, numbers that open what they count, and no dead ends."""

import csv
import io
import random
import re
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup

import wsdengine
from tests.support import wordnets
from tests.support.wordnets import key
from wsdengine.methods import deciding
from wsdengine.web.app import create_app
from wsdengine.web.guard import Guard
from wsdengine.web.site import Site

TECHNICAL = re.compile(r"--\w|`|\w%\d:|SELECT |wndb:|start_char")
YEARS = (1994, 1998, 2003, 2007)


class Visitor:
    def __init__(self, db):
        self.client = create_app(Site(db, None, False), Guard(True, None)).test_client()

    def open(self, address, status=200):
        response = self.client.get(address)
        page = BeautifulSoup(response.text, "lxml")
        assert response.status_code == status, (address, page.select_one("[role=alert]"))
        assert not TECHNICAL.search(page.text), address
        return page

    def rows(self, address, selector):
        """Those of a page, and of every page after it."""
        rows = []
        while address:
            page = self.open(address)
            rows += page.select(selector)
            following = page.select_one("a[rel=next]")
            address = following and urljoin(address, following["href"])
        return rows

    def download(self, link):
        response = self.client.get(link["href"])
        rows = list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"))))
        return response, rows


def visitor_of(db, method="gloss-dfr"):
    rng = random.Random(0)
    records = [
        {"id": str(year), "year": year, "author": "AB"[number % 2], "text": wordnets.prose(rng, 12)}
        for number, year in enumerate(YEARS)
    ]
    records[0]["text"] += " The mice ran to Zanzibar. A hot dog is at the bank."
    wsdengine.annotate(records, db=db, corpus="notes", method=method)
    return Visitor(db)


def test_links_carry_some_documents_and_numbers_open_that_many_lines(db):
    crawl(visitor_of(db), {"where": "year=1994..2003"})


def test_links_carry_a_confidence_and_numbers_open_that_many_lines(sqlite):
    crawl(visitor_of(sqlite), {"where": "author=A", "min_confidence": "0.5"})


def crawl(visitor, filter):
    pages = ["/?", "/word?q=mice&", "/word?q=Zanzibar&", "/word?word=dog&tab=trend&by=year&bin=10&"]
    pages += ["/word?word=bank&tab=collocates&window=3&", "/word?word=b*&tab=trend&"]
    pages += [f"/compare?count_by={unit}&" for unit in ("sense", "synset", "word", "supersense")]
    pages += ["/compare?", "/hierarchy?", "/kinds?sense=animal.n.01&", "/documents?"]
    pages += ["/class?supersense=noun.animal&", "/hierarchy?sense=animal.n.01&tab=trend&"]
    opened = set()
    for address in (page + urlencode(filter) for page in pages):
        page = visitor.open(address)
        assert filter["where"].split("=")[0] + " is" in page.select_one("#filter").text
        cleared = page.select_one("#clear-filter")["href"]
        assert not parse_qs(urlsplit(cleared).query).keys() & filter.keys()
        for link in page.select("a:not([data-uses], #filter a, .downloads a)"):
            carried = parse_qs(urlsplit(link["href"]).query)
            assert all(carried[name] == [value] for name, value in filter.items()), link
        numbers = page.select("a[data-uses]")
        # A few are followed from each page: the first, the last and some between.
        for link in numbers[:: max(1, len(numbers) // 2)] + numbers[-1:]:
            if link["href"] not in opened:
                opened.add(link["href"])
                lines = visitor.rows(link["href"], ".lines tr")
                assert len(lines) == int(link["data-uses"]), (address, link["href"])
    assert len(opened) > 20


@pytest.mark.parametrize("method", ["gloss-dfr", "first-sense"])
def test_every_choice_that_a_page_offers_works(sqlite, method):
    visitor = visitor_of(sqlite, method)
    for address in (
        "/compare?where=year%3D1994",
        "/word?word=dog&tab=collocates",
        "/uses?word=dog",
    ):
        for form in visitor.open(address).select("form.controls"):
            kept = [(field["name"], field["value"]) for field in form.select("[type=hidden]")]
            for option in form.select("option"):
                chosen = (option.find_parent("select")["name"], option["value"])
                page = visitor.open(f"{urlsplit(form['action']).path}?{urlencode([*kept, chosen])}")
                assert page.select("form.controls")
    groupings = visitor.open("/word?word=dog&tab=trend").select(".groupings a")
    assert [link.text for link in groupings] == ["By author", "By year", "By decade", "By document"]
    by_decade = visitor.open("/word" + groupings[2]["href"])
    assert [tick.text for tick in by_decade.select_one(".ticks")("span")] == ["1990s", "2000s"]
    captions = [caption.text for caption in by_decade.select("figcaption b")]
    assert captions == [heading.text for heading in by_decade.select(".trend th.item")] != []


def test_a_filter_that_leaves_nothing_can_be_cleared(sqlite):
    page = visitor_of(sqlite).open("/?where=year%3D1994&where=author%3DB", status=400)
    assert "No document meets all of the filters" in page.text
    assert page.select("#clear-filter") and page.select("#filter select")


def test_search_goes_to_the_commonest_reading_and_says_so(sqlite):
    visitor = visitor_of(sqlite)
    page = visitor.open("/word?q=%22Mice,%22")
    assert (page.h1.text, page.select_one("[name=q]")["value"]) == ("mouse", '"Mice,"')
    assert "a form of the noun “mouse”" in page.select_one("#readings").text
    assert visitor.open(page.select_one("#kinds")["href"]).select(".ranked tr")
    assert "1 is used with no sense" in visitor.open("/word?q=Zanzibar").select_one(".lead").text
    assert "of any form of “dog”" in visitor.open("/word?q=Dogs").select_one(".lead").text
    assert visitor.open("/word?q=zanzibarr").select_one(".lead a").text == "zanzibar"
    assert "no letters" in visitor.open("/word?q=%3F!", status=400).text


def test_search_says_where_a_spellings_other_uses_are(sqlite):
    texts = ["The dogs ate hot dogs. The dog's food is here.", "The mice ran to Zanzibar."]
    wsdengine.annotate(list(zip("ab", texts, strict=True)), method="gloss-dfr")
    visitor = Visitor(sqlite)
    readings = visitor.open("/word?q=dogs").select_one("#readings").text
    assert "2 uses, with 1 inside a multiword" in readings
    assert visitor.open("/word?q=dog's").h1.text == "dog"
    lead = visitor.open("/word?q=Zanzibar&where=document%3Da").select_one(".lead").text
    assert lead.strip() == "No uses in documents whose name is a."


def test_the_card_says_where_the_rest_of_its_percentages_went(sqlite, monkeypatch):
    visitor = visitor_of(sqlite)
    probabilities = deciding.probabilities
    monkeypatch.setattr(deciding, "probabilities", lambda *given: 0.8 * probabilities(*given))
    use = wsdengine.concordance("bank")[0]
    card = visitor.open(f"/card/choices?document={use.document}&start_char={use.start_char}")
    shares = [share.text for share in card.select("ol > li > .choice > b")]
    shares += re.findall(r"The other (\d+%)", card.text)
    assert sum(int(share.strip("<%")) for share in shares) == pytest.approx(100, abs=len(shares))


def test_tables_page_on_and_downloads_are_whole_flat_and_named(sqlite, monkeypatch):
    monkeypatch.setattr("wsdengine.web.pages.counting.ROWS_A_PAGE", 4)
    visitor = visitor_of(sqlite)
    address = "/compare?where=author%3DA"
    shown = visitor.rows(address, ".ranked tbody tr")
    response, rows = visitor.download(visitor.open(address).select_one("a[download]"))
    assert len(rows) == len(shown) > 8
    assert "▼ less" in shown[-1].text
    assert "notes-keyness-author-A" in response.headers["Content-Disposition"]
    _, rows = visitor.download(visitor.open("/documents").select_one("a[download]"))
    assert [row["metadata_year"] for row in rows] == list(map(str, YEARS))


def test_sorting_speaks_of_a_sample_only_if_it_takes_one(sqlite, monkeypatch):
    visitor = visitor_of(sqlite)
    address = "/word?word=bank&sort=left"
    assert "too many to sort" not in visitor.open(address).text
    monkeypatch.setattr("wsdengine.web.pages.tabs._LINES_SORTED", 3)
    page = visitor.open(address)
    assert "a random 3" in page.text and len(page.select(".lines tr")) == 3


def test_the_review_download_is_a_sheet_with_no_answers_yet(sqlite, tmp_path):
    visitor = visitor_of(sqlite)
    response, rows = visitor.download(visitor.open("/review").select_one("a[download]"))
    (tmp_path / "sheet.csv").write_bytes(response.data)
    assert wsdengine.correct(tmp_path / "sheet.csv") == {"blank": len(rows)}


def test_a_phrase_can_be_split_and_joined_again(db):
    visitor = visitor_of(db)
    start = wsdengine.concordance("hot dog", db=db)[0].start_char

    def choose(offset, word):
        card = visitor.open(f"/card/choices?document=1994&start_char={offset}")
        button = card.select_one(f".other-word button[data-word='{word}']")
        change = {"document": "1994", "start_char": int(button["data-start"]), "word": word}
        body = {"corrections": [change | {"sense": button["data-choice"]}]}
        assert visitor.client.post("/api/correct", json=body).json == {"set": 1}
        words = wsdengine.read_document("1994", db=db).words
        return [word.word for word in words if 0 <= word.start_char - start < len("hot dog")]

    assert choose(start, "dog") == ["dog"]
    assert choose(start + len("hot "), "hot dog") == ["hot dog"]
    (listed,) = wsdengine.list_corrections(db=db)
    assert (listed.word, listed.is_applied) == ("hot dog", True)
    assert "hot dog" in visitor.open("/corrections").select_one(".example").text


def test_looking_at_an_audit_draws_no_sample(sqlite):
    visitor = visitor_of(sqlite)
    assert not visitor.open("/audit?word=bank").select(".question")
    assert wsdengine.read_audit("bank") is None
    visitor.client.post("/api/audit", json={"word": "bank", "by": "author", "uses": 4})
    question, *others = wsdengine.read_audit("bank").questions
    wsdengine.correct(question.answer(key("bank", "shore")))
    page = visitor.open("/audit?word=bank")
    assert len(page.select(".question")) == len(others) == 3
    assert page.select("#audited tbody tr") and "skipped" not in page.text
    assert "Corrected by the audit" in visitor.open("/word?word=bank").text


def test_an_audit_says_that_a_question_was_skipped(sqlite):
    visitor = visitor_of(sqlite)
    _, *others = wsdengine.audit("bank").questions
    wsdengine.correct([question.answer(key("bank", "shore")) for question in others])
    assert "1 question skipped" in visitor.open("/audit?word=bank").text
