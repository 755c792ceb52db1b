"""`explain` on stored words shows corrections and rules beside what the run chose."""

from pathlib import Path

import pytest

import wsdengine
from tests.support.wordnets import key
from wsdengine import Correction

LENDER, SHORE = key("bank", "lender"), key("bank", "shore")
TEXT = "The bank keeps money. They ate a hot dog by the bnak."


@pytest.fixture
def annotated(sqlite):
    wsdengine.annotate([("a", TEXT)], method="gloss-dfr")


def chosen(explanation):
    keys = [candidate.sense_key for candidate in explanation.candidates if candidate.is_chosen]
    return explanation.decided_by, keys


def test_a_correction_is_shown_with_the_scores_that_it_overrules(db):
    wsdengine.annotate([("a", TEXT)], db=db, method="gloss-dfr")
    before = wsdengine.explain_stored("a", 4, db=db)
    assert chosen(before) == ("context", [LENDER])
    wsdengine.correct(Correction("a", 4, SHORE), db=db)
    after = wsdengine.explain_stored("a", 6, db=db)
    assert chosen(after) == ("correction", [SHORE])
    assert after.note == f"The run chose {LENDER}."
    assert [one.score for one in after.candidates] == [one.score for one in before.candidates]
    assert wsdengine.explain_stored("a", 4, db=db, run=1) == before


def test_a_rule_of_no_sense_is_shown(annotated, cli):
    wsdengine.add_rule("bank", "none")
    assert chosen(wsdengine.explain_stored("a", 4)) == ("rule", [None])
    printed = cli("explain", "--document", "a", "--at", 4).out
    assert "decided by rule" in printed
    assert "* none" in printed


@pytest.mark.parametrize(
    ("start", "sense", "word"), [(37, key("dog", "dog"), "dog"), (48, SHORE, "bnak")]
)
def test_a_correction_of_a_span_that_the_run_lacks_is_shown(annotated, start, sense, word):
    wsdengine.correct(Correction("a", start, sense))
    explanation = wsdengine.explain_stored("a", start)
    assert (explanation.word, chosen(explanation)) == (word, ("correction", [sense]))


def test_an_outdated_run_lists_the_senses_and_says_why_it_has_no_scores(annotated):
    Path("own.csv").write_text("lemma,pos,definition\ndog,n,a clamp\n")
    wsdengine.load_lexicon("own.csv")
    explanation = wsdengine.explain_stored("a", 4)
    assert chosen(explanation) == ("context", [LENDER])
    assert [one.score for one in explanation.candidates] == [None, None]
    assert "has changed since run 1" in explanation.note


@pytest.mark.parametrize("start", [0, 8, -5, 10**12])
def test_a_place_with_no_row_is_refused(annotated, start):
    with pytest.raises(wsdengine.InputError, match="no content word"):
        wsdengine.explain_stored("a", start)
