"""`nlp.add_pipe("wsdengine")`."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.tokens.underscore import Underscore

import wsdengine
from tests.support import wordnets
from wsdengine.api import spacy_component

TEXTS = ["The dog ran to the bank of the river.", "", "We ate a hot dog.", "The bank keeps money."]


@pytest.fixture
def nlp(sqlite):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("wsdengine", config={"db": sqlite, "method": "gloss-dfr"})
    return pipeline


def senses(doc):
    return [(span.start_char, span.end_char, span.label_) for span in doc.spans["senses"]]


def expected(text):
    assignments = wsdengine.disambiguate(text, method="gloss-dfr")
    return [(row.start_char, row.end_char, row.sense_key) for row in assignments]


@pytest.mark.parametrize("processes", [1, 2])
def test_without_tags_it_gives_our_own_answers(nlp, processes):
    nlp(TEXTS[0])  # The processes then start from a component that has been used.
    docs = nlp.pipe(TEXTS, batch_size=3, n_process=processes)
    assert list(map(senses, docs)) == list(map(expected, TEXTS))


def test_texts_are_scored_in_batches(nlp, monkeypatch):
    disambiguator, sizes = nlp.get_pipe("wsdengine").disambiguator, []
    holding = disambiguator._holding
    monkeypatch.setattr(
        disambiguator, "_holding", lambda texts: sizes.append(len(texts)) or holding(texts)
    )
    assert len(list(nlp.pipe(TEXTS, batch_size=3))) == 4
    assert sizes == [3, 1]


def test_the_pipelines_own_tags_are_used(nlp):
    doc = Doc(
        nlp.vocab,
        words=["The", "blorp", "ate", "hot", "dogs"],
        lemmas=["the", "mouse", "eat", "hot", "dog"],
        pos=["DET", "NOUN", "VERB", "ADJ", "NOUN"],
        heads=[1, 2, 2, 4, 2],
        deps=["det", "nsubj", "ROOT", "amod", "dobj"],
    )
    doc = nlp(doc)
    assert [span.text for span in doc.spans["senses"]] == ["blorp", "ate", "hot dogs"]
    assert (doc[0]._.sense, doc[0]._.assignment, doc[1]._.assignment.lemma) == (None, None, "mouse")
    assert doc[3]._.sense == doc[4]._.sense == wordnets.key("hot_dog", "sausage")


def test_senses_survive_being_saved(nlp):
    doc = nlp(TEXTS[0])
    saved = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (from_bin,) = DocBin(store_user_data=True).from_bytes(saved).get_docs(nlp.vocab)
    for copy in (Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()), from_bin):
        assert senses(copy) == senses(doc) != []
        assert [(t._.sense, t._.assignment) for t in copy] == [
            (t._.sense, t._.assignment) for t in doc
        ]


def test_a_pipeline_can_be_saved_and_loaded(nlp, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    assert senses(spacy.load(tmp_path / "pipeline")(TEXTS[0])) == expected(TEXTS[0])


def test_a_pipeline_for_another_language_is_refused(sqlite):
    with pytest.raises(wsdengine.InputError, match="omw-it"):
        spacy.blank("it").add_pipe("wsdengine")


def test_spacy_finds_it_without_an_import_and_without_loading_the_engine(tmp_path):
    # The entry point is installed here afresh, since an editable install may predate it.
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    factory = project["entry-points"]["spacy_factories"]["wsdengine"]
    (installed := tmp_path / "component-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: component\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[spacy_factories]\nwsdengine = {factory}\n")
    code = (
        "import sys, spacy; assert spacy.blank('en').has_factory('wsdengine'); "
        "assert not spacy.tokens.Token.has_extension('sense'); "
        f"assert '{spacy_component.__name__}' in sys.modules and 'sqlalchemy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=tmp_path)


@pytest.mark.parametrize(
    "url", ["postgresql://me:secret@/name", "postgresql:///name?password=secret"]
)
def test_a_password_is_kept_out_of_the_saved_config(url):
    with pytest.raises(wsdengine.InputError, match="PGPASSWORD") as refusal:
        spacy.blank("en").add_pipe("wsdengine", config={"db": url})
    assert "secret" not in str(refusal.value)


def test_another_programs_extension_is_left_alone(sqlite, monkeypatch):
    monkeypatch.setattr(Underscore, "token_extensions", {"sense": ("theirs", None, None, None)})
    nlp = spacy.blank("en")
    nlp.add_pipe("wsdengine", config={"method": "gloss-dfr"})
    dog = nlp(TEXTS[0])[1]
    assert (dog._.sense, dog._.assignment.lemma) == ("theirs", "dog")


@pytest.mark.parametrize("place", [{"before": "wsdengine"}, {"after": "wsdengine"}])
def test_merged_entities_give_no_word_a_neighbours_sense(nlp, place):
    patterns = [{"label": "ORG", "pattern": name} for name in ("river bank", "hot dog")]
    nlp.add_pipe("entity_ruler", first=True).add_patterns(patterns)
    nlp.add_pipe("merge_entities", **place)
    doc = nlp("We ate a hot dog at the river bank, and the mouse ran.")
    lemmas = {"ate": "eat", "hot dog": "hot dog", "mouse": "mouse", "ran": "run"}
    for copy in (Doc(nlp.vocab).from_bytes(doc.to_bytes()), doc):
        assert {t.text: t._.assignment.lemma for t in copy if t._.sense} == lemmas
        spans = [(span.text, span.label_) for span in copy.spans["senses"]]
        assert spans == [(token.text, token._.sense) for token in copy if token._.sense]
