import gzip
import io
import json
import sqlite3
import sys
import tarfile
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdengine
from tests.conftest import rows, texts
from wsdengine.corpus import reading
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers import base
from wsdengine.corpus.readers.base import ReadOptions

RECORDS = [
    {"id": "a", "text": "The dog’s café, “hot”.", "year": "2020"},
    {"id": "b", "text": "The bank; the river.", "year": "2021"},
]
CSV = 'id,text,year\na,"The dog’s café, “hot”.",2020\nb,The bank; the river.,2021\n'
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
ALL_WORDS = """<corpus><text id="d000"><sentence id="d000.s0">
<wf lemma="the" pos="DET">The</wf><wf lemma="river" pos="NOUN">rivers</wf>
<instance id="d000.s0.t0" lemma="bank" pos="NOUN">banks</instance><wf lemma="." pos=".">.</wf>
</sentence></text></corpus>"""
SAMPLE = """<?xml version="1.0" encoding="iso-8859-1"?><!DOCTYPE corpus SYSTEM "sample.dtd">
<corpus lang="english"><lexelt item="bank.n"><instance id="bank.1"><context>
The café by the river <head>bank</head>was cold &own; wet.
</context></instance></lexelt></corpus>"""
CONLLU = (
    "# newdoc id = one\n1-2\tdog's\t_\t_\t_\t_\t_\t_\t_\t_\n1\tdog\tdog\tNOUN\t_\t_\t_\t_\t_\t_\n"
    "2\t's\t's\tPART\t_\t_\t_\t_\t_\t_\n3\tblorp\tbank\tNOUN\t_\t_\t_\t_\t_\tSpaceAfter=No\n"
    "4\t.\t.\tPUNCT\t_\t_\t_\t_\t_\t_\n\n"
)


def read(name, data=None, **options):
    if data is not None:
        Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    notes = Notes()
    return list(reading.read_paths([name], ReadOptions(**options), notes)), notes


def workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [["Our survey"], [], ["ID", "Text", "year"], *(list(r.values()) for r in RECORDS)]:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def zipped(name, data):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return stream.getvalue()


TABLES = {
    "plain.csv": CSV,
    "bom.csv": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "wide.csv": CSV.encode("utf-16"),
    "windows.csv": CSV.encode("cp1252"),
    "title.csv": "Our survey\n\n" + CSV.replace("text", "Text").replace("\nb", "\n,,\nb"),
    "semicolons.csv": pd.DataFrame(RECORDS).to_csv(sep=";", index=False),
    "tabs.tsv": pd.DataFrame(RECORDS).to_csv(sep="\t", index=False),
    "lines.jsonl": JSONL + "\n",
    "list.json": json.dumps(RECORDS, indent=1),
    "packed.jsonl.gz": gzip.compress(JSONL.encode()),
    "packed.zip": zipped("in/a.csv", CSV),
    "book.xlsx": workbook(),
    "columns.parquet": pd.DataFrame(RECORDS).to_parquet(),
}


@pytest.mark.parametrize("name", TABLES)
def test_every_way_of_saving_a_table_reads_the_same(name):
    documents, notes = read(name, TABLES[name])
    assert [{"id": d.name, "text": d.text, **d.metadata} for d in documents] == RECORDS
    assert notes.failed == notes.skipped == []
    assert notes.windows_1252 == ([name] if name == "windows.csv" else [])


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", "id,body\n1,x\n", "no column 'text' (the columns are: id, body)"),
        ("a.csv", 'id,text\n1,"open\n2,x\n', "quotation mark"),
        ("a.csv", "id,text\n1,x,y\n", "more cells"),
        ("a.jsonl", '{"text": "x"}\n{oops\n', "not valid JSON"),
        ("a.zip", "not a zip", "cannot be read"),
        ("a.conllu", "1 dog\n", "CoNLL-U"),
        ("a.conllu", "1\tdog" + "\t_" * 8, "no UPOS tags"),
        ("a.csv", "id,type,body\n1,image,x\n2,text,y\n3,text,z\n", "no column 'text'"),
        ("a.xml", "<rss><title>News</title></rss>", "not TEI, all-words"),
    ],
)
def test_a_bad_file_names_its_fault(name, data, message):
    (problem,) = read(name, data)[1].failed
    assert message in problem.reason


def test_markup_gives_its_visible_text():
    page = "<title>T</title><script>x()</script><p>The <b>d</b>og &amp;\n cat</p>"
    page += "<p hidden>no</p><!-- c --><li>Next"
    assert read("a.html", page)[0][0].text == "The dog & cat\n\nNext"
    notes = "---\ntitle: x\n---\n# Dogs\n\nA [bank](page.html) *here*.\n\n```\ncode\n```\n"
    assert read("a.md", notes)[0][0].text == "Dogs\n\nA bank here."


@pytest.mark.parametrize(
    ("name", "data", "wanted"),
    [
        ("a.md", "Use the <title> tag.\n\nMore.", ["Use the <title> tag.\n\nMore."]),
        ("a.tsv", 'id\ttext\n1\t"Two\nlines"\n', ["Two\nlines"]),
        ("a.csv", "text\nA\0B\n", ["A\0B"]),
        ("a.txt", b"caf\xe9 \x81", ["café \x81"]),
        ("a.conllu", CONLLU.replace("\n", "\r"), ["dog's blorp."]),
    ],
)
def test_no_text_is_swallowed(name, data, wanted):
    assert [document.text for document in read(name, data)[0]] == wanted


def test_the_database_is_never_opened_as_a_document(sqlite, docs):
    skipped = {p.name: p.reason for p in wsdengine.ingest(".", corpus="c").skipped}
    assert skipped["wsdengine.db"] == "part of the database"


def test_records_from_python_replace_nothing_unasked(sqlite):
    wsdengine.ingest([(1, "The dog.")])
    assert "replace=True" in wsdengine.ingest([(1, "The bank.")]).failed[0].reason
    assert texts() == {"1": "The dog."}
    wsdengine.ingest([(1, "The bank.")], replace=True)
    assert texts() == {"1": "The bank."}


def test_an_edited_query_gives_the_same_documents(sqlite):
    sqlite3.connect("shop.db").executescript(
        "CREATE TABLE t (id, text); INSERT INTO t VALUES (1, 'The dog.'), (2, 'The bank.')"
    )
    for last in (1, 2):
        wsdengine.ingest(
            wsdengine.SqlSource("shop.db", query=f"SELECT * FROM t WHERE id <= {last}")
        )
    assert texts() == {"1": "The dog.", "2": "The bank."}


def test_empty_hidden_and_binary_files_are_counted(sqlite, docs):
    for name, data in {
        "empty.txt": b"",
        "blank.txt": b" \n",
        ".hidden": b"dog",
        "a.png": b"\x89PNG\0\0",
    }.items():
        (docs / name).write_bytes(data)
    summary = wsdengine.ingest(docs)
    assert sorted(problem.reason for problem in summary.skipped) == [
        "binary",
        "empty",
        "empty",
        "hidden",
    ]
    assert (summary.documents["new"], summary.failed) == (6, [])


def test_text_is_stored_as_decoded(db, tmp_path):
    (tmp_path / "a.txt").write_bytes("The 狗 dog\r\nran.\r\n".encode("big5"))
    wsdengine.annotate("a.txt", db=db, encoding="big5", method="dfr")
    assert texts(db) == {"a.txt": "The 狗 dog\r\nran.\r\n"}
    assert rows(db, "start_char, end_char") == [(6, 9), (11, 14)]


def test_a_repeated_id_is_named_and_shards_are_kept_apart(sqlite, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,The dog.\n1,The bank.\n")
    (tmp_path / "b.csv").write_text("id,text\n1,The river.\n")
    (tmp_path / "c.csv").write_text("text\nThe land.\n")
    (problem,) = wsdengine.ingest(["a.csv", "b.csv", "c.csv"]).failed
    assert "the id '1' is repeated" in problem.reason
    assert texts() == {"1": "The dog.", "b.csv:1": "The river.", "c.csv:1": "The land."}


def test_standard_input(sqlite, cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(JSONL.encode())))
    assert cli("ingest", "-").status == 0
    assert sorted(texts()) == ["a", "b"]


@pytest.mark.parametrize("wrap", [iter, pd.DataFrame, pl.DataFrame])
def test_records_from_python(db, wrap):
    wsdengine.ingest(wrap(RECORDS), db=db)
    found = wsdengine.query(
        "SELECT document FROM documents WHERE metadata ->> 'year' = '2021'", db=db
    )
    assert found == [{"document": "b"}]


def test_documents_from_a_sqlite_table_keep_its_key(sqlite):
    sqlite3.connect("shop.db").executescript(
        "CREATE TABLE reviews (number INTEGER PRIMARY KEY, Text, stars);"
        "INSERT INTO reviews VALUES (7, 'The dog.', 5)"
    )
    before = Path("shop.db").read_bytes()
    assert (
        wsdengine.ingest(wsdengine.SqlSource("sqlite:///shop.db", table="reviews")).corpus
        == "reviews"
    )
    assert texts() == {"7": "The dog."}
    with pytest.raises(wsdengine.DatabaseError, match="readonly"):
        wsdengine.ingest(wsdengine.SqlSource("shop.db", query="DELETE FROM reviews RETURNING *"))
    assert Path("shop.db").read_bytes() == before


def test_documents_from_a_postgres_query_store_no_password(sqlite, server, cli):
    url = server.url.replace("tester@", "tester:hunter2@")
    result = cli("ingest", url, "--query", "SELECT 7 AS id, 'The dog: 5%.'::text AS text")
    assert texts() == {"7": "The dog: 5%."}
    assert b"hunter2" not in Path(sqlite).read_bytes() + result.out.encode()


def test_an_archive_may_not_expand_without_bound(monkeypatch):
    monkeypatch.setattr(base, "MAX_DOCUMENT_BYTES", 1000)
    documents, notes = read("bomb.zip", zipped("a.jsonl", " \n" * 5_000_000))
    assert documents == []
    assert "expands to over 200 times" in notes.failed[0].reason


def test_a_tar_archive_names_documents_by_their_paths(docs):
    with tarfile.open("docs.tar.xz", "w:xz") as archive:
        archive.add("docs")
    assert [document.name for document in read("docs.tar.xz")[0]] == [
        f"docs/{n}.txt" for n in range(6)
    ]


def test_given_lemmas_and_targets_are_used_as_given(sqlite, tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    (tmp_path / "b.xml").write_text(ALL_WORDS)
    (tmp_path / "c.xml").write_bytes(SAMPLE.encode("latin-1"))
    (tmp_path / "sample.dtd").write_text('<!ENTITY own "and">')
    wsdengine.annotate(["a.conllu", "b.xml", "c.xml"], method="lesk")
    assert texts() == {
        "one": "dog's blorp.",
        "d000": "The rivers banks.",
        "bank.1": "The café by the river bank was cold and wet.",
    }
    assert rows(sqlite, "word, lemma, source_id") == [
        ("bank", "bank", "bank.1"), ("banks", "bank", "d000.s0.t0"),
        ("dog", "dog", None), ("blorp", "bank", None),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "entities",
    [
        '<!ENTITY e SYSTEM "secret.txt">',
        '<!ENTITY a "xx"><!ENTITY e "&a;&a;">',
        f'<!ENTITY e "{"x" * 500}">',
    ],
)
def test_xml_reads_no_other_file_and_expands_little(tmp_path, entities):
    (tmp_path / "secret.txt").write_text("secret")
    documents, notes = read(
        "a.xml", f"<!DOCTYPE corpus [{entities}]>" + ALL_WORDS.replace("The", "&e;")
    )
    assert documents == []
    assert "not allowed" in notes.failed[0].reason


@pytest.mark.parametrize(
    ("name", "clean"),
    [
        ("a.csv", CSV),
        ("a.jsonl", JSONL),
        ("a.xml", ALL_WORDS),
        ("b.xml", SAMPLE.replace("&own;", "")),
        ("a.conllu", CONLLU),
    ],
)
@given(data=st.data())
def test_a_damaged_file_is_read_exactly_or_reported(sqlite, name, clean, data):
    for _ in range(data.draw(st.integers(1, 3))):
        at, cut = data.draw(st.integers(0, len(clean))), data.draw(st.integers(0, 12))
        clean = clean[:at] + data.draw(st.text('"\t\n,;<>&_-1 é', max_size=3)) + clean[at + cut :]
    Path(name).write_text(clean, encoding="utf-8")
    try:
        wsdengine.annotate(name, method="first-sense", prune=True)
    except wsdengine.InputError as error:
        assert name in str(error) or "no documents" in str(error)
    else:
        stored = texts()
        assert all(
            stored[d][start:end] == word
            for d, start, end, word in rows(sqlite, "document, start_char, end_char, word")
        )
