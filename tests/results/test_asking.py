"""Queries and look-ups."""

import json

import pandas as pd
import polars as pl
import pytest

import wsdengine
from tests.conftest import rows
from tests.support.wordnets import key
from wsdengine import Correction
from wsdengine.results import querying

LENDER, SHORE = key("bank", "lender"), key("bank", "shore")
RECORDS = [
    {"id": "a", "text": "The bank keeps money. The dog ran.", "year": "2020"},
    {"id": "b", "text": "The bank of the river. The bank and the mice.", "year": 2021},
]


@pytest.fixture
def asked(db):
    wsdengine.annotate(RECORDS, db=db, method="first-sense")
    wsdengine.correct(Correction("b", 4, SHORE), db=db)
    return db


def values(db, sql, **parameters):
    return [tuple(row.values()) for row in wsdengine.query(sql, parameters, db=db)]


def test_every_example_gives_its_answer(asked):
    tested = set()

    def answer(name, *columns, **parameters):
        tested.add(name)
        return [
            tuple(row[c] for c in columns) for row in wsdengine.query(name, parameters, db=asked)
        ]

    split = [(LENDER, 1), (LENDER, 1), (SHORE, 1)]
    assert answer("senses_by_metadata", "sense_key", "uses", lemma="bank") == split
    assert answer("senses_by_name", "prefix", lemma="bank") == [("a",), ("b",), ("b",)]
    assert answer("one_sense_not_another", "document", sense="bank.n.01", other_sense=SHORE) == [
        ("a",)
    ]
    assert answer("occurring_together", "sense_key", sense="i12") == [(key("river", "river"),)]
    assert answer("kinds_of", "lemma", sense="animal.n.01") == [("dog",), ("mouse",)]
    second = wsdengine.run(db=asked, method="gloss-dfr").run
    differing = answer(
        "disagreements", "document", "start_char", "other_sense_key", run=1, other_run=second
    )
    assert ("b", 4, SHORE) in differing
    assert answer("least_confident", "confidence", limit=1) == values(
        asked, "SELECT MIN(confidence) FROM sense_assignments"
    )
    wsdengine.annotate(
        [("c", "The cheese and the dog.")], db=asked, corpus="food", method="first-sense"
    )
    typical = answer("typical_senses", "sense_key", corpus="food", other_corpus="records", limit=1)
    assert typical == [(key("cheese", "cheese"),)]
    assert tested == {example.name for example in querying.examples()}


def test_the_other_views(asked):
    assert values(asked, "SELECT text FROM sentences WHERE document = 'a' AND sentence = 1") == [
        ("The dog ran.",)
    ]
    assert values(
        asked, "SELECT occurrences, documents FROM sense_frequencies WHERE sense_key = :k", k=LENDER
    ) == [(2, 2)]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM assignments",
        "WITH x AS (SELECT 1) DELETE FROM assignments RETURNING word",
        "SELECT 1; COMMIT; DELETE FROM assignments",
        "DROP VIEW sense_assignments",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
    ],
)
def test_query_changes_nothing(asked, sql, tmp_path):
    before = rows(asked)
    with pytest.raises(wsdengine.InputError, match="one SELECT"):
        wsdengine.query(sql, db=asked)
    assert rows(asked) == before
    assert not (tmp_path / "other.db").exists()


def test_text_stays_text_in_a_query(asked):
    sql = (
        "SELECT 'at 10:30 :x', :own AS own, COUNT(*) FROM documents WHERE text LIKE '%dog%'; -- :y"
    )
    assert values(asked, sql, own="'; --") == [("at 10:30 :x", "'; --", 1)]
    with pytest.raises(wsdengine.InputError, match="--param own="):
        wsdengine.query(sql, db=asked)


@pytest.mark.parametrize("year", ["2020", "2021"])
def test_a_typed_in_number_fits_its_place(asked, cli, year):
    sql = "SELECT COUNT(*) AS n FROM documents WHERE metadata ->> 'year' = :year"
    sql += " HAVING COUNT(*) > :least"
    result = cli(
        "query", sql, "-p", f"year={year}", "-p", "least=0", "--format", "json", "--db", asked
    )
    assert json.loads(result.out) == [{"n": 1}]


def test_rows_go_straight_into_data_frames(asked):
    found = wsdengine.query(
        "SELECT lemma, AVG(start_char) AS at FROM sense_assignments GROUP BY 1", db=asked
    )
    assert pd.DataFrame(found)["at"].dtype == float
    assert pl.DataFrame(found).shape == (len(found), 2)


def test_senses_counts_uses(asked):
    assert [(s.sense_key, s.uses, s.documents) for s in wsdengine.senses("bank", db=asked)] == [
        (LENDER, 2, 2),
        (SHORE, 1, 1),
    ]


@pytest.mark.parametrize("name", [SHORE, "tiny-shore", "i12", "bank.n.02", "shore.n.01"])
def test_any_name_for_a_sense_will_do(asked, name):
    (line,) = wsdengine.concordance(sense=name, db=asked, width=7)
    assert (line.document, line.left, line.word, line.right) == ("b", "The ", "bank", " of the")


def test_concordance_by_lemma_and_ancestor(asked):
    assert len(wsdengine.concordance("Bank", db=asked)) == 3
    assert len(wsdengine.concordance("bank", db=asked, limit=2)) == 2
    assert [line.word for line in wsdengine.concordance(ancestor="animal.n.01", db=asked)] == [
        "dog",
        "mice",
    ]
    with pytest.raises(wsdengine.InputError, match="no sense"):
        wsdengine.concordance(sense="bank.n.09", db=asked)
