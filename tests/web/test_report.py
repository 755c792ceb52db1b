"""What the report holds. test_pages.py opens it in a browser."""

import random

import pytest
from bs4 import BeautifulSoup

import wsdengine
from tests.conftest import rows
from tests.support import wordnets


def written(tmp_path, **options):
    wsdengine.report("page.html", overwrite=True, **options)
    return BeautifulSoup((tmp_path / "page.html").read_text(), "lxml")


def test_a_named_document_is_whole_and_a_cut_one_says_so(sqlite, tmp_path):
    text = wordnets.prose(random.Random(0), 500)
    wsdengine.annotate([("long", text), ("short", "The dog.")], method="lesk")
    (shown,) = written(tmp_path, documents=["long"]).select(".text")
    assert shown.text == text
    long, short = written(tmp_path).select("#documents details")
    assert text.startswith(long.select_one(".text").text)
    assert "The document goes on" in long.text
    assert "goes on" not in short.text


def test_only_the_named_documents_are_quoted(sqlite, tmp_path):
    private = "Zyxwv saw the dog. The mouse ran to Zyxwv."
    wsdengine.annotate([("private", private), ("public", "A dog ran.")], method="gloss-dfr")
    assert "Zyxwv" in str(written(tmp_path))
    page = written(tmp_path, documents=["public"])
    assert "Zyxwv" not in str(page)
    assert "private" not in page.select_one("#index").text
    senses = {
        sense.lemma: sense for sense in wsdengine.vocabulary(examples=1, examples_from=["public"])
    }
    assert (senses["dog"].uses, senses["dog"].example.document) == (2, "public")
    assert senses["mouse"].example is None


def test_a_word_has_all_its_senses_and_examples_name_their_documents(sqlite, docs, tmp_path):
    wsdengine.annotate(docs, method="gloss-dfr")
    words = {
        word.b.text + word.span.text: word for word in written(tmp_path).select("#words details")
    }
    senses = words["banknoun"].select(".senses tr.beneath")
    assert len(senses) == len(set(rows(None, "sense_key", "lemma = 'bank' AND pos = 'n'")))
    assert {sense.cite.text for sense in senses} <= {path.name for path in docs.iterdir()}


@pytest.mark.parametrize(
    ("bin", "groups"),
    [
        (None, ["1999-01-02", "2001-03-04"]),
        ("month", ["1999-01", "2001-03"]),
        ("year", ["1999", "2001"]),
        (10, ["1990s", "2000s"]),
    ],
)
def test_groups_are_compared(sqlite, tmp_path, bin, groups):
    records = [
        {"id": "a", "date": "1999-01-02", "text": "The dog ran. The dog saw a dog at the bank."},
        {
            "id": "b",
            "date": "2001-03-04",
            "text": "The mouse ran. A mouse saw a mouse at the bank.",
        },
    ]
    wsdengine.annotate(records, method="first-sense")
    shown = written(tmp_path, by="date", bin=bin).select("#comparison .list details")
    assert [group.summary.b.text for group in shown] == groups
    assert [group.tbody.b.text for group in shown] == ["dog", "mouse"]
    with pytest.raises(wsdengine.InputError, match="Unknown metadata field"):
        written(tmp_path, by="dat")


def test_the_page_grows_with_the_vocabulary_and_not_the_corpus(sqlite, tmp_path):
    rng, sizes = random.Random(0), []
    for count in (15, 150):
        wsdengine.annotate(
            [(f"{n:03}", wordnets.prose(rng, 40)) for n in range(count)], method="lesk"
        )
        sizes.append(len(str(written(tmp_path))))
    assert sizes[1] < 1.1 * sizes[0]
