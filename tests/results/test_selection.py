"""The one filter: its words, its URL, and how its values add up."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdengine
from wsdengine import Selection

FULL = Selection.of(
    ["bank", "shore"],
    sense="bank.n.02",
    pos="n",
    where=["year=1990..1999", "year=2005..", "desk=", "stars=3..<4"],
    min_confidence=0.7,
    corpus="news",
)


def test_it_names_itself_in_words():
    assert Selection().in_words() == "all documents"
    assert FULL.in_words({"bank.n.02": "riverside"}) == (
        "uses of “bank” or “shore” in the sense riverside as a noun with a confidence of 70% or "
        "more in documents whose year is 1990 to 1999 or 2005 or more and whose desk is not given "
        "and whose stars is 3 to under 4, from news"
    )


def test_each_clause_can_be_cleared_alone():
    words = [clause.words for clause in FULL.clauses()]
    for clause in FULL.clauses():
        left = [other.words for other in clause.without.clauses()]
        assert left == [other for other in words if other != clause.words]
    assert set(FULL.of_documents().arguments()) == {"corpus", "where", "min_confidence"}


@given(st.lists(st.text(min_size=1)), st.lists(st.text(), min_size=1), st.floats(0, 1))
def test_it_survives_a_url(words, values, confidence):
    chosen = Selection.of(words, where={"a b&c": values}, min_confidence=confidence, corpus="é")
    assert Selection.from_query(chosen.as_query() + "&tab=trend&pos=") == chosen
    assert Selection.of(**chosen.arguments()) == chosen


def test_a_url_with_a_bad_confidence_is_explained():
    with pytest.raises(wsdengine.InputError, match="from 0 to 1"):
        Selection.from_query("min_confidence=high")


@pytest.mark.parametrize("command", ["concordance", "trend"])
@pytest.mark.parametrize(
    ("option", "names"),
    [
        ("--sense", ["dog.n.01", "cheese.n.01"]),
        ("--ancestor", ["animal.n.01", "cheese.n.01"]),
        ("--supersense", ["noun.animal", "noun.food"]),
    ],
)
def test_a_repeated_option_adds_up(sqlite, cli, command, option, names):
    wsdengine.annotate([("a", "The dog ate the cheese at the bank.")], method="first-sense")
    rows = json.loads(cli(command, option, names[0], option, names[1], "--format", "json").out)
    assert len(rows) == 2
