"""An audit draws a random sample, and its answers correct a word's counts."""

import csv
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import wsdengine
from tests.support.wordnets import key
from wsdengine.results.statistics import correcting
from wsdengine.results.statistics.measures import wilson_interval

LENDER, SHORE = key("bank", "lender"), key("bank", "shore")


def annotate(db=None, years=(1990, 2000), method="first-sense"):
    """In 1990 every bank lends, and later half are shores. `first-sense` finds no shore."""
    records = [
        {
            "id": f"{year}-{number}",
            "year": year,
            "text": f"The bank has {'water' if year > 1990 and number % 2 else 'money'}. " * 2,
        }
        for year in years
        for number in range(30 if year == 2000 else 10)
    ]
    wsdengine.annotate(records, db=db, method=method)


def truth(right):
    return SHORE if right.startswith(" has water") else LENDER


def answer(questions, db=None, model=None):
    wsdengine.correct([one.answer(truth(one.right), model) for one in questions], db=db)


def shores(db=None):
    rows = wsdengine.trend("bank", by="year", db=db)
    return {row.group: row for row in rows if row.sense_key == SHORE}


def test_an_answered_sheet_gives_precision_recall_and_corrected_counts(db, cli):
    annotate(db)
    command = "audit", "banks", "sheet.csv", "--by", "year", "--uses", 30, "--db", db
    assert "Uses to answer: 30" in cli(*command).err
    assert "Answered: none" in cli(*command).err
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert Counter(row["document"][:4] for row in rows) == {"1990": 15, "2000": 15}
    with Path("sheet.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"sense": 1 + ("water" in row["right"][:11])} for row in rows)
    result = cli(*command)
    assert "30 by a person" in result.err and "precision" in result.out

    found = sum("water" in row["right"][:11] for row in rows)
    lender, shore = json.loads(cli("audit", "bank", "--db", db, "--format", "json").out)
    assert (shore["uses"], shore["precision"], shore["recall"]) == (0, None, 0)
    # Each answer from 2000 stands for four uses.
    assert lender["precision"] == pytest.approx(1 - 4 * found / 80)
    row = shores(db)["2000"]
    assert (row.uses, row.answers) == (found, 15)
    assert row.corrected_per_million == pytest.approx(1e6 * 4 * found / 240)
    assert row.corrected_low < 1e6 * 30 / 240 < row.corrected_high
    assert shores(db)["1990"].corrected_per_million == 0 < shores(db)["1990"].corrected_high
    counted = {sense.sense_key: sense for sense in wsdengine.senses("bank", db=db)}
    assert counted[SHORE].corrected_uses == pytest.approx(4 * found)
    assert counted[SHORE].corrected_low < 30 < counted[SHORE].corrected_high
    assert f"{4 * found} (" in cli("senses", "bank", "--db", db).out
    wsdengine.drop_corpus("records", db=db)
    assert not wsdengine.query("SELECT * FROM audited_uses", db=db)


def test_learning_from_the_answers_leaves_the_estimate_as_it_was(sqlite):
    annotate(method="gloss-dfr")
    first = wsdengine.audit("bank", by="year", uses=20)
    answer(first.questions)
    before, report = shores(), wsdengine.audit("bank")
    wsdengine.learn()
    after = wsdengine.audit("bank")
    assert after.meanings == report.meanings and not after.is_of_current_run
    assert shores()["2000"].corrected_per_million == before["2000"].corrected_per_million
    # The tagger has been told these answers, so a new audit must not ask them all again.
    second = wsdengine.audit("bank", by="year", uses=20, redraw=True)
    places = [{(one.document, one.start_char) for one in it.questions} for it in (first, second)]
    assert len(places[1]) == 20 and places[0] != places[1]


def test_new_documents_outgrow_it_and_get_wide_intervals(sqlite, cli):
    annotate()
    answer(wsdengine.audit("bank", uses=40).questions)
    assert "outgrown" not in cli("trend", "bank").err
    annotate(years=[2010])
    assert wsdengine.audit("bank").new_uses == 20
    assert all("outgrown" in cli(name, "bank").err for name in ("trend", "senses", "audit"))
    row = shores()["2010"]
    assert (row.answers, row.corrected_low) == (0, 0) and row.corrected_high >= 1e6 * 20 / 80


def test_it_says_who_answered_and_a_person_outranks_a_model(db):
    annotate(db)
    first, second, *_ = wsdengine.audit("bank", uses=5, db=db).questions
    wsdengine.correct(first.answer(SHORE), db=db)
    wsdengine.correct([one.answer(LENDER, model="m") for one in (first, second)], db=db)
    report = wsdengine.audit("bank", db=db)
    assert (report.answered_by, len(report.questions)) == ({"a person": 1, "m": 1}, 3)
    assert [row.answers for row in report.meanings] == [1, 1]
    assert {row["model"] for row in wsdengine.query("SELECT * FROM corrections", db=db)} == {
        None,
        "m",
    }
    wsdengine.correct(wsdengine.Correction(first.document, first.start_char, "undo"), db=db)
    assert wsdengine.audit("bank", db=db).answered_by == {"m": 1}


def test_uses_without_a_sense_count_against_recall(sqlite):
    wsdengine.annotate([("a", "The bank has money. The bank has water.")], method="first-sense")
    wsdengine.correct(wsdengine.Correction("a", 4, "none"))
    questions = wsdengine.audit("bank").questions
    assert sorted(one.sense_key for one in questions) == [LENDER, "none"]
    wsdengine.correct([one.answer(LENDER) for one in questions])
    lender = wsdengine.audit("bank").meanings[0]
    assert (lender.precision, lender.recall) == (1, 0.5)
    assert lender.corrected_low == lender.corrected_share == lender.corrected_high == 1


def test_a_sheet_does_not_show_what_the_run_chose(sqlite):
    wsdengine.annotate([(name, "The bank has money.") for name in "abc"], method="gloss-dfr")
    for name, sense in (("b", SHORE), ("c", "none")):
        wsdengine.correct(wsdengine.Correction(name, 4, sense))
    questions = wsdengine.audit("bank", "sheet.csv").questions
    assert {one.sense_key for one in questions} == {LENDER, SHORE, "none"}
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        first, *others = [row | {"document": ""} for row in csv.DictReader(file)]
    assert others == [first, first]
    assert len(wsdengine.audit("bank", "sheet.csv").questions) == 3


def test_no_answers_are_lost_and_no_other_table_is_stored(sqlite, cli):
    annotate()
    answer(wsdengine.audit("bank", uses=5).questions[:1])
    wsdengine.export("all.csv")
    for arguments, message in [
        ("bank --by year", "--redraw"),
        ("bank all.csv", "is not in the audit"),
        ("bank all.csv --redraw", "exists"),
        ("bank --redraw --by document --uses 3", "cannot cover 40 groups"),
        ("cheese", "no use of 'cheese'"),
        ("bank.n.01", "Give the word"),
        ("zzz", "no word 'zzz'"),
    ]:
        result = cli("audit", *arguments.split())
        assert result.status == 1 and message in result.err
    assert len(wsdengine.query("SELECT * FROM corrections")) == 1
    assert wsdengine.audit("bank").answered_by == {"a person": 1}


def test_skipped_questions_widen_the_intervals_and_stopping_early_does_not(sqlite, cli):
    """Whoever answers only the easy ones would otherwise be told that there is no shore."""
    annotate(years=[2000])
    questions = wsdengine.audit("bank", uses=40).questions
    answer(questions[:3])
    assert wsdengine.audit("bank").skipped == 0
    wsdengine.correct([one.answer(LENDER) for one in questions if truth(one.right) == LENDER])
    skipped = wsdengine.audit("bank").skipped
    assert skipped > 10
    counted = {sense.sense_key: sense for sense in wsdengine.senses("bank")}
    assert counted[SHORE].corrected_uses < skipped < counted[SHORE].corrected_high * 40 / 60
    assert all("skipped" in cli(name, "bank").err for name in ("trend", "senses", "audit"))


def test_meanings_and_uses_with_no_sense_are_corrected_too(sqlite, cli):
    annotate(years=[2000])
    Path("own.csv").write_text(f"meaning,sense\nany,{LENDER}\nany,{SHORE}\n")
    assert cli("meanings", "load", "own.csv").status == 0
    questions = wsdengine.audit("bank", uses=20).questions
    answer(questions[:15], model="some-model")
    wsdengine.correct([one.answer("none") for one in questions[15:]])
    meaning, none = wsdengine.trend("bank", count_by="meaning")
    assert none.other == "none" and none.corrected_per_million == pytest.approx(1e6 * 15 / 240)
    assert meaning.corrected_per_million == pytest.approx(1e6 * 45 / 240)
    lender = next(sense for sense in wsdengine.senses("bank") if sense.sense_key == LENDER)
    assert lender.corrected_uses < lender.meaning_corrected_uses == pytest.approx(45)
    printed = cli("senses", "bank")
    assert re.search(r"bank \(any\) +55 +45 \(\d+-\d+\)", printed.out)
    assert "answers by some-model" in printed.err


def test_choosing_one_sense_leaves_its_estimate_as_it_was(sqlite):
    annotate(years=[2000])
    lines = wsdengine.concordance("bank", limit=0)
    places = [(line.document, line.start_char) for line in lines[:25]]
    wsdengine.correct([wsdengine.Correction(*place, sense="none") for place in places])
    answer(wsdengine.audit("bank", uses=21).questions)
    (alone,) = wsdengine.trend("bank", sense=SHORE)
    assert alone.corrected_per_million and alone in wsdengine.trend("bank")


def test_a_plot_says_whose_counts_it_draws(sqlite):
    def drawn(word):
        wsdengine.trend(word, by="year", plot="plot.svg", overwrite=True)
        return Path("plot.svg").read_text()

    annotate()
    assert "The counts are the tagger's" in drawn("bank")
    assert "tagger" not in drawn("has *")
    answer(wsdengine.audit("bank").questions)
    assert "Corrected for the tagger's errors" in drawn("bank")


def test_intervals_cover_where_errors_differ_between_groups_and_beat_the_sample():
    """The true share is 20% in both groups, and the tagger sees far more in the second."""
    random = np.random.default_rng(0)
    group = np.repeat([0, 1], 500)
    true = (np.arange(1000) % 5 == 0).astype(int)
    chosen = np.where(random.random(1000) < np.where(group, 0.2, 0.02), 1, true)
    covers, widths = [], []
    for _ in range(200):
        drawn = np.concatenate([random.choice(500, 30, replace=False) + at for at in (0, 500)])
        answers = np.where(np.isin(np.arange(1000), drawn), true, correcting.UNANSWERED)
        estimate = correcting.true_uses(correcting.Sample(chosen, answers, group), group, 2, 2)
        assert estimate.value.sum(axis=1) == pytest.approx(500)
        covers.append((estimate.low[:, 1] <= 100) & (estimate.high[:, 1] >= 100))
        low, high = wilson_interval(true[drawn].reshape(2, 30).sum(axis=1), 30)
        widths.append((estimate.high - estimate.low)[:, 1] / 500 / (high - low))
    assert np.all(np.mean(covers, axis=0) >= 0.92)
    assert np.all(np.mean(widths, axis=0) < 1)
