"""Rules settle a word for a whole corpus."""

import json
from pathlib import Path

import pytest

import wsdengine
from tests.conftest import rows
from tests.support.wordnets import key
from wsdengine import Correction

LENDER, SHORE = key("bank", "lender"), key("bank", "shore")
RECORDS = [("a", "The bank keeps money."), ("b", "The banks of the river. The bank and the mice.")]


def banks(db=None, corpus="records"):
    return rows(db, "sense_key, decided_by", f"lemma = 'bank' AND corpus = '{corpus}'")


def test_corrections_outrank_rules_and_rules_outrank_runs(db):
    wsdengine.annotate(RECORDS, db=db, method="first-sense")
    wsdengine.correct(Correction("a", 4, LENDER), db=db)
    (rule,) = wsdengine.add_rule("Bank", "bank.n.02", db=db)
    assert (rule.pos, rule.sense_key, rule.uses, rule.status) == ("n", SHORE, 2, "applied")
    assert banks(db) == [(LENDER, "correction"), (SHORE, "rule"), (SHORE, "rule")]
    wsdengine.correct(Correction("a", 4, "undo"), db=db)
    assert banks(db) == [(SHORE, "rule")] * 3
    chosen = wsdengine.query("SELECT sense_key FROM run_assignments WHERE lemma = 'bank'", db=db)
    assert {row["sense_key"] for row in chosen} == {LENDER}
    wsdengine.drop_rule("bank", db=db)
    assert banks(db) == [(LENDER, "baseline")] * 3
    assert wsdengine.list_rules(db=db) == []


def test_a_rule_holds_for_later_documents_and_runs_of_its_corpus_alone(db):
    wsdengine.ingest(RECORDS[:1], db=db)
    wsdengine.add_rule("bank", SHORE, db=db)
    wsdengine.annotate(RECORDS[:1], db=db, method="first-sense")
    wsdengine.annotate(RECORDS, db=db, method="first-sense")
    assert banks(db) == [(SHORE, "rule")] * 3
    wsdengine.run(db=db, method="random")
    assert banks(db) == [(SHORE, "rule")] * 3
    wsdengine.annotate(RECORDS, db=db, corpus="other", method="first-sense")
    assert banks(db, "other") == [(LENDER, "baseline")] * 3
    wsdengine.drop_corpus("records", db=db)
    assert wsdengine.check_db(db=db) == []


def test_a_rule_keeps_to_its_part_of_speech(sqlite):
    Path("own.csv").write_text("lemma,pos,definition\nrun,n,a jog\n")
    wsdengine.load_lexicon("own.csv")
    wsdengine.annotate([("a", "They run a firm. It was a long run.")], method="first-sense")

    def runs():
        return rows(None, "pos, decided_by", "lemma = 'run'")

    wsdengine.add_rule("run", "run.v.02")
    assert runs() == [("v", "rule"), ("n", "only-sense")]
    wsdengine.add_rule("run", "run.v.02", pos="noun")
    assert runs() == [("v", "rule"), ("v", "rule")]
    assert [rule.uses for rule in wsdengine.add_rule("run", "none")] == [1, 1]
    assert runs() == []
    wsdengine.drop_rule("run", pos="n")
    assert runs() == [("n", "only-sense")]


def test_a_rule_follows_an_own_sense(sqlite):
    def load(rows):
        Path("own.csv").write_text(f"lemma,pos,definition\n{rows}\n")
        wsdengine.load_lexicon("own.csv")

    wsdengine.annotate(RECORDS, method="first-sense")
    load("bank,n,a row of switches")
    wsdengine.add_rule("bank", "bank.n.03")
    load("bank,n,a long row of switches")
    assert rows(None, "definition", "lemma = 'bank'") == [("a long row of switches",)] * 3
    load("dog,n,a clamp")
    assert [(rule.status, rule.uses) for rule in wsdengine.list_rules()] == [("stale", 0)]
    assert banks() == [(LENDER, "baseline")] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "banks", "none"], "no lemma 'banks'"),
        (["add", "bank", "dog.n.01"], "not a sense of 'bank'"),
        (["add", "bank", "none", "--pos", "v"], "Choose from: n."),
        (["drop", "bank"], "no such rule"),
    ],
)
def test_a_rule_that_cannot_hold_is_refused(sqlite, cli, arguments, message):
    wsdengine.annotate(RECORDS, method="first-sense")
    result = cli("rules", *arguments)
    assert result.status == 1
    assert message in result.err


def test_rules_on_the_command_line(sqlite, cli):
    wsdengine.annotate(RECORDS, method="first-sense")
    assert "Uses settled: 3." in cli("rules", "add", "bank", "bank.n.02").out
    assert json.loads(cli("rules", "list", "--format", "json").out)[0]["sense_key"] == SHORE
    assert cli("rules", "drop", "bank").out.startswith(f"Dropped: bank (n) is {SHORE}")
