"""Train the sense models on a sliver of data, then use them as users do."""

import importlib.util
import random
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import typer

import wsdengine
from tests.conftest import need, rows
from tests.support import wordnets
from tests.support.wordnets import key
from wsdengine.runs import pipeline

LOAN = "The bank gave the company a loan."
RIVER = "We sat on the bank beside the cold water."
LABELS_OF_BANK = [key("bank", sense) for sense in ("shore", "shore", "lender", "lender")]


def use_sliver(folder, patch):
    patch.setattr("training.senses.student.ROWS_A_STEP", 8)
    patch.setattr("training.data.modern.LABELS", folder / "labels")
    patch.setattr("training.data.jargon.LABELS", folder / "labels")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    need(importlib.util.find_spec("onnx"), "the extra 'training' is not installed")
    from tests.support import training_data
    from training.__main__ import Part, build
    from training.senses.pipeline import ROBERTA, Recipe

    folder = tmp_path_factory.mktemp("training")
    training_data.write_data(folder / "data")
    training_data.write_labels(folder / "labels")
    frozen = training_data.write_encoder(folder / "frozen", "roberta")
    recipe = Recipe(
        frozen=ROBERTA._replace(public=frozen, layers=8),
        embedder=training_data.write_encoder(folder / "embedder", "bert"),
        teacher_passes=60,
        student_passes=20,
        plain_words=100,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder / "home"))
        patch.setenv("WN_DATA_DIR", str(folder / "wn"))
        use_sliver(folder, patch)
        parts = [Part.SENSES, Part.WEIGHTS]
        build(folder / "data", folder / "models", parts, folder / "work", recipe)
    return SimpleNamespace(
        folder=folder,
        recipe=recipe,
        small={"model": folder / "models/hybrid"},
        large={"model": folder / "models/large", "encoder": frozen},
    )


def encoders_choices(options):
    from tests.support.training_data import LABELLED

    text = re.sub(r"/\w+", "", " ".join(LABELLED)).replace(" .", ".")
    choices = []
    for explained in wsdengine.explain(text, "bank", options=options):
        by_encoder = {
            candidate.sense_key: row["weight"]
            for candidate in explained.candidates
            for row in candidate.evidence
            if row["evidence"] == "encoder"
        }
        choices.append(max(by_encoder, key=by_encoder.get))
    return choices


@pytest.mark.parametrize("size", ["small", "large"])
def test_each_model_has_learned_its_labels(trained, sqlite, size):
    assert encoders_choices(getattr(trained, size)) == LABELS_OF_BANK


def test_training_goes_on_from_where_earlier_models_left_off(trained, sqlite, monkeypatch):
    from training.__main__ import Part, build

    folder = trained.folder
    use_sliver(folder, monkeypatch)
    # Models that began anew would learn nothing from so little.
    briefly = replace(
        trained.recipe,
        start=folder / "models",
        teachers_words={"modern": 100, "semcor": 1},
        teacher_passes=1,
        student_passes=1,
        student_rate=1e-5,
    )
    build(folder / "data", folder / "next", [Part.SENSES, Part.WEIGHTS], folder / "more", briefly)
    assert encoders_choices({"model": folder / "next/hybrid"}) == LABELS_OF_BANK
    assert encoders_choices(trained.large | {"model": folder / "next/large"}) == LABELS_OF_BANK


def test_a_student_that_is_read_back_gives_the_vectors_of_its_graph():
    need(importlib.util.find_spec("onnx"), "the extra 'training' is not installed")
    import torch

    from training.senses import starting
    from training.senses.rows import Rows
    from wsdengine.text import runtime

    graph = Path(wsdengine.__file__).parent / "models/hybrid/encoder.onnx"
    rng = np.random.default_rng(0)
    pieces = rng.integers(2000, 9000, (1, 12), np.int32)
    capitals = rng.integers(0, 2, (1, 12), np.int32)
    places, pos = np.arange(12), np.arange(12, dtype=np.int32) % 4
    targets = np.column_stack([0 * places, places, places])
    inputs = {"pieces": pieces, "capitals": capitals, "targets": targets, "pos": pos}
    (expected,) = runtime.open_model(graph, runtime.CPU).run(None, inputs)
    student = starting.student(graph, rng.random((5, expected.shape[1]), np.float32))
    with torch.no_grad():
        vectors = student(Rows(pieces, capitals, 0 * pieces, places, places, places), pos).numpy()
    assert np.corrcoef(vectors.ravel(), expected.ravel())[0, 1] > 0.98


def checkpoints(folder):
    stages = ("glosses", "teacher", "lesson", "student")
    paths = [path for path in (folder / "work").iterdir() if path.name.startswith(stages)]
    return {path.name: path.stat().st_mtime_ns for path in paths}


def test_a_repeat_resumes_and_a_changed_recipe_does_not(trained, monkeypatch):
    from training.__main__ import Part, build

    folder = trained.folder
    use_sliver(folder, monkeypatch)
    before = checkpoints(folder)
    build(folder / "data", folder / "again", [Part.SENSES], folder / "work", trained.recipe)
    assert checkpoints(folder) == before
    shorter = replace(trained.recipe, student_passes=1)
    build(folder / "data", folder / "shorter", [Part.SENSES], folder / "work", shorter)
    (new,) = checkpoints(folder).keys() - before.keys()
    assert new.startswith("student")
    first, again, other = (
        (folder / name / "hybrid/encoder.onnx").read_bytes()
        for name in ("models", "again", "shorter")
    )
    assert first == again != other


def test_other_data_than_the_listed_is_refused(trained, tmp_path):
    from training.__main__ import main

    with pytest.raises(typer.BadParameter, match=r"semcor\.tar\.xz has another digest"):
        main(trained.folder / "data", tmp_path)


def test_no_test_sentence_or_held_out_document_is_trained_on(trained, monkeypatch):
    from tests.support.training_data import MODERN
    from training.data import corpus, labelled
    from training.data.inventory import Inventory

    use_sliver(trained.folder, monkeypatch)
    data = trained.folder / "data"
    read = corpus.read_corpus(data, Inventory(data / "lexicons/omw-en-2.0.xml.xz"))
    assert "brown1/d007" in {sentence.document for sentence in read.tuning}
    assert "brown1/d007" not in {sentence.document for sentence in read.train}
    trained_on = {sentence.text for sentence in read.train + corpus.plain_sample(data, read, 9999)}
    assert [text in trained_on for text in MODERN] == [True, True, False]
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
    shutil.copytree(trained.recipe.frozen.public, tmp_path / "part")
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
