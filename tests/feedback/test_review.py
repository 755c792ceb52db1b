"""The review sheet: what it lists, and that it reads back."""

import csv
from pathlib import Path

import openpyxl
import pytest

import wsdengine
from tests.conftest import rows
from tests.support.wordnets import DEFINITION, key
from wsdengine import Correction

RECORDS = [
    ("=a", "The bank is cold."),
    ("copy", "The bank is cold."),
    ("b", "=1+1 was kept by a bank on the land."),
    ("c", "The mouse ran quickly."),
]


@pytest.fixture
def annotated(sqlite):
    wsdengine.annotate(RECORDS, method="gloss-dfr")


def places(**arguments):
    """Those of the words that have more than one sense."""
    questions = wsdengine.review_rows(**arguments)
    return sorted((row.document, row.lemma) for row in questions if len(row.alternatives) > 1)


def test_it_lists_unsettled_choices_and_no_context_twice(db):
    wsdengine.annotate(RECORDS, db=db, method="gloss-dfr")
    assert places(db=db) == [("=a", "bank"), ("b", "bank"), ("c", "mouse"), ("c", "run")]
    wsdengine.correct(Correction("b", 19, "bank.n.01"), db=db)
    wsdengine.add_rule("run", "none", db=db)
    assert places(db=db) == [("=a", "bank"), ("c", "mouse")]
    assert places(db=db, lemma="mice") == [("c", "mouse")]


def test_the_most_doubtful_use_comes_first(sqlite):
    sure = "The bank keeps money and gives a loan to the company."
    wsdengine.annotate([("sure", sure), ("doubtful", "It is a bank.")], method="gloss-dfr")
    (row,) = wsdengine.review_rows("bank", limit=1)
    assert (row.document, row.left, row.word, row.right) == ("doubtful", "It is a ", "bank", ".")
    glosses = [alternative.definition for alternative in row.alternatives]
    assert glosses == [DEFINITION["lender"], DEFINITION["shore"]]


def test_a_frequent_word_is_sampled_although_the_run_is_sure_of_it(sqlite):
    sure = [(str(n), f"The bank {n} keeps money and gives loans.") for n in range(200)]
    wsdengine.annotate([*sure, ("doubtful", "It is a mouse.")], method="gloss-dfr")
    wsdengine.add_rule("money", "none")
    by_lemma = {row.lemma: row for row in wsdengine.review_rows(limit=6)}
    assert by_lemma["bank"].confidence > 0.9
    assert "keep" in by_lemma  # It has one sense, but that may not be the one that is meant.


def test_every_meaning_is_offered(sqlite):
    lines = [f"bank,n,a thing of kind {number}\n" for number in range(10)]
    Path("own.csv").write_text("lemma,pos,definition\n" + "".join(lines))
    wsdengine.load_lexicon("own.csv")
    wsdengine.annotate(RECORDS, method="gloss-dfr")
    assert len(wsdengine.review_rows("bank")[0].alternatives) == 12


def test_a_use_that_lessons_cleared_can_be_reviewed_and_restored(db):
    records = [(str(number), f"The bank has cheese {number}.") for number in range(4)]
    wsdengine.annotate(records, db=db, method="gloss-dfr")
    wsdengine.correct([Correction(name, 4, "none") for name in "012"], db=db)
    wsdengine.learn(db=db)
    assert rows(db, "word", "lemma = 'bank'") == []
    assert places(db=db) == places(db=db, lemma="bank") == [("3", "bank")]
    wsdengine.review("sheet.xlsx", lemma="bank", db=db)
    book = openpyxl.load_workbook("sheet.xlsx")
    for answer, counts in ((1, {"cleared": 1}), (2, {"set": 1})):
        book.active["D2"] = answer
        book.save("sheet.xlsx")
        assert wsdengine.correct("sheet.xlsx", db=db) == counts
    assert rows(db, "word", "lemma = 'bank'") == [("bank",)]
    assert places(db=db) == []


def test_a_run_with_no_confidence_can_be_reviewed(sqlite):
    wsdengine.annotate(RECORDS, method="first-sense")
    assert [row.confidence for row in wsdengine.review_rows("bank")] == [None, None]


@pytest.mark.parametrize(
    ("column", "answer", "choice"),
    [("sense", "1", 0), ("sense", "2.0", 1), ("sense_key", None, 1)],
)
def test_a_filled_in_csv_reads_back(annotated, cli, column, answer, choice):
    queue = wsdengine.review_rows("bank")
    assert cli("review", "sheet.csv", "--lemma", "bank").status == 0
    with Path("sheet.csv").open(encoding="utf-8-sig") as file:
        sheet = list(csv.DictReader(file))
    assert not [cell for row in sheet for cell in row.values() if cell.startswith("=")]
    wanted = queue[0].alternatives[choice].sense_key
    sheet[0][column] = answer or wanted
    with Path("sheet.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, sheet[0])
        writer.writeheader()
        writer.writerows(sheet)
    assert wsdengine.correct("sheet.csv") == {"set": 1, "blank": 1}
    corrected = rows(None, "document AS name, sense_key", "decided_by = 'correction'")
    assert corrected == [(queue[0].document, wanted)]


def test_a_filled_in_workbook_reads_back(annotated):
    assert wsdengine.review("sheet.xlsx", lemma="bank") == 2
    book = openpyxl.load_workbook("sheet.xlsx")
    assert book.active["D1"].value == "sense"
    book.active["D2"], book.active["D3"] = 3, "bank.n.02"
    book.save("sheet.xlsx")
    with pytest.raises(wsdengine.InputError, match="no choice 3"):
        wsdengine.correct("sheet.xlsx")
    book.active["D2"] = "none"
    book.save("sheet.xlsx")
    assert wsdengine.correct("sheet.xlsx") == {"cleared": 1, "set": 1}
    assert rows(None, "sense_key", "decided_by = 'correction'") == [(key("bank", "shore"),)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sheet.txt"], ".csv or .xlsx"),
        (["filled.csv"], "--overwrite"),
        (["sheet.csv", "--lemma", "cheese"], "No use is left"),
        (["sheet.csv", "--limit", "0"], "1 or more"),
    ],
)
def test_no_sheet_is_written_in_error(annotated, cli, arguments, message):
    Path("filled.csv").write_text("my work")
    assert message in cli("review", *arguments).err
    assert [path.read_text() for path in Path().glob("*.csv")] == ["my work"]


def test_a_question_accepts_only_its_own_choices(sqlite):
    wsdengine.annotate([("a", "The bank keeps money.")], method="gloss-dfr")
    (question,) = wsdengine.review_rows("bank")
    second = question.alternatives[1].sense_key
    assert question.answer(2) == question.answer(second)
    for wrong in (0, 99, "undo", "dog.n.01"):
        with pytest.raises(wsdengine.InputError, match="no answer"):
            question.answer(wrong)
    assert wsdengine.correct(question.answer(2)) == {"set": 1}
    assert wsdengine.concordance("bank")[0].sense_key == second
