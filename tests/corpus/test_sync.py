"""Which document is this? Moves, renames, edits, skips and prunes lose and double nothing."""

import shutil
import sqlite3
import zipfile
from pathlib import Path
from unittest.mock import Mock

import openpyxl
import pytest

import wsdengine
from tests.conftest import rows, texts
from wsdengine import Correction, Document
from wsdengine.corpus import intake, moves, sections
from wsdengine.corpus.places import key_in_source
from wsdengine.corpus.plan import Incoming, StoredVersion, Verdict, plan
from wsdengine.db.tables import TextState
from wsdengine.records import DocumentSource, GivenWord, Part, SourceKind

A, B, C = "The dog ran.", "The bank keeps money.", "The mouse ate the cheese."
EDITED = "The river is cold."


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, encoding="utf-8")


def table(cells, has_ids=True):
    if has_ids:
        return "id,text\n" + "".join(f"{key},{text}\n" for key, text in cells.items())
    return "text\n" + "".join(f"{text}\n" for text in cells.values())


def annotate(source, db=None, **options):
    return wsdengine.annotate(source, db=db, corpus="c", method="first-sense", **options)


def counts(summary):
    return {state: number for state, number in summary.documents.items() if number}


def correction_states(db=None):
    found = wsdengine.query("SELECT document, status FROM corrections", db=db)
    return {row["document"]: row["status"] for row in found}


def test_the_plan_goes_by_source_and_key():
    here, there = (
        DocumentSource(SourceKind.FILE, "/a.csv"),
        DocumentSource(SourceKind.FILE, "/b.csv"),
    )
    stored = [
        StoredVersion(1, TextState.LIVE, "1", here, "1", "same"),
        StoredVersion(2, TextState.LIVE, "2", here, "2", "now"),
        StoredVersion(3, TextState.RETIRED, "2", here, "2", "before"),
        StoredVersion(4, TextState.LIVE, "3", here, "3", "old"),
        StoredVersion(5, TextState.LIVE, "4", here, "4", "met"),
    ]
    incoming = [
        Incoming("1", here, "1", "same"),
        Incoming("2", here, "2", "before"),
        Incoming("3", here, "3", "edited"),
        Incoming("4", here, "4", "met"),
        Incoming("1", there, "1", "same"),
        Incoming("1", there, "1", "other"),
    ]
    changes = plan(stored, incoming, seen={5})
    assert [(change.verdict, change.same_text) for change in changes] == [
        (Verdict.UNCHANGED, stored[0]),
        (Verdict.CHANGED, stored[2]),
        (Verdict.CHANGED, None),
        (Verdict.REPEATED, None),
        (Verdict.NEW, None),
        (Verdict.REPEATED, None),
    ]


@pytest.mark.parametrize(
    ("name", "root", "member", "key"),
    [
        ("sub/a.txt", "/top/sub/a.txt", "", ""),
        ("a.txt", "/top/a.txt.gz", "", ""),
        ("in/a.csv:7", "/top/x.zip", "in/a.csv", ":7"),
        ("book.xlsx:Two:7", "/top/book.xlsx", "", ":Two:7"),
        ("2020/17", "/top/a.csv", "", "2020/17"),
    ],
)
def test_a_key_does_not_depend_on_what_its_file_is_called(name, root, member, key):
    assert key_in_source(name, DocumentSource(SourceKind.FILE, root, member)) == key


@pytest.mark.parametrize("later_fields", [{}, {"particle": "up", "is_target": False}])
def test_the_digest_of_tagged_text_is_that_of_the_first_format(later_fields):
    word = GivenWord(0, 4, "dog", "n", **later_fields)
    document = Document("a", "dogs", sentence_starts=[0], given_words=[word])
    ((entry,),) = intake.groups([document])
    assert entry.incoming.digest == "fd97a4b01cc1da50c3670a59"


def test_moving_one_file_out_prunes_none_of_the_rest(db):
    write({"inbox/a.txt": A, "inbox/b.txt": B, "inbox/c.txt": C})
    annotate("inbox", db)
    Path("done").mkdir()
    shutil.move("inbox/a.txt", "done")
    summary = annotate("done", db, prune=True)
    assert (counts(summary), summary.moved, summary.words_scored) == ({"unchanged": 1}, 1, 0)
    assert counts(annotate("inbox", db, prune=True)) == {"unchanged": 2}
    assert texts(db) == {"a.txt": A, "b.txt": B, "c.txt": C}


def test_a_folder_that_was_shared_out_is_not_taken_to_have_moved(sqlite):
    write({"inbox/a.txt": A, "inbox/b.txt": B, "inbox/c.txt": C})
    annotate("inbox")
    shutil.rmtree("inbox")
    write({"done/a.txt": A, "done/b.txt": B, "later/c.txt": C})
    annotate("done", prune=True)
    assert texts() == {"a.txt": A, "b.txt": B, "c.txt": C}


@pytest.mark.parametrize("prune", [False, True])
def test_a_folder_moved_with_one_edit(db, prune):
    write({"old/a.txt": A, "old/b.txt": B, "old/sub/c.txt": C})
    annotate("old", db)
    shutil.move("old", "new")
    write({"new/a.txt": EDITED})
    assert counts(annotate("new", db, prune=prune)) == {"changed": 1, "unchanged": 2}
    assert texts(db) == {"a.txt": EDITED, "b.txt": B, "sub/c.txt": C}


def test_a_file_that_did_not_move_with_its_folder_is_pruned_only_from_its_old_place(sqlite):
    write({f"disk/old/{number}.txt": f"{A} {number}" for number in range(20)})
    annotate("disk/old")
    shutil.move("disk/old", "new")
    shutil.move("new/0.txt", "elsewhere.txt")
    write({"new/1.txt": EDITED})
    assert counts(annotate("new", prune=True)) == {"changed": 1, "unchanged": 18}
    assert counts(annotate("new", prune=True)) == {"unchanged": 19}
    assert (len(texts()), texts()["0.txt"], texts()["1.txt"]) == (20, f"{A} 0", EDITED)
    assert counts(annotate("disk", prune=True)) == {"pruned": 1}
    assert set(texts()) == {f"{number}.txt" for number in range(1, 20)}


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_table_renamed_with_one_edit(db, has_ids, monkeypatch):
    monkeypatch.setattr(intake, "GROUP_DOCUMENTS", 1)
    write({"a.csv": table({1: A, 2: B, 3: C}, has_ids)})
    annotate("a.csv", db)
    Path("a.csv").unlink()
    write({"b.csv": table({1: EDITED, 2: B, 3: C}, has_ids)})
    assert counts(annotate("b.csv", db)) == {"changed": 1, "unchanged": 2}
    prefix = "" if has_ids else "b.csv:"
    assert texts(db) == {f"{prefix}1": EDITED, f"{prefix}2": B, f"{prefix}3": C}


@pytest.mark.parametrize("has_ids", [True, False])
def test_next_months_file_replaces_nothing(sqlite, has_ids):
    write({"january/survey.csv": table({1: A, 2: "Thanks", 3: B}, has_ids)})
    annotate("january")
    shutil.rmtree("january")
    write({"february/survey.csv": table({1: C, 2: "Thanks", 3: EDITED}, has_ids)})
    assert counts(annotate("february", prune=True)) == {"new": 3}
    assert len(texts()) == 6


def test_two_tables_that_share_a_row_stay_apart(sqlite):
    with sqlite3.connect("shop.db") as shop:
        for name, (first, last) in {"reviews": (A, B), "letters": (C, EDITED)}.items():
            shop.execute(f"CREATE TABLE {name} (id, text)")
            shop.executemany(
                f"INSERT INTO {name} VALUES (?, ?)", enumerate([first, "Thanks", last])
            )
    for name in ("reviews", "letters"):
        assert counts(annotate(wsdengine.SqlSource("shop.db", table=name))) == {"new": 3}


def test_a_copy_is_another_document(sqlite):
    write({"docs/a.txt": A})
    annotate("docs")
    write({"docs/0.txt": A, "other/a.txt": A})
    assert counts(annotate("docs")) == {"new": 1, "unchanged": 1}
    assert annotate("other").renamed == ["other/a.txt"]


def test_a_renamed_file_keeps_its_corrections(db):
    write({"docs/a.txt": B, "docs/b.txt": A})
    annotate("docs", db)
    wsdengine.correct(Correction("a.txt", 4, "bank.n.02"), db=db)
    Path("docs/a.txt").rename("docs/z.txt")
    summary = annotate("docs", db, prune=True)
    assert (counts(summary), summary.stale_corrections) == ({"unchanged": 2}, 0)
    assert correction_states(db) == {"z.txt": "applied"}
    assert rows(db, "document", "decided_by = 'correction'") == [("z.txt",)]


def test_copies_of_one_text_each_follow_their_own_file(sqlite):
    write({f"old/{name}.txt": B for name in "abc"})
    annotate("old")
    wsdengine.correct(Correction("b.txt", 4, "bank.n.02"))
    shutil.move("old", "new")
    Path("new/c.txt").rename("new/0.txt")
    assert counts(annotate("new")) == {"unchanged": 3}
    assert (sorted(texts()), correction_states()) == (
        ["0.txt", "a.txt", "b.txt"],
        {"b.txt": "applied"},
    )


def test_a_member_renamed_inside_an_archive_is_recognised(sqlite):
    for name in ("a.txt", "z.txt"):
        with zipfile.ZipFile("docs.zip", "w") as archive:
            archive.writestr(name, A)
        annotate("docs.zip")
    assert texts() == {"z.txt": A}


@pytest.mark.parametrize("inner", ["docs", "."])
def test_a_folder_packed_and_unpacked_with_one_edit_each_time(sqlite, inner):
    write({"docs/a.txt": A, "docs/b.txt": B, "docs/sub/c.txt": C})
    annotate("docs")
    write({"docs/sub/c.txt": EDITED})
    shutil.make_archive("packed", "zip", "docs" if inner == "." else ".", inner)
    shutil.rmtree("docs")
    assert counts(annotate("packed.zip")) == {"changed": 1, "unchanged": 2}
    assert sorted(texts().values()) == sorted([A, B, EDITED])

    Path("packed.zip").unlink()
    write({"out/a.txt": C, "out/b.txt": B, "out/sub/c.txt": EDITED})
    assert counts(annotate("out")) == {"changed": 1, "unchanged": 2}
    assert texts() == {"a.txt": C, "b.txt": B, "sub/c.txt": EDITED}


@pytest.mark.parametrize(
    ("archive_name", "folder"), [("old/b.zip", "in"), ("new/a.zip", "in"), ("old/a.zip", "other")]
)
def test_an_archive_or_its_folder_moved_with_one_edit(sqlite, archive_name, folder):
    def pack(name, folder, last_text):
        Path(name).parent.mkdir()
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr(f"{folder}/a.txt", A)
            archive.writestr(f"{folder}/b.txt", last_text)

    pack("old/a.zip", "in", B)
    annotate("old")
    shutil.rmtree("old")
    pack(archive_name, folder, EDITED)
    assert counts(annotate(archive_name)) == {"changed": 1, "unchanged": 1}
    assert sorted(texts().values()) == sorted([A, EDITED])


def test_a_pruned_document_comes_back_with_its_corrections(sqlite):
    write({"docs/a.txt": B, "docs/b.txt": A})
    annotate("docs")
    wsdengine.correct(Correction("a.txt", 4, "bank.n.02"))
    Path("docs/a.txt").unlink()
    assert annotate("docs", prune=True).stale_corrections == 1
    write({"docs/a.txt": B})
    annotate("docs")
    assert rows(sqlite, "document", "decided_by = 'correction'") == [("a.txt",)]


def test_a_file_pruned_before_its_move_was_seen_keeps_its_name_and_corrections(sqlite):
    write({"inbox/a.txt": B, "inbox/b.txt": A})
    annotate("inbox")
    wsdengine.correct(Correction("a.txt", 4, "bank.n.02"))
    Path("done").mkdir()
    shutil.move("inbox/a.txt", "done")
    annotate("inbox", prune=True)
    annotate("done")
    assert correction_states() == {"a.txt": "applied"}


@pytest.mark.parametrize(
    ("before", "corrected", "after", "heir"),
    [
        ({"a.txt": B}, "a.txt", {"a.txt": A, "old.txt": B}, "old.txt"),
        ({"a.txt": B, "b.txt": A}, "a.txt", {"a.txt": A, "b.txt": B}, "b.txt"),
        ({"a.csv": f"text\n{B}\n{C}"}, "a.csv:1", {"a.csv": f"text\n{A}\n{B}\n{C}"}, "a.csv:2"),
    ],
)
@pytest.mark.parametrize("is_interrupted", [False, True])
def test_corrections_follow_a_text_whose_place_was_taken(
    db, before, corrected, after, heir, is_interrupted, monkeypatch
):
    write({f"docs/{name}": content for name, content in before.items()})
    annotate("docs", db)
    wsdengine.correct(Correction(corrected, 4, "bank.n.02"), db=db)
    write({f"docs/{name}": content for name, content in after.items()})
    if is_interrupted:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(
                "wsdengine.corpus.texts.hand_on_corrections", Mock(side_effect=KeyboardInterrupt)
            )
            annotate("docs", db)
    annotate("docs", db)
    assert correction_states(db) == {heir: "applied"}
    assert rows(db, "document, word", "decided_by = 'correction'") == [(heir, "bank")]
    assert wsdengine.check_db(db=db) == []


@pytest.mark.parametrize("spoiled", [b"", b" \n", b"\x89PNG\0\0\0\0"])
def test_a_skipped_file_is_not_pruned(sqlite, spoiled):
    write({"docs/a.txt": A, "docs/b.txt": B, "docs/c.txt": C})
    annotate("docs")
    Path("docs/a.txt").write_bytes(spoiled)
    Path("docs/c.txt").unlink()
    annotate("docs", prune=True)
    assert texts() == {"a.txt": A, "b.txt": B}


def test_a_skipped_sheet_is_not_pruned_but_a_deleted_row_is(sqlite):
    book = openpyxl.Workbook()
    first, second = book.active, book.create_sheet("Two")
    for sheet, cells in ((first, [(1, A), (2, B)]), (second, [(3, C)])):
        for row in [("id", "text"), *cells]:
            sheet.append(row)
    book.save("book.xlsx")
    annotate("book.xlsx")
    second["B1"] = "body"
    first.delete_rows(3)
    book.save("book.xlsx")
    annotate("book.xlsx", prune=True)
    assert texts() == {"1": A, "3": C}


def test_an_interrupted_move_is_followed_afresh(sqlite, monkeypatch):
    write({"old/a.txt": A, "old/b.txt": B})
    annotate("old")
    shutil.move("old", "new")
    write({"new/b.txt": EDITED})

    follow = moves.MoveFinder.follow

    def follow_and_interrupt(finder):
        follow(finder)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(moves.MoveFinder, "follow", follow_and_interrupt)
        with pytest.raises(KeyboardInterrupt):
            annotate("new")
    annotate("new")
    assert texts() == {"a.txt": A, "b.txt": EDITED}


def test_parts_and_metadata_follow_an_unchanged_text(db):
    for page in (1, 2):
        annotate([Document("a", A, {"page": page}, parts=[Part(0, len(A), page=page)])], db)
        (row,) = wsdengine.query(
            "SELECT p.page, d.metadata ->> 'page' AS noted "
            "FROM document_parts p JOIN documents d ON d.document = p.document",
            db=db,
        )
        assert (row["page"], int(row["noted"])) == (page, page)


@pytest.mark.parametrize("separator", [" ", "\n\n", "\r\n\r\n"])
def test_a_long_document_is_cut_the_same_in_sections(sqlite, monkeypatch, separator):
    text = separator.join([f"{A} {B} {C}"] * 40)
    annotate([("whole", text)])
    monkeypatch.setattr(sections, "SECTION_CHARACTERS", 200)
    annotate([("cut", text)])
    sql = "SELECT sentence, paragraph, start_char, end_char, text FROM sentences WHERE document = "
    assert wsdengine.query(sql + "'cut'") == wsdengine.query(sql + "'whole'")
    assert texts()["cut"] == text


def test_a_list_of_files_keeps_its_corpus_when_its_first_file_changes(sqlite):
    def corpus_of(*paths):
        return wsdengine.ingest(list(paths)).corpus

    write({"a.txt": A, "b.txt": B, "c.txt": EDITED, "more/d.txt": A, "more/e.txt": B})
    assert corpus_of("b.txt", "c.txt") == "b"
    assert corpus_of("a.txt", "b.txt", "c.txt") == "b"
    assert corpus_of("c.txt", "a.txt") == "b"
    # A corpus that is named after a folder is left alone.
    assert corpus_of("more") == "more"
    assert corpus_of("more/d.txt", "more/e.txt") == "d"
