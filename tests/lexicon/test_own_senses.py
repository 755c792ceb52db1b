"""A user's table of senses: its examples, its keys, and that a definition is enough."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdengine
from benchmarks.jargon import shares_taken
from training.data import jargon
from wsdengine.api.opening import opened
from wsdengine.db import tables


def load(table, db=None):
    Path("own.csv").write_text(table)
    wsdengine.load_lexicon("own.csv", db=db)


def keys_by_definition():
    senses = wsdengine.senses("dog")
    return {sense.definition: sense.sense_key for sense in senses if ":own:" in sense.sense_key}


def test_examples_come_as_lines_columns_or_rows(sqlite):
    load(
        "lemma,pos,definition,example,example2\n"
        'dog,n,a clamp,"Tighten the dog.\nThe dog slipped.",Oil the dog.\n'
        "dog,n,a clamp,Two dogs hold the plank.,\n"
    )
    with opened(sqlite) as database, database.read() as session:
        (synset,) = session.rows(tables.synsets.select().filter_by(definition="a clamp"))
    assert synset.examples.splitlines() == [
        "Tighten the dog.",
        "The dog slipped.",
        "Oil the dog.",
        "Two dogs hold the plank.",
    ]


def test_a_sense_keeps_its_key_however_the_table_is_sorted_or_cut(sqlite):
    definitions = ["a clamp", "a failed product", "a short watch at sea"]

    def load_definitions(chosen):
        load("lemma,pos,definition\n" + "".join(f"dog,n,{text}\n" for text in chosen))

    load_definitions(definitions)
    keys = keys_by_definition()

    @given(st.lists(st.sampled_from(definitions), min_size=1, unique=True))
    def check(chosen):
        load_definitions(chosen)
        assert keys_by_definition() == {text: keys[text] for text in chosen}

    check()


@pytest.fixture(scope="module")
def with_jargon(wordnet, tmp_path_factory):
    db = jargon.database(wordnet, tmp_path_factory.mktemp("jargon"), examples=0)
    with wsdengine.Disambiguator(db=db) as disambiguator:
        yield disambiguator


@pytest.mark.parametrize("layout", [jargon.ALONE, jargon.ONE_FIELD])
def test_a_definition_alone_finds_jargon(with_jargon, layout):
    shares = shares_taken(with_jargon, jargon.documents("tuning", layout))
    assert shares.of_meant >= 82
    assert shares.of_others <= 10


def test_a_capital_does_not_hand_a_word_to_an_own_sense(with_jargon):
    first_word = with_jargon("Seat broken, and the table was dirty too.")[0]
    assert ":jargon:" not in first_word.sense_key


def test_two_own_senses_of_one_word_are_told_apart(with_jargon):
    sentences = [
        "Our sales team calls each new lead to find out if they want to buy.",
        "The nurse attached a lead to the patient's chest to record his heartbeat.",
    ]
    in_sales, in_medicine = (
        row.definition for rows in with_jargon.pipe(sentences) for row in rows if row.word == "lead"
    )
    assert "customer" in in_sales
    assert "electrocardiogram" in in_medicine


def test_a_row_is_the_same_whatever_is_scored_with_it(with_jargon):
    texts = [document.text for document in jargon.documents("tuning", jargon.MIXED)[::12]]
    assert list(with_jargon.pipe(texts)) == [with_jargon(text) for text in texts]


def test_a_new_word_is_sure_of_its_only_sense(sqlite):
    load("lemma,pos,definition\nkubelet,n,an agent that runs containers\n")
    (row,) = [row for row in wsdengine.disambiguate("The kubelet runs.") if row.word == "kubelet"]
    assert row.confidence > 0.8


def test_a_key_passes_to_a_reworded_sense_and_never_to_an_unrelated_one(sqlite):
    def status_after(row):
        load(f"lemma,pos,definition,hypernym,replaces\ndog,n,{row}\n")
        return wsdengine.query("SELECT status FROM corrections")[0]["status"]

    load("lemma,pos,definition\ndog,n,a metal clamp that holds timber\n")
    (key,) = keys_by_definition().values()
    wsdengine.annotate([("a", "The dog ran.")], method="first-sense")
    wsdengine.correct(wsdengine.Correction("a", 4, key))
    assert status_after("a clamp for holding planks,device.n.01,") == "applied"
    assert status_after("a product that fails to sell,device.n.01,") == "stale"
    assert key not in keys_by_definition().values()
    assert status_after(f"an iron grip,,{key}") == "applied"
    assert status_after("an iron grip,,") == "applied"
