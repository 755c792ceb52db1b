"""Files as people really save them are read rightly, or refused with the row and the reason."""

import json
import subprocess
import sys
import uuid
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

import wsdengine
from tests.corpus.readers.test_readers import read
from wsdengine.corpus import formats, reading
from wsdengine.corpus.readers.tables import xlsx


def read_texts(name, data=None, **options):
    documents, notes = read(name, data, **options)
    assert notes.failed == []
    return [document.text for document in documents]


def failures(name, data=None, **options):
    return {problem.name: problem.reason for problem in read(name, data, **options)[1].failed}


def edit_zip(path, member, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members[member]
    members[member] = members[member].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def save_sheet(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("a.xlsx")
    return book


def test_the_registry_imports_no_reader():
    code = "import sys, wsdengine.corpus.formats; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not [name for name in modules if name.startswith(("wsdengine.corpus.readers", "lxml"))]


@pytest.mark.parametrize("format", formats.FORMATS, ids=lambda format: format.name)
def test_every_format_has_a_reader_and_is_documented(format):
    manual = (Path(__file__).parents[3] / "docs" / "documents.md").read_text(encoding="utf-8")
    assert f"`{format.name}`" in manual
    for problem in read("a", "Not a document.", format=format.name)[1].failed:
        assert "wsdengine.corpus.readers" not in problem.reason


def test_a_missing_library_names_its_extra(monkeypatch, in_this_process):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    monkeypatch.delitem(sys.modules, xlsx.__name__)
    monkeypatch.delattr(sys.modules["wsdengine.corpus.readers.tables"], "xlsx")
    assert "the 'xlsx' extra" in failures("a.xlsx", "PK")["a.xlsx"]


@pytest.mark.parametrize(
    ("data", "wanted"),
    [
        ('text\n"Two\nlines"\nNext\n', ["Two\nlines", "Next"]),
        ('id\ttext\n1\t"Hi" she said\n2\t"A ""b""\nc"\n', ['"Hi" she said', 'A "b"\nc']),
        ('id\ttext\n1\t"Open\n2\t5" wide\n3\tshut"\n', ['"Open', '5" wide', 'shut"']),
        ('id\ttext\n1\t"Open\n2\tshut"\n3\tA "b"\n', ['"Open', 'shut"', 'A "b"']),
        ('id\ttext\n1\t"Never shut\n2\t"Two\nlines"\n', ['"Never shut', "Two\nlines"]),
        ('id\ttext\tnote\n1\t"Open\tshut"\n2\tA "b"\tc\n', ['"Open', 'A "b"']),
        ('id\ttext\n1\t"A\ttab"\n2\t"Whole"\n', ["A\ttab", "Whole"]),
        ('"id"\t"text"\n1\t"List:\n\tone"\n', ["List:\n\tone"]),
    ],
)
def test_each_row_of_a_tsv_has_its_own_quoting(data, wanted):
    assert read_texts("a.tsv", data) == wanted


def test_text_is_not_cut_into_an_unnamed_column():
    documents, notes = read("a.csv", "id,text,\n1,Cut, here\n2,Whole,\n")
    assert [document.text for document in documents] == ["Whole"]
    assert notes.failed[0].name == "a.csv:1"
    assert "may be cut at a ','" in notes.failed[0].reason


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", "Survey of banks,2020\nid,text\n1,The dog.\n"),
        ("a.csv", "Survey,2020\nExported by,Ann\ntext,year\nThe dog.,2020\n"),
        ("a.csv", "Survey of banks,Spring\nid,text\n1,The dog.\n"),
        ("a.jsonl", '[\n{"text": "The dog."}\n]'),
        ("a.json", '{"data": [{"text": "The dog."}], "next": null}'),
        ("a.json", json.dumps({"a": {"b": [{"Text": "The dog."}]}, "c": [{"d": 1}]}, indent=1)),
        ("a.json", '{"id": 1, "text": "The dog.", "replies": [{"text": "No."}]}\n'),
        ("a.json", '{"text": "The dog.", "segments": [{"text": "The"}, {"text": " dog."}]}'),
        ("a.json", '{"text": "The dog.", "data": [{"year": 2020}]}'),
        ("a.csv", "Survey of banks,Spring\nname,text\nx,The dog.\n"),
        ("a.csv", "Survey of banks,2020,final\nid,text,Question 1\nx,The dog.,3\n"),
        ("a.tsv", "Survey\t2020\tfinal\nid\ttext\t2019\nx\tThe dog.\t3\n"),
    ],
)
def test_rows_are_found_under_a_title_or_in_a_wrapper(name, data):
    assert read_texts(name, data) == ["The dog."]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.tsv", "id\ttext\t\n1\ta bank\tand more\n3\tFine\t\n", "may be cut at a tab"),
        ("a.csv", "id,text,year\n1,The bank, the dog\n2,Fine,2020\n", "words in 'year'"),
        ("a.csv", "id,text,by\n1,The bank, the dog\n2,Fine,Ann\n", "words in 'by'"),
        ("a.csv", "id,text,by,to\n1,Hello, Ann is here.,Bo\n2,Fine,Cy,Di\n", "words in 'by'"),
        ("a.csv", "id,text,note\n1,The bank, the dog\n2,Fine\n", "words in 'note'"),
    ],
)
def test_a_row_that_may_be_cut_fails_alone(name, data, reason):
    documents, notes = read(name, data)
    assert [document.text for document in documents] == ["Fine"]
    assert [problem.name for problem in notes.failed] == [f"{name}:1"]
    assert reason in notes.failed[0].reason


def test_a_word_that_is_not_one_of_a_columns_labels_may_be_the_rest_of_the_text():
    rows = "Fine,good\nPoor,bad\n" * 10
    documents, notes = read("a.csv", f"text,label\nWell, yes\nSpaced, good\n{rows}")
    assert [problem.name for problem in notes.failed] == ["a.csv:1"]
    assert len(documents) == 21


@pytest.mark.parametrize(
    ("data", "wanted"),
    [
        ('by,text\nann,"Hello\nYes, I do"\n', ["Hello\nYes, I do"]),
        ('id,text\n1,"Hello\nwell,I do"\n', ["Hello\nwell,I do"]),
        ('id,text\n1,"We paid\n2,000 pounds"\n', ["We paid\n2,000 pounds"]),
        ('id,text\n1,"A line\n"\n', ["A line\n"]),
        ("id,text,year\n1,Short\n2,Spaced, 2020\n3,Full,2021\n", ["Short", "Spaced", "Full"]),
        ("id,text,by\n1,One, Ann\n2,Two,Bob\n", ["One", "Two"]),
        ("id,text,by\n1,One, Ann\n2,Two, Bob\n", ["One", "Two"]),
    ],
)
def test_short_rows_stray_spaces_and_cells_of_several_lines_are_read(data, wanted):
    assert read_texts("a.csv", data) == wanted


@pytest.mark.parametrize(
    "data",
    [
        "Type of post,Body\ntext,Hi\nimage,A dog\n",
        "Type of post,Body\ntext,Hi\nphoto album,A\nweb link,B\ntext,C\n",
        "Full name,Comment\nAnn,The dog\nBob,text\nCy,The bank\n",
    ],
)
def test_a_row_of_data_is_not_taken_for_the_header(data):
    assert "no column 'text'" in failures("a.csv", data)["a.csv"]


@pytest.mark.parametrize(
    "data",
    [
        '{"text": "About this", "posts": [{"text": "Dog"}, {"text": "Bank"}]}',
        '{"id": 7, "text": "About this", "data": [{"text": "Dog"}]}',
    ],
)
def test_json_with_a_text_and_a_list_of_texts_is_ambiguous(data):
    assert "of its own and also a list of records" in failures("a.json", data)["a.json"]
    assert read_texts("a.json", f"[{data}]") == ["About this"]


@pytest.mark.parametrize(
    "text",
    [
        "Message-ID: <abc> is the header that we discuss.\nMore prose.\n",
        "Topic: mail\nMIME-Version: 1.0 is the only version.\n\nMore prose.\n",
        "Date: 1 May\nReceived: from Ann, ten eels\n\nThanks.\n",
    ],
)
def test_prose_that_opens_like_a_mail_header_is_kept(text):
    assert read_texts("a.txt", text) == [text]


@pytest.mark.parametrize(
    "header", ["Message-ID: <1@x>", "Received: from a.example\r\n\tby b.example; 1 May 2020"]
)
def test_a_real_mail_header_marks_a_message(header):
    assert read_texts("a.txt", f"{header}\r\nSubject: Otters\r\n\r\nNew.") == ["New."]


def test_json_with_two_lists_of_records_is_ambiguous():
    data = '{"train": [{"text": "A"}], "test": [{"text": "B"}]}'
    assert "several lists of records (train, test)" in failures("a.json", data)["a.json"]


@pytest.mark.parametrize("label", ["iso-8859-1", "latin1", "us-ascii", "utf-16"])
def test_a_page_is_decoded_as_a_browser_does(label):
    page = f'<meta charset="{label}"><p>I won’t'.encode("cp1252")
    assert read_texts("a.html", page) == ["I won’t"]
    assert read_texts("a.html", page + b"\x81") == ["I won’t\x81"]


@pytest.mark.parametrize(
    ("page", "wanted"),
    [
        ("<html><head><title>T</title><main>The dog.</main>", "The dog."),
        ("<!doctype html><meta charset=utf-8><title>T</title><article>Dog</article>", "Dog"),
        ("<body><p>One</p></body></html><p>Two</p>", "One\n\nTwo"),
        (
            "pressure<sup>1</sup> in gout<sup>a</sup>, cancer<sup>2,3</sup>.",
            "pressure in gout, cancer.",
        ),
        ("dog.<sup><a href=#n>[citation needed]</a></sup>Next", "dog. Next"),
        ("the 1<sup>st</sup> 10<sup>3</sup> H<sub>2</sub>O", "the 1st 10 3 H2O"),
        ("<a href=a>Home</a><a href=b><b>News</b></a><a>Sport</a>", "Home News Sport"),
        ("<a href=a>bank</a>s and <a href=b>dogs</a><a>.</a>", "banks and dogs."),
        ("<span>mice</span><span>cheese</span><span>Nairobi</span>", "mice cheese Nairobi"),
        ("<b>12</b><span>comments</span> <span>1</span><span>st</span>", "12 comments 1st"),
        ("<span>ot</span><span>ter</span> <span>T</span><span>HE</span>", "otter THE"),
        ("<span>water</span><span>fall</span> <i>You</i><b>Tube</b>", "waterfall YouTube"),
        ("<span>bank</span>roll <span>walk</span><span>able</span>", "bankroll walkable"),
        ("ﬁne hy&shy;phen<pre>a\n  b</pre>", "fine hyphen\n\na\nb"),
    ],
)
def test_a_page_gives_whole_words(page, wanted):
    assert read_texts("a.html", page) == [wanted]


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("Otters eat.[^bank]\n\n[^bank]: In spring.\n[^dog]: Unused.",
         "Otters eat.\n\nIn spring.\n\nUnused."),
        ("Mean $\\sum_i x_i$ each.\n\n$$\n\\log p\n$$\n\nOr \\(\\alpha\\) so.",
         "Mean each.\n\nOr so."),
        ("Use $HOME/bin:$PATH, $a/$b or ${A}${B}.", "Use $HOME/bin:$PATH, $a/$b or ${A}${B}."),
        ("A List<String> or Map<K, Set<Data>> for <your name>.",
         "A List<String> or Map<K, Set<Data>> for <your name>."),
        ("A <Note>dog</Note><br>ran<Icon/> <a id=x>off<!-- no -->.", "A dog\nran off."),
        ("The $n$th, $x_i$s and $abc$ go.", "The th, s and go."),
        ("From $5 to $10, or US$ 3 and US$ 4.", "From $5 to $10, or US$ 3 and US$ 4."),
        ("---\nNote: the bank is shut.\n\nGo home.\n\n---\n\nEnd",
         "Note: the bank is shut.\n\nGo home.\n\nEnd"),
        ("---\nNote: the bank is shut.\n---\nEnd", "Note: the bank is shut.\n\nEnd"),
        ("---\r\ntitle: A: b\r\ntags:\r\n- x\r\n---\r\nEnd", "End"),
        ('+++\ndraft = true\n+++\nEnd', "End"),
    ],
)  # fmt: skip
def test_markdown_gives_its_prose(source, wanted):
    assert read_texts("a.md", source) == [wanted]


def test_pages_and_front_matter_describe_their_documents():
    wanted = {"title": "Our dog", "author": "Ann", "date": "2020-05-01"}
    page = (
        "<title>Our\ndog</title><meta name=author content=Ann><meta name=date content=2020-05-01>x"
    )
    assert read("a.html", page)[0][0].metadata == wanted
    source = '---\ntitle: "Our dog"\nAuthor: Ann\ndate: 2020-05-01\n---\nx'
    assert read("a.md", source)[0][0].metadata == wanted


def test_a_workbook_gives_what_its_reader_sees():
    rows = [
        ["id", "text", "sum"],
        [1, "One_x000D_\ntwo", "=1+1"],
        [2, "#N/A"],
        [3, "=A1"],
        [4, "=B1"],
    ]
    book = save_sheet(rows)
    hidden = book.create_sheet("Old")
    hidden.append(["text"])
    hidden.append(["Secret"])
    hidden.sheet_state = "hidden"
    book.save("a.xlsx")
    formula, calculated = b'<c r="B5"><f>B1</f><v', b'<c r="B5" t="str"><f>B1</f><v>Saved</v><v'
    edit_zip("a.xlsx", "xl/worksheets/sheet1.xml", formula, calculated)
    documents, notes = read("a.xlsx")
    assert {d.name: d.text for d in documents} == {"1": "One\r\ntwo", "2": "", "4": "Saved"}
    assert documents[0].metadata == {"sum": None}
    assert [(p.name, p.reason) for p in notes.skipped] == [("a.xlsx:Old", "a hidden sheet")]
    assert notes.failed[0].name == "a.xlsx:3"
    assert "formula whose value was not saved" in notes.failed[0].reason


def test_parquet_has_binary_ids_and_times_that_python_lacks():
    key = uuid.UUID("f81d4fae-7dec-11d0-a765-00a0c91e6bf6")
    columns = {
        "id": [key.bytes, b"plain"],
        "text": ["A", "B"],
        "at": pa.array([1, 2], pa.timestamp("ns")),
        "until": pa.array([3_000_000, 0], pa.date32()),
    }
    pyarrow.parquet.write_table(pa.table(columns), "a.parquet")
    documents, notes = read("a.parquet")
    assert ([document.name for document in documents], notes.failed) == ([key.hex, "plain"], [])
    assert str(documents[0].metadata["at"]) == "1970-01-01 00:00:00.000000001"
    assert documents[0].metadata["until"].startswith("10183")


def conllu_line(number, form, lemma="_", tag="_", head="_", relation="_"):
    return f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"


def test_an_untagged_sentence_is_kept_and_noted():
    data = conllu_line(1, "Hm") + "\n" + conllu_line(1, "Dogs", "dog", "NOUN")
    (document,), notes = read("a.conllu", data)
    assert (document.text, document.given_words[1].lemma) == ("Hm Dogs", "dog")
    assert notes.skipped[0].reason == "1 of its 2 sentences have no UPOS tags"


def test_a_particle_goes_with_its_verb():
    data = conllu_line(1, "Gave", "give", "VERB", 0, "root") + conllu_line(2, "it", "it", "PRON", 1)
    data += conllu_line(3, "UP", "UP", "ADV", 1, "compound:prt")
    verb, _, particle = read("a.conllu", data)[0][0].given_words
    assert (verb.particle, particle.is_target) == ("up", False)


def test_an_offset_saved_as_a_decimal_is_whole():
    Path("a.csv").write_text("document,start_char,note\n1.0,4.0,2.0\n")
    ((_, cells),) = reading.read_table("a.csv", ["document", "start_char"])
    assert cells == {"document": "1.0", "start_char": "4", "note": "2.0"}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("out.csv", "document,start_char,word,sense_key\na,0,dog,dog%1\n"),
        ("sheet.csv", "document,start_char,text,sense_key\na,0,The dog.,dog%1\n"),
        ("out.jsonl", '{"document": "a", "start_char": 0, "sense_key": "dog%1"}\n'),
        ("senses.csv", "sense_key,occurrences\ndog%1,3\n"),
        ("out.html", '<meta name="generator" content="wsdengine"><p>The dog.'),
        ("out.conllu", "# generator = wsdengine\n" + conllu_line(1, "dog", "dog", "NOUN")),
        ("out.gold.key.txt", "a@0 dog%1:05:00::\n"),
    ],
)
def test_our_own_output_is_skipped_in_a_folder(name, data):
    Path(name).write_text(data)
    documents, notes = read(".")
    assert (documents, notes.failed) == ([], [])
    assert "own output" in notes.skipped[0].reason
    assert read(name)[1].skipped == []


def test_the_table_of_metadata_may_lie_among_the_documents(sqlite, docs):
    (docs / "about.csv").write_text("document,year\n0.txt,2020\n")
    summary = wsdengine.ingest(docs, metadata="docs/about.csv")
    assert summary.failed == []
    assert [(p.name, p.reason) for p in summary.skipped] == [("about.csv", "the table of metadata")]


def test_several_text_columns_make_one_document_with_parts():
    data = "id,Subject,Description,year\n1,Bank shut,The river rose.,2020\n2,,Dogs.,2021\n"
    first, second = read("a.csv", data, text_column=["subject", "Description"])[0]
    assert (first.text, first.metadata) == ("Bank shut\n\nThe river rose.", {"year": "2020"})
    assert [(part.text_column, first.text[part.start : part.end]) for part in first.parts] == [
        ("Subject", "Bank shut"),
        ("Description", "The river rose."),
    ]
    assert [(part.start, part.text_column) for part in second.parts] == [(0, "Description")]


def test_a_mistyped_second_column_is_refused_but_a_sparse_one_is_not():
    documents, notes = read("a.csv", "a,b\nx,y\n", text_column=["a", "c"])
    assert documents == []
    assert "no column 'c'" in notes.failed[0].reason
    lines = '{"a": "x"}\n{"a": "y", "b": "z"}\n'
    assert read_texts("a.jsonl", lines, text_column=["a", "b"]) == ["x", "y\n\nz"]
