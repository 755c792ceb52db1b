"""Repeating, changing and managing work."""

import os
import shutil

import pytest

import wsdengine
from tests.conftest import execute, rows, texts
from wsdengine.methods.papers.dfr import Dfr
from wsdengine.runs import pipeline
from wsdengine.runs.stages import Pending
from wsdengine.text.language import English


class Fussy(wsdengine.Method):
    name = "fussy"

    def score(self, batch):
        if os.environ.get("FUSSY") in [passage.document for passage in batch.passages]:
            raise ValueError("not this one")
        return wsdengine.Scores(-batch.rank)


def test_the_views_show_each_target_once(db, docs):
    summary = wsdengine.annotate(docs, db=db, method="dfr")
    wsdengine.run(db=db, method="lesk")
    found, stored = wsdengine.query("SELECT * FROM sense_assignments", db=db), texts(db)
    assert found.columns == [
        "corpus", "document", "sentence", "start_char", "end_char", "word", "lemma", "pos",
        "sense_key", "synset_id", "ili", "supersense", "definition", "confidence", "decided_by",
        "method", "lexicon", "source_id", "synset", "supersense_confidence", "second_sense_key",
        "second_confidence", "meaning", "meaning_confidence", "origin",
    ]  # fmt: skip
    assert len(found) == summary.assignments > 100
    assert {(row["corpus"], row["method"], row["confidence"]) for row in found} == {
        ("docs", "lesk", None)
    }
    assert all(stored[r["document"]][r["start_char"] : r["end_char"]] == r["word"] for r in found)
    assert len(wsdengine.query("SELECT run FROM run_assignments", db=db)) == 2 * len(found)
    assert wsdengine.check_db(db=db) == []


def test_repeating_scores_only_what_is_new_or_changed(db, docs):
    first = wsdengine.annotate(docs, db=db, method="dfr")
    again = wsdengine.annotate(docs, db=db, method="dfr")
    assert (again.run, again.words_scored, again.documents["unchanged"]) == (first.run, 0, 6)
    (docs / "0.txt").write_text("The dog ran.")
    (docs / "new.txt").write_text("The bank.")
    third = wsdengine.annotate(docs, db=db, method="dfr")
    assert (third.words_scored, third.documents["new"], third.documents["changed"]) == (5, 1, 1)
    assert rows(db, "word", "document = '0.txt'") == [("dog",), ("ran",)]


def test_old_rows_go_only_when_their_replacements_commit(db, docs):
    other = wsdengine.annotate(docs, db=db, method="lesk")
    wsdengine.run(db=db, method="dfr")
    before = rows(db), texts(db)
    (docs / "0.txt").write_text("The dog ran.")
    wsdengine.ingest(docs, db=db)
    assert (rows(db), texts(db)) == before
    wsdengine.run(db=db, method="dfr")
    assert texts(db)["0.txt"] == "The dog ran."
    assert {run.run: run.status for run in wsdengine.list_runs(db=db)}[other.run] == "incomplete"


def test_readers_see_the_last_finished_run_meanwhile(db, docs, small_batches):
    wsdengine.annotate(docs, db=db, method="lesk")
    before, seen = rows(db), []
    wsdengine.run(db=db, method="dfr", progress=lambda *_: seen.append(rows(db) == before))
    assert len(seen) > 5
    assert all(seen)
    assert rows(db) != before


def test_the_current_run_is_the_last_asked_for(db, docs):
    first = wsdengine.annotate(docs, db=db, method="dfr")
    second = wsdengine.run(db=db, method="dfr", options={"window": 2})
    assert second.previous_run == first.run != second.run
    assert wsdengine.run(db=db, method="dfr", options={"window": "1"}).run == first.run
    assert wsdengine.use_run(second.run, db=db) == first.run
    wsdengine.drop_run(first.run, db=db)
    assert [(run.is_current, run.options["window"]) for run in wsdengine.list_runs(db=db)] == [
        (True, 2)
    ]
    wsdengine.drop_corpus("docs", db=db)
    stats = wsdengine.db_stats(db=db)
    assert (stats["corpora"], stats["assignments"], stats["lexicons"]) == (0, 0, 1)


def test_a_corpus_goes_on_with_its_method_and_options(db, docs):
    first = wsdengine.annotate(docs, db=db, method="dfr", options={"window": 2})
    (docs / "new.txt").write_text("The bank has money.")
    again = wsdengine.annotate(docs, db=db)
    assert (again.run, again.method) == (first.run, "dfr")
    assert 0 < again.words_scored < first.words_scored
    assert wsdengine.run(db=db).run == first.run


def test_an_option_changes_the_current_method_and_a_named_method_starts_afresh(sqlite, docs):
    def chosen():
        (run,) = [run for run in wsdengine.list_runs() if run.is_current]
        return run.method, run.options["window"], run.options["bag"]

    wsdengine.annotate(docs, method="dfr", options={"window": 2})
    wsdengine.annotate(docs, options={"bag": "glosses"})
    assert chosen() == ("dfr", 2, "glosses")
    with wsdengine.Disambiguator(corpus="docs", options={"window": 3}) as disambiguator:
        assert disambiguator("The bank has money.")[0].confidence is None
    wsdengine.run(method="dfr")
    assert chosen() == ("dfr", 1, "synsets")


def test_a_method_of_your_own_is_not_replaced_unasked(sqlite, docs):
    wsdengine.annotate(docs, method=Fussy)
    (docs / "new.txt").write_text("The bank has money.")
    with pytest.raises(wsdengine.InputError, match="Name the same method"):
        wsdengine.annotate(docs)
    assert "new.txt" not in texts()


def test_one_name_from_two_folders_is_kept_apart(db, tmp_path):
    for year in ("2023", "2024"):
        (tmp_path / year / "docs").mkdir(parents=True)
        (tmp_path / year / "docs/a.txt").write_text(f"The dog of {year}.")
    for year in ("2023", "2024", "2023", "2024"):
        wsdengine.annotate(f"{year}/docs", db=db, method="dfr")
    assert texts(db) == {"a.txt": "The dog of 2023.", "docs/a.txt": "The dog of 2024."}


def test_a_moved_folder_is_recognised_and_a_lost_file_stays_until_pruned(db, docs, tmp_path):
    wsdengine.annotate(docs, db=db, method="dfr")
    moved = shutil.move(docs, tmp_path / "moved")
    assert wsdengine.annotate(moved, db=db, corpus="docs", method="dfr").words_scored == 0
    (moved / "0.txt").unlink()
    assert wsdengine.ingest(moved, db=db, corpus="docs").documents["gone"] == 1
    (moved / "broken.csv").write_text("no,such,column")
    assert "0.txt" in texts(db)
    assert wsdengine.ingest(moved, db=db, corpus="docs", prune=True).documents["pruned"] == 1
    assert "0.txt" not in texts(db)


def test_a_file_reached_by_two_paths_is_one_document(db, docs, tmp_path):
    (tmp_path / "top").mkdir()
    shutil.move(docs, tmp_path / "top")
    wsdengine.ingest("top", db=db)
    assert wsdengine.ingest("top/docs", db=db, corpus="top").documents["unchanged"] == 6


def test_a_file_that_cannot_be_read_is_not_pruned(sqlite, tmp_path):
    for content in ("id,text\n1,The dog.", "id,body\n1,The dog."):
        (tmp_path / "a.csv").write_text(content)
        wsdengine.ingest("a.csv", prune=True)
    assert texts() == {"1": "The dog."}


def test_a_new_run_says_what_changed(sqlite, docs, tmp_path, cli, monkeypatch):
    def reasons(method="dfr", **options):
        return wsdengine.run(method=method, options=options).why_new_run

    assert wsdengine.annotate(docs, method="dfr").why_new_run == []
    assert reasons() == []
    assert reasons(window=2) == ["the options (window)"]
    assert reasons() == []  # The first run is resumed.
    monkeypatch.setattr(Dfr, "model_fingerprint", lambda options: "other weights")
    assert reasons() == ["the model"]
    monkeypatch.setattr(Dfr, "version", Dfr.version + 1)
    assert reasons() == ["the method's code"]
    monkeypatch.setattr(English, "fingerprint", lambda self: "another tagger")
    assert reasons() == ["the tagger"]
    (tmp_path / "own.csv").write_text("lemma,pos,definition\ngizmo,n,a small device\n")
    wsdengine.load_lexicon("own.csv")
    assert (
        "Started a new run, because the method (was dfr) and the lexicon changed since run 5."
        in cli("run", "--method", "lesk").out
    )


def test_run_takes_its_corpus_either_way(sqlite, docs, cli):
    for name in ("one", "two"):
        wsdengine.ingest(docs, corpus=name)
    assert "--corpus" in cli("run", "--method", "dfr").err
    assert cli("run", "--corpus", "one", "--method", "dfr").status == 0
    assert cli("run", "two", "--method", "dfr").status == 0
    assert [run.corpus for run in wsdengine.list_runs()] == ["one", "two"]


def test_text_without_spaces_is_batched_by_its_length():
    passages = [Pending(id=number, words=1, characters=30_000) for number in range(6)]
    assert pipeline.batches(passages) == [[0, 1, 2], [3, 4, 5]]


def test_a_failing_document_is_recorded_and_retried(db, docs, cli, monkeypatch):
    command = "annotate", docs, "--db", db, "--method", "tests.runs.test_runs:Fussy"
    monkeypatch.setenv("FUSSY", "3.txt")
    result = cli(*command)
    assert result.status == 3
    assert "3.txt: ValueError: not this one" in result.out
    assert len(set(rows(db, "document"))) == 5
    assert [row["name"] for row in wsdengine.query("SELECT name FROM problems", db=db)] == ["3.txt"]
    assert "incomplete" in wsdengine.check_db(db=db)[0]
    monkeypatch.delenv("FUSSY")
    assert cli(*command).status == 0
    assert len(set(rows(db, "document"))) == 6
    assert wsdengine.query("SELECT name FROM problems", db=db) == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("UPDATE assignments SET word = 'cat' WHERE word = 'dog'", "not at their offsets"),
        ("DELETE FROM assignments WHERE word = 'dog'", "lacks"),
        ("DELETE FROM senses WHERE written = 'dog'", "have no sense"),
    ],
)
def test_check_finds_damage(db, docs, cli, damage, message):
    wsdengine.annotate(docs, db=db, method="dfr")
    execute(db, damage)
    result = cli("db", "check", "--db", db)
    assert result.status == 1
    assert message in result.out


@pytest.mark.parametrize(
    "text",
    ["the dog ran " * 20_000, "The dog " + "x" * 1_000_000, "The dog " + "." * 100_000],
    ids=range(3),
)
def test_odd_documents_are_stored_whole(sqlite, text):
    summary = wsdengine.annotate([("odd", text)], method="gloss-dfr")
    assert summary.assignments >= text.count("dog")
    assert texts() == {"odd": text}


def test_a_document_over_the_limit_is_refused(sqlite, docs):
    with (docs / "huge.txt").open("w") as file:
        file.write("dog " * 4000)
        file.truncate((64 << 20) + 1)
    (problem,) = wsdengine.ingest(docs).failed
    assert problem.name == "huge.txt"
    assert "64 MiB" in problem.reason
