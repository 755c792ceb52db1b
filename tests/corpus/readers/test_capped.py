"""A file that takes too much to read costs only itself."""

import pickle
from pathlib import Path

import psutil
import pytest

from tests.corpus.readers.test_ordinary_files import failures, read_texts
from tests.corpus.readers.test_readers import read
from tests.support.documents import docx, line, package, pdf, run
from wsdengine.corpus import reading
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers import capped
from wsdengine.corpus.readers.base import ReadOptions
from wsdengine.corpus.readers.tables.rows import MissingColumnError

GOOD = docx(f"<w:p>{run('The dog.')}</w:p>")
GREEDY = {
    "b.docx": lambda: docx("<w:p/>" * 3_000_000),
    "b.pdf": lambda: pdf([line("x", 50, 50) * 1_000_000]),
    "b.zip": lambda: package({"b.docx": docx("<w:p/>" * 3_000_000)}),
}


@pytest.mark.parametrize("name", GREEDY)
def test_a_file_that_takes_too_much_memory_fails_alone(monkeypatch, name):
    monkeypatch.setattr(capped, "BASE_MEMORY", 120 << 20)
    monkeypatch.setattr(capped, "MEMORY_PER_BYTE", 0)
    capped.stop_idle_processes()
    for file, data in {"a.docx": GOOD, name: GREEDY[name](), "c.docx": GOOD}.items():
        Path(file).write_bytes(data)
    documents, notes = read(".")
    assert [document.name for document in documents] == ["a.docx", "c.docx"]
    (problem,) = notes.failed
    assert problem.name.startswith(name)
    assert "takes over 120 MiB" in problem.reason


def test_a_file_that_takes_too_long_fails(monkeypatch):
    monkeypatch.setattr(capped, "BASE_SECONDS", 0.1)
    monkeypatch.setattr(capped, "SECONDS_PER_MIB", 0)
    assert "seconds" in failures("a.docx", docx("<w:p/>" * 1_000_000))["a.docx"]


def test_one_process_reads_file_after_file_and_is_replaced_if_it_dies():
    capped.stop_idle_processes()
    others = set(psutil.Process().children())
    assert read_texts("a.docx", GOOD) == read_texts("b.docx", GOOD) == ["The dog."]
    (reader,) = set(psutil.Process().children()) - others
    reader.kill()
    reader.wait()
    assert read_texts("a.docx") == ["The dog."]


def test_a_file_that_is_left_half_read_does_not_leak_into_the_next():
    Path("a.docx").write_bytes(GOOD)
    unfinished = reading.read_paths(["a.docx"], ReadOptions(), Notes())
    next(unfinished)
    unfinished.close()
    assert read_texts("b.pdf", pdf([line("The bank.", 50, 300)])) == ["The bank."]


def test_no_module_is_imported_from_the_folder_that_is_read():
    capped.stop_idle_processes()
    Path("zipfile.py").write_text("raise SystemExit")
    assert read_texts("a.docx", GOOD) == ["The dog."]


def test_a_missing_column_is_still_known_for_one_after_pickling():
    error = pickle.loads(pickle.dumps(MissingColumnError("text", ["body"], "add it")))
    assert (error.present, str(error).endswith("add it")) == (["body"], True)
