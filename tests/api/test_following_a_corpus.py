"""Text that is never stored gets the senses that a corpus would give it."""

import pickle
import random
from dataclasses import asdict

import pytest
import spacy

import wsdengine
from tests.feedback.test_learning import SHORE, teach
from tests.support import wordnets
from wsdengine.api import spacy_component  # noqa: F401  It registers the factory.
from wsdengine.web.app import create_app
from wsdengine.web.guard import Guard
from wsdengine.web.site import Site

TEXT = f"The bank has some cheese. The mouse ran. {wordnets.prose(random.Random(2), 6)}"


def rule(db):
    wsdengine.add_rule("mouse", "mouse.n.02", db=db)
    wsdengine.add_rule("run", "none", db=db)


def stored(db):
    sql = "SELECT * FROM sense_assignments WHERE document = 'text' ORDER BY start_char"
    return [{k: v for k, v in row.items() if k != "corpus"} for row in wsdengine.query(sql, db=db)]


def test_lessons_and_rules_hold_in_python_and_in_another_process(db):
    teach(db)
    rule(db)
    wsdengine.annotate([("text", TEXT)], db=db)
    expected = stored(db)
    assert expected[0]["sense_key"] == SHORE
    with wsdengine.Disambiguator(db=db, corpus="records") as disambiguator:
        assert list(map(asdict, disambiguator(TEXT))) == expected
        with pickle.loads(pickle.dumps(disambiguator)) as copy:
            assert list(map(asdict, copy(TEXT))) == expected
    with wsdengine.Disambiguator(db=db, lessons="records") as disambiguator:
        assert list(map(asdict, disambiguator(TEXT))) == expected
    assert list(map(asdict, wsdengine.disambiguate(TEXT, db=db, corpus="records"))) == expected


@pytest.mark.parametrize("method", ["first-sense", "dfr"])
def test_a_corpus_that_has_learned_nothing_gives_its_method_and_rules(sqlite, method):
    wsdengine.annotate([("text", TEXT), ("other", "The dog ran to the river.")], method=method)
    rule(sqlite)
    assert list(map(asdict, wsdengine.disambiguate(TEXT, corpus="records"))) == stored(sqlite)


def test_they_hold_in_spacy(sqlite):
    teach(sqlite)
    rule(sqlite)
    nlp = spacy.blank("en")
    nlp.add_pipe("wsdengine", config={"corpus": "records"})
    senses = {
        token.text: token._.sense for token in nlp("The bank has some cheese. The mouse ran.")
    }
    assert (senses["bank"], senses["ran"]) == (SHORE, None)


def test_they_hold_over_http_as_soon_as_they_are_made(sqlite):
    teach(sqlite)
    wsdengine.annotate([("text", TEXT)])
    client = create_app(Site(sqlite, None, read_only=True), Guard(True, None)).test_client()
    for change in (lambda: None, lambda: rule(sqlite), lambda: wsdengine.learn(undo=True)):
        change()
        assert client.post("/api/disambiguate", json={"texts": [TEXT]}).json == [stored(sqlite)]
