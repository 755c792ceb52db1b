"""A wordnet is loaded and prepared once for each user, and every database stays whole."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import wsdengine
from tests.conftest import rows
from tests.support import wordnets
from wsdengine.api.opening import lexicon_only
from wsdengine.db import tables
from wsdengine.lexicon import cache, sources
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import no_progress


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "FEWEST_SENSES", 0)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_: tmp_path / "cache")
    return tmp_path / "cache"


def annotated(db, lexicon):
    wsdengine.load_lexicon(lexicon, db=db)
    text = " ".join(wordnets.SENTENCES) + " Confidential."
    wsdengine.annotate([("a", text)], db=db, method="gloss-dfr")
    return rows(db)


def forbid_building(monkeypatch):
    def fail(*_, **__):
        pytest.fail("something was built again")

    monkeypatch.setattr(sources, "_read_lmf", fail)
    monkeypatch.setattr(Lexicon, "_build_senses", fail)
    monkeypatch.setattr("wsdengine.lexicon.matrices.Matrices.glosses", fail)


def test_a_second_database_copies_and_then_needs_no_cache(tiny, folder, monkeypatch):
    first = annotated("first.db", tiny)
    forbid_building(monkeypatch)
    assert annotated("second.db", tiny) == first
    for table in tables.LEXICON_TABLES:
        sql = f"SELECT * FROM {table.name}"
        assert wsdengine.query(sql, db="second.db") == wsdengine.query(sql, db="first.db")
    assert not any(b"onfidential" in path.read_bytes() for path in folder.glob("*/*/*"))

    shutil.rmtree(folder)
    wsdengine.annotate([("b", "The dog ran.")], db="second.db", method="gloss-dfr")
    assert wsdengine.check_db(db="second.db") == []


def test_a_changed_file_replaces_what_was_cached(folder):
    for number, definition in enumerate(["a tame animal that barks", "a friend"]):
        Path("tiny.xml").write_text(
            wordnets.english().replace(wordnets.DEFINITION["dog"], definition)
        )
        wsdengine.load_lexicon("tiny.xml", db=f"{number}.db")
        assert wsdengine.senses("hound", db=f"{number}.db")[0].definition == definition
    assert len(list(folder.glob("*/*"))) == 1


def test_own_senses_stay_in_their_database(tiny):
    Path("own.csv").write_text("lemma,pos,definition\ncheese,n,a smile for a camera\n")
    wsdengine.load_lexicon(tiny, db="extended.db")
    wsdengine.load_lexicon("own.csv", db="extended.db")
    for db, expected in (("extended.db", 2), ("plain.db", 1)):
        annotated(db, tiny)
        with lexicon_only(db, None, no_progress) as lexicon:
            (entry,) = lexicon.index.all_entries("cheese")
            assert np.count_nonzero(lexicon.senses.entry == entry) == expected


def test_a_second_lexicon_is_loaded_with_ids_of_its_own(tiny):
    Path("other.xml").write_text(wordnets.english("other"))
    wsdengine.load_lexicon("other.xml", db="other.db")
    wsdengine.load_lexicon(tiny, db="both.db")
    wsdengine.load_lexicon("other.xml", db="both.db")
    wsdengine.annotate([("a", "The hound ran.")], db="both.db", lexicon="other", method="dfr")
    assert rows("both.db", "synset_id", "lemma = 'hound'") == [("other-dog",)]


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_cache_only_costs_time(tiny, folder, kept):
    first = annotated("first.db", tiny)
    for path in folder.glob("*/*/*"):
        data = path.read_bytes()
        path.write_bytes(data[: int(kept * len(data))])
    assert annotated("second.db", tiny) == first


def test_a_cache_that_cannot_be_written_is_done_without(tiny, folder):
    folder.write_text("a file is in the way")
    assert annotated("first.db", tiny)


def test_arrays_that_only_serve_to_build_others_are_not_stored(db):
    def stored():
        return {row["name"] for row in wsdengine.query("SELECT name FROM prepared", db=db)}

    with lexicon_only(db, None, no_progress) as lexicon:

        def ones():
            return lexicon.intermediate("ones 1", lambda: {"values": np.ones(3)})

        lexicon.prepared("twos 1", lambda: {"values": 2 * ones()["values"]})
        assert stored() == {"twos 1"}
        ones()
        assert stored() == {"ones 1", "twos 1"}


def test_arrays_of_several_chunks_come_back_whole(db):
    noise = np.random.default_rng(0).random((400, 1000))
    with lexicon_only(db, None, no_progress) as lexicon:
        lexicon.prepared("noise 1", lambda: {"noise": noise, "empty": np.zeros(0, int)})
    with lexicon_only(db, None, no_progress) as lexicon:
        stored = lexicon.prepared("noise 1", pytest.fail)
        assert lexicon.is_current()
    assert (stored["noise"] == noise).all() and stored["empty"].shape == (0,)


def test_a_new_version_of_prepared_arrays_drops_the_old(db):
    with lexicon_only(db, None, no_progress) as lexicon:
        for name in ("toy 1 a", "toy box 1", "toy 2 a", "toy 2 b"):
            lexicon.prepared(name, lambda: {"zeros": np.zeros(3)})
    stored = wsdengine.query("SELECT name FROM prepared ORDER BY name", db=db)
    assert [row["name"] for row in stored] == ["toy 2 a", "toy 2 b", "toy box 1"]


def test_a_changed_byte_is_not_copied_and_the_cache_is_mended(tiny, folder, monkeypatch):
    wsdengine.load_lexicon(tiny, db="first.db")
    (stored,) = folder.glob("*/*/lexicon.db")
    stored.write_bytes(stored.read_bytes().replace(b"that barks", b"that parks"))
    wsdengine.load_lexicon(tiny, db="second.db")
    forbid_building(monkeypatch)
    wsdengine.load_lexicon(tiny, db="third.db")
    for db in ("second.db", "third.db"):
        (row,) = wsdengine.query("SELECT * FROM synsets WHERE name = 'tiny-dog'", db=db)
        assert row["definition"] == wordnets.DEFINITION["dog"]


def test_the_next_load_clears_a_killed_loads_draft(tiny, folder):
    wsdengine.load_lexicon(tiny, db="first.db")
    (stored,) = folder.glob("*/*/lexicon.db")
    killed = f"""
import os, wsdengine.files
with wsdengine.files.atomic_output({str(stored)!r}, overwrite=True) as draft:
    draft.write_text("half a wordnet")
    os._exit(1)
"""
    subprocess.run([sys.executable, "-c", killed])
    assert len(list(folder.rglob("lexicon.db"))) == 2
    wsdengine.load_lexicon(tiny, db="second.db")
    assert list(folder.rglob("lexicon.db")) == [stored]
