"""Text in memory gets the rows that it would get in a corpus, and is not stored."""

import dataclasses
import logging
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import wsdengine
from tests.support import wordnets
from wsdengine import Disambiguator, Document, InputError

TEXTS = [wordnets.prose(random.Random(seed), 1 + seed % 3) for seed in range(12)]
ITALIAN = "La pioggia della scorsa settimana ha coperto di fango tutte le strade del paese."


@pytest.fixture
def disambiguator(sqlite):
    return Disambiguator(method="gloss-dfr")


def words(results):
    return [[assignment.word for assignment in senses] for senses in results]


@pytest.mark.parametrize("method", ["hybrid", "dfr"])
def test_the_records_are_the_rows_of_the_view(db, method):
    documents = [Document(f"{number:02}", text) for number, text in enumerate(TEXTS)]
    wsdengine.annotate(documents, db=db, method=method)
    stored = wsdengine.query("SELECT * FROM sense_assignments ORDER BY document, start_char", db=db)
    results = Disambiguator(db=db, method=method).pipe(documents, batch_size=5)
    records = [dataclasses.asdict(assignment) for senses in results for assignment in senses]
    assert [{"corpus": "records", **record} for record in records] == stored
    assert ["corpus", *records[0]] == stored.columns


@pytest.mark.parametrize(
    ("method", "options"), [("gloss-dfr", {}), ("lesk", {"tfidf": "collection"})]
)
def test_a_text_gets_the_same_senses_in_any_company(sqlite, method, options):
    together = Disambiguator(method=method, options=options).pipe(TEXTS)
    alone = [wsdengine.disambiguate(text, method=method, options=options) for text in TEXTS]
    assert list(together) == alone


@pytest.mark.parametrize(
    "column", [list, pd.Series, lambda cells: pd.Series(cells, dtype="string"), pl.Series]
)
def test_missing_values_give_no_senses(disambiguator, column):
    cells = column(["The dog ran.", None, "", "...", "The dog ran.", None])
    assert words(disambiguator.pipe(cells)) == [["dog", "ran"], [], [], [], ["dog", "ran"], []]


def test_a_column_that_is_all_missing(disambiguator):
    assert list(disambiguator.pipe(pd.Series([float("nan")] * 2))) == [[], []]


@pytest.mark.parametrize(
    "tokens",
    [
        [("The", "the", "DET"), ("blorps", "bank", "NOUN"), ("ran", "run", "VERB")],
        [("The", "the", "DT"), ("blorps", "bank", "NNS"), ("ran", "run", "VBD")],
        [[("The", None, None), ("blorps", "bank", "n")], [], [("ran", "run", "v")]],
        [
            {"form": "The", "lemma": "the", "upos": "DET"},
            {"text": "blorps", "lemma": "bank", "pos": "NOUN"},
            {"word": "ran", "lemma": "run", "tag": "VERB"},
        ],
    ],
)
def test_given_lemmas_and_tags_are_used(disambiguator, tokens):
    senses = disambiguator(tokens)
    assert [(row.word, row.start_char, row.lemma, row.pos) for row in senses] == [
        ("blorps", 4, "bank", "n"),
        ("ran", 11, "run", "v"),
    ]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("The dog ran.", "takes many texts"),
        (pd.DataFrame({"text": ["The dog."]}), "one column"),
        ([17], "not int"),
        ([["The", "dog"]], "as a token"),
    ],
)
def test_a_wrong_input_is_named_and_harms_nothing(disambiguator, texts, message):
    with pytest.raises(InputError, match=message):
        list(disambiguator.pipe(texts))
    assert words([disambiguator("The dog.")]) == [["dog"]]


def test_an_endless_stream_is_read_a_batch_at_a_time(disambiguator):
    stream = (f"The dog {number}." for number in count())
    assert words(islice(disambiguator.pipe(stream, batch_size=2), 3)) == [["dog"]] * 3
    assert next(stream) == "The dog 4."


def test_threads_may_share_one(disambiguator):
    expected = list(disambiguator.pipe(TEXTS))
    unfinished = disambiguator.pipe(TEXTS, batch_size=2)
    assert next(unfinished) == expected[0]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(disambiguator, TEXTS * 2)) == expected * 2
    assert list(unfinished) == expected[1:]


def test_nothing_is_stored_and_no_connection_stays_open(sqlite, disambiguator):
    with disambiguator:
        assert disambiguator("The dog ran to Zanzibar.")
    assert wsdengine.disambiguate("The bank of Zanzibar.", method="gloss-dfr")
    assert wsdengine.list_corpora() == []
    assert b"Zanzibar" not in Path(sqlite).read_bytes()
    assert not Path(f"{sqlite}-wal").exists()


def test_it_can_be_sent_to_another_process(disambiguator):
    assert pickle.loads(pickle.dumps(disambiguator))(TEXTS[0]) == disambiguator(TEXTS[0])


def test_a_foreign_text_is_reported_and_does_not_end_the_stream(disambiguator, caplog):
    with caplog.at_level(logging.WARNING):
        assert words(disambiguator.pipe([ITALIAN, "The dog."])) == [[], ["dog"]]
    assert "Text 0 lacks senses: it reads as 'it'" in caplog.text
    with pytest.raises(InputError, match="--language en"):
        wsdengine.disambiguate(ITALIAN, method="gloss-dfr")
    assert wsdengine.disambiguate(ITALIAN, method="gloss-dfr", language="en") == []


def test_one_string_sees_senses_that_were_added_since_the_last_call(sqlite):
    assert wsdengine.disambiguate("The gizmo.", method="first-sense") == []
    Path("own.csv").write_text("lemma,pos,definition\ngizmo,n,a small device\n")
    wsdengine.load_lexicon("own.csv")
    assert words([wsdengine.disambiguate("The gizmo.", method="first-sense")]) == [["gizmo"]]
