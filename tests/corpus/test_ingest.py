"""What ingest decides about a document besides which one it is: its language and metadata."""

import json
from pathlib import Path

import pytest

import wsdengine
from tests.conftest import rows, texts
from tests.corpus.test_sync import A, B, annotate, counts, write
from wsdengine import InputError

ITALIAN = "La pioggia della scorsa settimana ha coperto di fango le strade del paese (a bank)."


def problems(db=None):
    return [(row["stage"], row["name"]) for row in wsdengine.query("SELECT * FROM problems", db=db)]


def metadata(db=None):
    found = wsdengine.query("SELECT document, metadata FROM documents", db=db)
    return {row["document"]: _parsed(row["metadata"]) for row in found}


def _parsed(value):
    return json.loads(value) if isinstance(value, str) else value


def test_a_foreign_document_fails_and_is_not_counted_as_new(db):
    write({"docs/a.txt": A, "docs/it.txt": ITALIAN})
    summary = annotate("docs", db)
    assert (counts(summary), [problem.name for problem in summary.failed]) == (
        {"new": 1},
        ["it.txt"],
    )
    assert (list(texts(db)), problems(db)) == (["a.txt"], [("reading", "it.txt")])
    assert wsdengine.check_db(db=db) == []


def test_an_edit_into_another_language_keeps_the_stored_version(sqlite):
    write({"docs/a.txt": A})
    annotate("docs")
    write({"docs/a.txt": ITALIAN})
    assert counts(annotate("docs", prune=True)) == {}
    assert texts() == {"a.txt": A}


def test_a_foreign_passage_is_listed_until_the_language_is_stated(db):
    write({"a.txt": f"{A}\n\n{ITALIAN}\n\n{B}"})
    assert annotate("a.txt", db).partly_foreign == ["a.txt"]
    annotate("a.txt", db)
    assert problems(db) == [("language", "a.txt")]
    assert [word for (word,) in rows(db, "word")] == ["dog", "ran", "bank", "keeps", "money"]
    assert wsdengine.check_db(db=db) == []

    assert counts(annotate("a.txt", db, language="en")) == {"unchanged": 1}
    annotate("a.txt", db)
    assert problems(db) == []
    assert rows(db, "word").count(("bank",)) == 2
    assert wsdengine.check_db(db=db) == []


def test_tagged_italian_is_refused_by_an_english_lexicon(sqlite):
    tokens = enumerate(ITALIAN.split(), 1)
    write(
        {"a.conllu": "".join(f"{n}\t{word}\t{word}\tNOUN" + "\t_" * 6 + "\n" for n, word in tokens)}
    )
    with pytest.raises(InputError, match="--lexicon omw-it"):
        annotate("a.conllu")


@pytest.mark.parametrize(
    ("text", "options"), [(ITALIAN, {}), (" ", {}), ("", {"prune": True}), (A, {"language": "it"})]
)
def test_a_command_that_stores_nothing_leaves_no_corpus(sqlite, text, options):
    write({"docs/a.txt": text})
    with pytest.raises(InputError):
        annotate("docs", **options)
    assert wsdengine.list_corpora() == []


@pytest.mark.parametrize(
    "pattern",
    ["{genre}/{year}-{author}.txt", "{genre}/{year}-{author}", "docs/{genre}/{year}-{author}.*"],
)
def test_metadata_from_paths(sqlite, pattern):
    write({"docs/news/1999-J.Smith.txt": A, "docs/odd.txt": B})
    summary = annotate("docs", name_pattern=pattern)
    assert metadata() == {
        "news/1999-J.Smith.txt": {"genre": "news", "year": "1999", "author": "J.Smith"},
        "odd.txt": {},
    }
    assert (summary.without_metadata, summary.without_metadata_examples) == (1, ["odd.txt"])


def test_the_first_pattern_that_matches_is_used(sqlite, cli):
    write({"docs/1991-Bush-2.txt": A, "docs/1992-Bush.txt": B})
    patterns = ["--name-pattern", "{year}-{author}-*", "--name-pattern", "{year}-{author}"]
    assert "Not matched" not in cli("ingest", "docs", *patterns).out
    assert [fields["author"] for fields in metadata().values()] == ["Bush", "Bush"]


def test_added_metadata_outlasts_repeats_and_edits(db):
    write({"2020/a.csv": f"id,text,stars\n1,{A},5\n"})
    annotate("2020", db)
    assert annotate("2020", db, name_pattern="{year}/*").words_scored == 0
    annotate("2020", db)
    assert metadata(db) == {"1": {"stars": "5", "year": "2020"}}
    write({"2020/a.csv": f"id,text\n1,{B}\n"})
    annotate("2020", db)
    assert metadata(db) == {"1": {"year": "2020"}}


def test_metadata_from_a_table(sqlite, cli):
    write({f"docs/{name}.txt": A for name in ("a", "x/a", "x/b", "c", "d")})
    write({"about.csv": "File,Party\na.txt,left\nx/a.txt,right\nb.txt,green\nc,blue\n"})
    assert "--metadata-key" in cli("ingest", "docs", "--metadata", "about.csv").err
    result = cli("ingest", "docs", "--metadata", "about.csv", "--metadata-key", "File")
    assert "Not matched by --name-pattern or --metadata: 1\n  d.txt" in result.out
    parties = {name: fields.get("party") for name, fields in metadata().items()}
    assert parties == {
        "a.txt": "left", "x/a.txt": "right", "x/b.txt": "green", "c.txt": "blue", "d.txt": None
    }  # fmt: skip


def test_a_corpus_remembers_its_pattern_and_its_table(db, monkeypatch):
    write({"docs/1990-a.txt": A, "docs/about.csv": "file,party\n1990-a,left\n"})
    annotate("docs", db, metadata="docs/about.csv", metadata_key="file")
    annotate("docs", db, name_pattern="{year}-*")
    write({"docs/2000-b.txt": B, "docs/about.csv": "file,party\n1990-a,left\n2000-b,right\n"})
    monkeypatch.chdir("docs")
    assert annotate(".", db).failed == []
    assert metadata(db) == {
        "1990-a.txt": {"year": "1990", "party": "left"},
        "2000-b.txt": {"year": "2000", "party": "right"},
    }


def test_a_remembered_pattern_replaces_no_stored_value(sqlite, cli):
    write({"old/1990-ann.txt": A, "new/bob-2000.txt": B})
    cli("ingest", "old", "--corpus", "docs", "--name-pattern", "{year}-{author}")
    cli("ingest", "new", "--corpus", "docs", "--name-pattern", "{author}-{year}")
    cli("ingest", "old", "--corpus", "docs")
    assert metadata()["1990-ann.txt"] == {"year": "1990", "author": "ann"}
    cli("ingest", "old", "--corpus", "docs", "--name-pattern", "{year}-*n{author}")
    assert metadata()["1990-ann.txt"] == {"year": "1990", "author": "n"}


def test_a_lost_table_is_named_and_none_ends_a_choice(sqlite, cli):
    write({"docs/1990-a.txt": A, "about.csv": "file,party\n1990-a,left\n"})
    options = "--name-pattern", "{year}-*", "--metadata", "about.csv", "--metadata-key", "file"
    cli("ingest", "docs", *options)
    write({"docs/2000-b.txt": B})
    assert "--metadata: 1\n  2000-b.txt" in cli("ingest", "docs").out
    Path("about.csv").unlink()
    refused = cli("ingest", "docs")
    assert refused.status == 1 and "about.csv" in refused.err and "--metadata none" in refused.err
    assert cli("ingest", "docs", "--metadata", "none", "--name-pattern", "none").status == 0
    write({"docs/2010-c.txt": A + B})
    assert "Not matched" not in cli("ingest", "docs").out
    assert metadata() == {
        "1990-a.txt": {"year": "1990", "party": "left"},
        "2000-b.txt": {"year": "2000"},
        "2010-c.txt": {},
    }


def test_a_table_of_metadata_among_the_documents_is_not_one_of_them(sqlite):
    write({"docs/a.txt": A, "docs/about.csv": "document,party\na.txt,left\n"})
    summary = annotate("docs", metadata="docs/about.csv")
    assert (summary.failed, metadata()) == ([], {"a.txt": {"party": "left"}})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name_pattern": "*.txt"}, "in braces"),
        ({"name_pattern": "{a}-{a}"}, "once"),
        ({"metadata": "twice.csv"}, "second row for 'a.txt'"),
    ],
)
def test_faulty_metadata_is_refused_before_anything_is_stored(sqlite, options, message):
    write({"a.txt": A, "twice.csv": "document,party\na.txt,left\na.txt,right\n"})
    with pytest.raises(InputError, match=message):
        annotate("a.txt", **options)
    assert wsdengine.list_corpora() == []


def test_several_text_columns_from_the_command_line(sqlite, cli):
    Path("a.csv").write_text(f"id,Subject,Body\n1,{A},{B}\n")
    cli("ingest", "a.csv", "--text-column", "Subject", "--text-column", "Body")
    parts = wsdengine.query("SELECT text_column FROM document_parts ORDER BY start_char")
    assert texts() == {"1": f"{A}\n\n{B}"}
    assert [part["text_column"] for part in parts] == ["Subject", "Body"]
