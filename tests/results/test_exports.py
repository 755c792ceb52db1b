import csv
import json
from pathlib import Path

import conllu
import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.escape import unescape
from scipy.sparse import load_npz
from sklearn.linear_model import LogisticRegression

import wsdengine
from tests.conftest import rows, texts
from tests.support.wordnets import key
from wsdengine.results import exports
from wsdengine.results.exports import workbook
from wsdengine.results.stored import Stored

RECORDS = [
    ("=1+1", 'The "hot\ndog" ran to the bank, quickly.\n\nThe mice\'s cheese.'),
    ("b c", "The bank keeps money."),
    ("d", "Oh!"),
]


@pytest.fixture
def annotated(db, small_batches):
    wsdengine.annotate(RECORDS, db=db, method="gloss-dfr")
    wsdengine.correct(wsdengine.Correction("b c", 4, "bank.n.02"), db=db)
    return db


def view(db):
    return list(
        wsdengine.query("SELECT * FROM sense_assignments ORDER BY document, start_char", db=db)
    )


def test_json_lines_and_parquet_equal_the_view(annotated):
    assert wsdengine.export("out.jsonl", db=annotated) == len(view(annotated))
    assert list(map(json.loads, Path("out.jsonl").read_text().splitlines())) == view(annotated)
    wsdengine.export("out.parquet", db=annotated)
    frame = pd.read_parquet("out.parquet").astype(object)
    assert frame.where(frame.notna(), None).to_dict("records") == view(annotated)


def read_back(path):
    """An export's rows as dicts, with None for what is empty."""
    if path.endswith(".jsonl"):
        return list(map(json.loads, Path(path).read_text().splitlines()))
    frame = {"parquet": pd.read_parquet, "xlsx": pd.read_excel, "csv": pd.read_csv}[path[4:]](path)
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


@pytest.mark.parametrize("path", ["out.jsonl", "out.csv", "out.xlsx", "out.parquet"])
def test_a_table_can_hold_the_sentence_and_the_metadata(sqlite, path):
    records = [
        {"id": "a", "text": "Oh! The dog ran.\n\nA  bank.", "year": 2020, "100% {odd}": ["x"]},
        {"id": "b", "text": "The mouse.", "word": "a field named like a column"},
    ]
    wsdengine.annotate(records, method="dfr")
    wsdengine.export(path, sentence=True, metadata=True)
    exported = read_back(path)
    expected = wsdengine.query(
        "SELECT s.text FROM sense_assignments a "
        "JOIN sentences s USING (corpus, document, sentence) ORDER BY document, a.start_char"
    )
    assert [row["sentence_text"] for row in exported] == [row["text"] for row in expected]
    assert list(exported[0])[:-4] == list(view(sqlite)[0])
    first, last = exported[0], exported[-1]
    assert (first["metadata.year"], last["metadata.year"]) == (2020, None)
    assert first["metadata.100% {odd}"] in (["x"], '["x"]')
    assert (last["word"], last["metadata.word"]) == ("mouse", "a field named like a column")


def test_a_workbook_keeps_text_as_text_and_goes_on_to_further_sheets(monkeypatch, tmp_path):
    monkeypatch.setattr(workbook, "ROWS_A_SHEET", 3)
    cells = ["=1+1", "#N/A", "007", "http://example.org", "<r><t>x</t></r>", "a\nb"]
    assert workbook.write_sheet(tmp_path / "a.xlsx", ["text"], [[cell] for cell in cells]) == 6
    first, second = ([cell for (cell,) in sheet] for sheet in openpyxl.load_workbook("a.xlsx"))
    assert [cell.value for cell in first + second] == ["text", *cells[:3], "text", *cells[3:]]
    assert {cell.data_type for cell in first + second} == {"s"}


def test_a_workbook_keeps_each_value_in_its_column_and_type(tmp_path):
    row = [None, " a & b ", True, -3, 0.25, 10**16, ["x"], "bell\a", "_x0041_", "é" * 40_000]
    workbook.write_sheet(tmp_path / "a.xlsx", list("abcdefghij"), [row])
    sheet = openpyxl.load_workbook("a.xlsx").active
    assert sheet["A1"].font.bold and sheet.freeze_panes == "A2"
    *plain, bell, like_a_code, long = (cell.value for cell in sheet[2])
    assert plain == [None, " a & b ", True, -3, 0.25, "10000000000000000", '["x"]']
    assert (unescape(bell), unescape(like_a_code), long) == ("bell\a", "_x0041_", "é" * 32_767)


def test_a_workbook_with_no_rows_has_its_heading(tmp_path):
    assert workbook.write_sheet(tmp_path / "a.xlsx", ["text"], []) == 0
    assert list(openpyxl.load_workbook("a.xlsx").active.values) == [("text",)]


@pytest.mark.parametrize("path", ["out.jsonl", "out.csv", "out.xlsx", "out.parquet", "out.conllu"])
def test_a_corpus_with_no_senses_exports_no_rows(db, path):
    wsdengine.annotate([("a", "Oh!")], db=db, method="dfr")
    assert wsdengine.export(path, db=db) == 0


def test_annotating_a_folder_leaves_our_own_output_alone(sqlite, docs):
    wsdengine.annotate(docs, method="dfr")
    line = wsdengine.concordance("bank", limit=1)[0]
    wsdengine.correct(wsdengine.Correction(line.document, line.start_char, "bank.n.02"))
    for format in exports.FORMATS.values():
        for suffix in format.suffixes:
            wsdengine.export(docs / f"out{suffix}")
    wsdengine.export(docs / "wide.csv", sentence=True, metadata=True)
    wsdengine.report(docs / "report.html")
    before = texts()
    assert not wsdengine.annotate(docs, method="dfr").failed
    assert texts() == before


def test_one_run_exports_as_it_chose(annotated):
    wsdengine.export("out.jsonl", db=annotated, run=1)
    assert "correction" not in Path("out.jsonl").read_text()


def test_csv_is_safe_in_a_spreadsheet_and_feeds_back(annotated):
    wsdengine.export("out.csv", db=annotated)
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        found = list(csv.DictReader(file))
    assert found[0]["document"] == "'=1+1"
    assert [row["word"] for row in found] == [row["word"] for row in view(annotated)]
    assert wsdengine.correct("out.csv", db=annotated) == {"set": len(found)}


def test_conllu_holds_every_token_and_reads_back(annotated):
    wsdengine.export("out.conllu", db=annotated)
    sentences = conllu.parse(Path("out.conllu").read_text())
    senses = [t["misc"]["Sense"] for s in sentences for t in s if "Sense" in (t["misc"] or {})]
    assert senses == [row["sense_key"] for row in view(annotated)]
    wsdengine.drop_corpus("records", db=annotated)
    assert wsdengine.annotate("out.conllu", db=annotated, method="dfr").assignments == len(senses)
    assert texts(annotated) == {name: " ".join(text.split()) for name, text in RECORDS}


def test_scikit_learn_takes_the_matrix(annotated):
    wsdengine.export("out.npz", db=annotated)
    counts, names = load_npz("out.npz"), np.load("out.npz")
    assert names["documents"].tolist() == ["=1+1", "b c", "d"]
    assert counts[1, names["synsets"].tolist().index("tiny-shore")] == 1
    assert counts.sum() == len(rows(annotated))
    assert (wsdengine.sense_matrix(db=annotated).counts != counts).nnz == 0
    assert LogisticRegression().fit(counts, [0, 1, 2]).predict(counts).tolist() == [0, 1, 2]


def test_corrections_export_as_a_test_set(annotated):
    assert wsdengine.export("own.data.xml", db=annotated) == 1
    assert Path("own.gold.key.txt").read_text().split()[1:] == [key("bank", "shore")]
    assert wsdengine.evaluate("own.data.xml", methods=["first-sense"], db=annotated).f1() == 0
    assert wsdengine.evaluate(gold="own.gold.key.txt", runs=[1], db=annotated).f1() == 0
    wsdengine.export("out.key", db=annotated)
    assert (
        wsdengine.evaluate(gold="own.gold.key.txt", answers=["out.key"], db=annotated).f1() == 100
    )


def test_nothing_is_overwritten_unasked_or_left_half_written(annotated, tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    (path := tmp_path / "out/a.csv").write_text("mine")
    with pytest.raises(wsdengine.InputError, match="--overwrite"):
        wsdengine.export(path, db=annotated)
    chunks = Stored.chunks

    def failing(self):
        yield next(chunks(self))
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Stored, "chunks", failing)
    with pytest.raises(wsdengine.InputError, match="No space"):
        wsdengine.export(path, db=annotated, overwrite=True)
    assert [file.read_text() for file in path.parent.iterdir()] == ["mine"]


def test_the_database_is_never_overwritten(sqlite):
    with pytest.raises(wsdengine.InputError, match="the database itself"):
        wsdengine.export(sqlite, format="csv", overwrite=True)
