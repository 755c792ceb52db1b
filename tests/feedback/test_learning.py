"""`learn`: what it changes, what it leaves alone, and where its lessons go."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import wsdengine
from tests.conftest import rows
from tests.support.wordnets import key
from wsdengine import Correction
from wsdengine.errors import TransientError
from wsdengine.feedback.learning import Learner
from wsdengine.runs import identity, pipeline, rescoring
from wsdengine.scoring import learning
from wsdengine.scoring.profiles import unit_rows

LENDER, SHORE = key("bank", "lender"), key("bank", "shore")
# Nothing in the tiny wordnet ties cheese to a shore, so only lessons can.
RECORDS = [
    ("1", "The bank has cheese."),
    ("2", "The bank has hot cheese."),
    ("3", "The bank has cheese for us."),
    ("4", "The bank has cheese again."),
    ("5", "The bank keeps money for a company."),
    ("6", "The mouse ran to a hot dog."),
]
EVERYTHING = "sense_key, confidence, supersense_confidence, second_sense_key, decided_by"


def teach(db, sense=SHORE, corpus=None, method="gloss-dfr"):
    wsdengine.annotate(RECORDS, db=db, corpus=corpus, method=method)
    wsdengine.correct([Correction(name, 4, sense) for name in "123"], db=db, corpus=corpus)
    return wsdengine.learn(corpus, db=db)


def bank_in(document, db=None, corpus="records"):
    where = f"corpus = '{corpus}' AND document = '{document}' AND word = 'bank'"
    return [sense_key for (sense_key,) in rows(db, "sense_key", where)]


def test_like_uses_follow_the_corrections_and_nothing_else_changes(db):
    wsdengine.annotate(RECORDS, db=db, method="gloss-dfr")
    others = rows(db, EVERYTHING, "lemma <> 'bank'")
    assert bank_in("4", db) == [LENDER]
    learned = teach(db)
    assert (bank_in("4", db), bank_in("5", db)) == ([SHORE], [LENDER])
    assert rows(db, EVERYTHING, "lemma <> 'bank'") == others
    assert (learned.previous_run, learned.run, learned.rows_changed) == (1, 2, 1)
    assert (learned.lessons, learned.right_before, learned.right_after) == (3, 0, 3)
    assert wsdengine.learn(db=db).run == 2
    assert wsdengine.check_db(db=db) == []


@pytest.mark.parametrize("method", ["gloss-dfr", "hybrid"])
def test_the_quick_way_gives_what_workers_give_from_the_stored_lessons(sqlite, docs, method):
    wsdengine.annotate(docs, method=method)
    rng = random.Random(0)
    uses = rows(None, "document AS name, start_char AS at, lemma", "lemma IN ('bank', 'run')")
    for document, start, lemma in rng.sample(uses, 8):
        answer = rng.choice(["none", "bank.n.02" if lemma == "bank" else "run.v.02"])
        wsdengine.correct(Correction(document, start, answer))
    wsdengine.learn()
    quick = rows(None, EVERYTHING)
    wsdengine.annotate(docs, corpus="copy", method="first-sense")
    wsdengine.learn("copy", borrow_from="docs", method=method, workers=2)
    sql = f"SELECT document, start_char, {EVERYTHING} FROM run_assignments WHERE run = :run"
    by_run = [wsdengine.query(f"{sql} ORDER BY 1, 2", {"run": run}) for run in (2, 4)]
    assert by_run[0] == by_run[1]
    assert len(quick) > 100


def test_a_passing_fault_after_the_run_is_finished_changes_nothing(sqlite, monkeypatch):
    count, faults = Learner._shifts, [TransientError("The server is restarting.")]

    def fail_once(self, run):
        if faults:
            raise faults.pop()
        return count(self, run)

    monkeypatch.setattr(Learner, "_shifts", fail_once)
    learned = teach(sqlite)
    assert (faults, learned.run, learned.rows_changed) == ([], 2, 1)


def test_none_teaches_that_such_uses_have_no_sense(db):
    teach(db, "none")
    assert (bank_in("4", db), bank_in("5", db)) == ([], [LENDER])
    explanation = wsdengine.explain_stored("4", 4, db=db)
    (chosen,) = [candidate for candidate in explanation.candidates if candidate.is_chosen]
    assert (chosen.sense_key, chosen.evidence[0]["evidence"]) == (None, "lessons")
    assert wsdengine.export("rows.csv", db=db, run=2) == len(rows(db))
    assert wsdengine.check_db(db=db) == []
    wsdengine.add_rule("bank", SHORE, db=db)
    assert bank_in("4", db) == [SHORE]


def test_a_word_with_one_sense_can_learn_to_have_none(sqlite):
    wsdengine.annotate([(str(n), f"The cheese runs a firm {n}.") for n in range(4)])
    wsdengine.correct([Correction(name, 4, "none") for name in "012"])
    assert wsdengine.learn().rows_changed == 1
    assert rows(None, "word", "lemma = 'cheese'") == []


def test_an_own_sense_is_learned_without_a_run_in_between(sqlite):
    wsdengine.annotate(RECORDS, method="gloss-dfr")
    Path("own.csv").write_text("lemma,pos,definition\nbank,n,a row of switches\n")
    wsdengine.load_lexicon("own.csv")
    wsdengine.correct([Correction(name, 4, "bank.n.03") for name in "123"])
    wsdengine.learn()
    assert (bank_in("4"), bank_in("5")) == (["bank%1:99:01:own:"], [LENDER])


def test_later_documents_get_the_lessons_even_when_the_corrected_ones_are_gone(sqlite):
    teach(None)
    later = [("7", "The bank has some cheese.")]
    assert wsdengine.annotate(later, prune=True).run == 2
    assert bank_in("7") == [SHORE]


def test_lessons_are_frozen_until_the_next_learn(sqlite):
    teach(None)
    wsdengine.correct([Correction(name, 4, "undo") for name in "123"])
    wsdengine.run()
    assert bank_in("4") == [SHORE]
    assert wsdengine.learn().run == 1
    assert bank_in("4") == [LENDER]


def change_the_learning_code(monkeypatch):
    monkeypatch.setattr(learning, "STRENGTH", 0.1)
    monkeypatch.setattr(identity, "LEARNING_VERSION", identity.LEARNING_VERSION + 1)


def test_new_learning_code_starts_a_new_run(sqlite, monkeypatch):
    teach(sqlite)
    assert wsdengine.run().why_new_run == []
    change_the_learning_code(monkeypatch)
    assert wsdengine.run().why_new_run == ["the code that applies lessons"]


def test_learn_copies_no_rows_that_older_learning_code_made(sqlite, monkeypatch):
    teach(sqlite)
    before = rows(sqlite, "confidence", "document = '4' AND word = 'bank'")
    change_the_learning_code(monkeypatch)
    wsdengine.learn()
    assert rows(sqlite, "confidence", "document = '4' AND word = 'bank'") != before


def test_lessons_can_be_borrowed_and_stay_borrowed(sqlite):
    teach(None, corpus="first")
    wsdengine.annotate(RECORDS, corpus="second", method="gloss-dfr")
    assert wsdengine.learn("second", borrow_from="first").rows_changed == 4
    wsdengine.drop_corpus("first")
    wsdengine.correct(Correction("6", 4, "mouse.n.01"))
    assert wsdengine.learn().lessons == 4
    assert bank_in("4", corpus="second") == [SHORE]
    in_memory = wsdengine.Disambiguator(lessons="second")("The bank has some cheese.")
    assert in_memory[0].sense_key == SHORE


def test_an_interrupted_learn_shows_nothing_and_resumes(sqlite, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_PASSAGES", 1)
    monkeypatch.setattr(rescoring.Rescoring, "batch_scale", 1)
    wsdengine.annotate(RECORDS, method="gloss-dfr")
    wsdengine.correct([Correction(name, 4, SHORE) for name in "123"])
    before = rows(None, EVERYTHING)

    def interrupt(stage, done, total):
        if stage == rescoring.Rescoring.title and done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wsdengine.learn(progress=interrupt)
    assert rows(None, EVERYTHING) == before
    assert (wsdengine.learn().run, bank_in("4")) == (2, [SHORE])
    assert len(rows()) == len(before)


def test_the_command_reports_what_it_did(sqlite, cli):
    wsdengine.annotate(RECORDS, method="first-sense")
    assert "cannot learn" in cli("learn").err
    assert "no corrections" in cli("learn", "--method", "gloss-dfr").err
    wsdengine.correct([Correction(name, 4, SHORE) for name in "123"])
    wsdengine.correct(Correction("6", 23, "dog.n.01"))
    printed = cli("learn", "--method", "gloss-dfr").out
    assert "Lessons: 3." in printed
    assert "3 of the 3" in printed
    assert "teach nothing" in printed
    assert json.loads(cli("learn", "--format", "json").out)[0]["rows_changed"] == 0


@pytest.mark.parametrize("seed", range(5))
def test_the_fit_learns_two_clusters_despite_one_wrong_label(seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(100) % 2
    vectors = unit_rows(np.eye(20)[truth] + rng.normal(0, 0.15, (100, 20)))
    scores = np.log(np.tile([0.85, 0.15], (100, 1)))
    labels = truth[:11].copy()
    labels[-1] = 1 - labels[-1]
    alike = learning.likeness(vectors, vectors[:11])
    taught = scores + alike @ learning.fit(alike[:11], scores[:11], labels, np.ones(11))
    assert (taught.argmax(1) == truth)[11:].mean() > 0.9


def test_the_changed_rows_are_listed_with_both_senses(db, cli):
    assert teach(db).shifts == [wsdengine.Shift("bank", "bank.n.01", "bank.n.02", 1)]
    (change,) = wsdengine.list_changes(db=db)
    assert (change.document, change.old_sense_key, change.new_sense_key) == ("4", LENDER, SHORE)
    assert wsdengine.list_changes("mouse", db=db) == []
    assert "bank.n.01  bank.n.02" in cli("learn", "--changes", "--db", db).out


def test_undo_goes_back_a_step_at_a_time_and_later_documents_keep_their_rows(db):
    teach(db)
    wsdengine.correct(Correction("6", 4, "mouse.n.02"), db=db)
    wsdengine.learn(db=db)
    wsdengine.annotate([("7", "The bank has some cheese.")], db=db)
    assert wsdengine.learn(db=db, undo=True).lessons == 3
    assert bank_in("7", db) == [SHORE]
    assert wsdengine.learn(db=db, undo=True).run == 1
    assert (bank_in("1", db), bank_in("7", db)) == ([SHORE], [LENDER])
    with pytest.raises(wsdengine.InputError, match="nothing to undo"):
        wsdengine.learn(db=db, undo=True)


def test_undo_works_after_the_earlier_run_was_dropped(sqlite):
    wsdengine.drop_run(teach(sqlite).previous_run)
    assert wsdengine.learn(undo=True).rows_changed == 1
    assert bank_in("4") == [LENDER]


def test_a_sample_can_leave_out_the_corrected_uses(db):
    teach(db)
    lines = wsdengine.concordance("bank", sample=2, uncorrected=True, db=db)
    assert [line.document for line in lines] == ["4", "5"]


def test_none_leaves_alone_the_uses_that_are_not_very_like_it(sqlite):
    unlike = ["The bank has a hot dog.", "The bank is cold.", "It is a bank.", "A bank has cheese."]
    wsdengine.annotate([(f"other {n}", text) for n, text in enumerate(unlike)], method="gloss-dfr")
    teach(sqlite, "none")
    assert [change.document for change in wsdengine.list_changes()] == ["other 3", "4"]
