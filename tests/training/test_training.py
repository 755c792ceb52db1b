"""Train the sense models on a sliver of data, then use them as users do."""

import importlib.util
import random
import re
import shutil
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import wsdengine
from tests.conftest import need, rows
from tests.support import wordnets
from tests.support.wordnets import key
from wsdengine.runs import pipeline

LOAN = "The bank gave the company a loan."
RIVER = "We sat on the bank beside the cold water."


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    need(importlib.util.find_spec("onnx"), "the extra 'training' is not installed")
    from tests.support import training_data
    from training.__main__ import Part, build
    from training.senses.pipeline import Recipe

    folder = tmp_path_factory.mktemp("training")
    training_data.write_data(folder / "data")
    recipe = Recipe(
        frozen=training_data.write_encoder(folder / "frozen", "roberta"),
        frozen_layers=8,
        is_quickened=False,
        embedder=training_data.write_encoder(folder / "embedder", "bert"),
        teacher_passes=60,
        teacher_words=100,
        first_passes=4,
        final_passes=16,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder / "home"))
        patch.setenv("WN_DATA_DIR", str(folder / "wn"))
        patch.setattr("training.senses.student.ROWS_A_STEP", 8)
        build(folder / "data", folder / "models", Part.SENSES, folder / "work", recipe)
    return SimpleNamespace(
        folder=folder,
        recipe=recipe,
        small={"model": folder / "models/hybrid"},
        large={"model": folder / "models/large", "encoder": recipe.frozen},
    )


@pytest.mark.parametrize("size", ["small", "large"])
def test_each_model_has_learned_its_labels(trained, sqlite, size):
    from tests.support.training_data import LABELLED

    text = re.sub(r"/\w+", "", " ".join(LABELLED)).replace(" .", ".")
    uses = wsdengine.explain(text, "bank", options=getattr(trained, size))
    for explained, sense in zip(uses, ("shore", "shore", "lender", "lender"), strict=True):
        by_encoder = {
            candidate.sense_key: row["weight"]
            for candidate in explained.candidates
            for row in candidate.evidence
            if row["evidence"] == "encoder"
        }
        assert max(by_encoder, key=by_encoder.get) == key("bank", sense)


def test_a_repeat_resumes_from_the_checkpoints(trained, monkeypatch):
    from training.__main__ import Part, build

    monkeypatch.setattr("training.senses.student.ROWS_A_STEP", 8)
    # Were anything made again, this recipe would give another student.
    recipe, folder = replace(trained.recipe, teacher_words=1), trained.folder
    stamps = {path: path.stat().st_mtime_ns for path in (folder / "work").glob("*.p*")}
    build(folder / "data", folder / "again", Part.SENSES, folder / "work", recipe)
    assert {path: path.stat().st_mtime_ns for path in stamps} == stamps
    first, second = (
        (folder / name / "hybrid/encoder.onnx").read_bytes() for name in ("models", "again")
    )
    assert first == second


def test_no_test_sentence_or_held_out_document_is_trained_on(trained):
    from training.data import corpus, labelled
    from training.data.inventory import Inventory

    data = trained.folder / "data"
    read = corpus.read_corpus(data, Inventory(data / "lexicons/omw-en-2.0.xml.xz"))
    assert "brown1/d007" in {sentence.document for sentence in read.tuning}
    assert "brown1/d007" not in {sentence.document for sentence in read.train}
    repeats = [SimpleNamespace(text=text) for text in ("He fished from the BANK all day!", LOAN)]
    assert labelled.without_overlap(repeats, read.test_texts) == repeats[1:]


def test_large_gives_the_same_rows_in_any_batch(
    trained, sqlite, new_postgres, tiny, docs, monkeypatch
):
    (docs / "long.txt").write_text(wordnets.prose(random.Random(2), 200))
    wsdengine.annotate(docs, options=trained.large)
    monkeypatch.setattr(pipeline, "BATCH_WORDS", 1)
    other = new_postgres()
    wsdengine.annotate(docs, db=other, lexicon=str(tiny), options=trained.large)
    assert rows(other) == rows(sqlite) != []


def test_large_starts_no_pool_unless_asked(trained, sqlite, docs, monkeypatch):
    pools = []
    monkeypatch.setattr("wsdengine.methods.hybrid.Hybrid.words_worth_a_pool", 0)
    monkeypatch.setattr("loky.cpu_count", lambda: 8)
    monkeypatch.setattr("wsdengine.runs.executors.Processes", lambda _, count: pools.append(count))
    wsdengine.annotate(docs, options=trained.large)
    assert pools == []
    wsdengine.annotate(docs, options=trained.large, corpus="asked", workers=3)
    wsdengine.annotate(docs, options=trained.small, corpus="small")
    assert set(pools) == {3, 8}


def test_large_explains_and_learns(trained, sqlite):
    wsdengine.annotate([(name, RIVER) for name in "abcd"], options=trained.large)
    start = RIVER.index("bank")
    assert wsdengine.explain_stored("a", start).method == "hybrid"
    wsdengine.correct([wsdengine.Correction(name, start, key("bank", "lender")) for name in "abc"])
    wsdengine.learn()
    assert rows(sqlite, "sense_key", "lemma = 'bank'") == [(key("bank", "lender"),)] * 4


def test_large_gives_a_new_sense_a_vector(trained, sqlite, tmp_path):
    (tmp_path / "own.csv").write_text("lemma,pos,definition\nbank,n,a row of computers\n")
    wsdengine.load_lexicon(tmp_path / "own.csv")
    (explained,) = wsdengine.explain(LOAN, "bank", options=trained.large)
    (own,) = [one for one in explained.candidates if one.definition == "a row of computers"]
    (weight,) = [row["weight"] for row in own.evidence if row["evidence"] == "encoder"]
    assert np.isfinite(weight)


def test_another_encoder_is_refused(trained, sqlite, tmp_path):
    from tests.support import training_data

    wider = training_data.write_encoder(tmp_path / "wider", "roberta", width=24)
    with pytest.raises(wsdengine.InputError, match="not the one that this model was trained on"):
        wsdengine.disambiguate(LOAN, options=trained.large | {"encoder": wider})
    shutil.copytree(trained.recipe.frozen, tmp_path / "part")
    (tmp_path / "part/model.safetensors").unlink()
    with pytest.raises(wsdengine.InputError, match=r"model\.safetensors"):
        wsdengine.disambiguate(LOAN, options=trained.large | {"encoder": tmp_path / "part"})


def test_large_asks_for_one_revision_and_names_the_remedy_offline(trained, sqlite, monkeypatch):
    asked = []

    def offline(name, file, revision):
        asked.append((name, len(revision)))
        raise OSError("no route to host")

    monkeypatch.setattr("wsdengine.methods.neural.public_encoder.hf_hub_download", offline)
    with pytest.raises(wsdengine.InputError, match="--set encoder=FOLDER"):
        wsdengine.disambiguate(LOAN, options={"model": "large"})
    assert asked == [("FacebookAI/roberta-large", 40)]


def test_large_names_its_extra(sqlite, monkeypatch):
    monkeypatch.delattr("wsdengine.methods.neural.public_encoder", raising=False)
    monkeypatch.delitem(sys.modules, "wsdengine.methods.neural.public_encoder", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(wsdengine.InputError, match="'large' extra"):
        wsdengine.disambiguate(RIVER, options={"model": "large"})
