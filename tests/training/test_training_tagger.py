"""Train the tagger on a sliver of data, then analyse text with it."""

import importlib.util
import json
import lzma
from types import SimpleNamespace

import pytest

import wsdengine
from tests.conftest import need
from tests.support import wordnets

# Each token is word/lemma/tag, and a lemma that the wordnet has is given its first sense. "Thing"
# is called a pronoun, which tells this tagger from the shipped one.
SEMCOR = [
    "The//DET dogs/dog/NOUN run/run/VERB quickly/quickly/ADV .//.",
    "The//DET run/run/NOUN is//VERB cold/cold/ADJ .//.",
    "Mice/mouse/NOUN ate/eat/VERB a//DET hot_dog/hot_dog/NOUN .//.",
    "They//PRON keep/keep/VERB the//DET thing//PRON .//.",
]
MASC = "The_DT river_NN is_VBZ cold_JJ ._.\nWe_PRP keep_VBP money_NN ._.\n"
TEST_SENTENCE = "He fished from the bank all day."
PLAIN = f"The dog ran off. The company keeps loans in Turkey.\n\n{TEST_SENTENCE}"


def wordnet():
    """The made-up one, with nouns that may also be read as verbs."""
    nouns = "".join(
        f'<LexicalEntry id="tiny-{name}-n"><Lemma writtenForm="{name.replace("_", " ")}" '
        f'partOfSpeech="n"/><Sense id="tiny-{name}-land" synset="tiny-land" '
        f'dc:identifier="{name}%1:17:00::"/></LexicalEntry>'
        for name in ("run", "dog_run")
    )
    return wordnets.english().replace("<Synset ", f"{nouns}<Synset ", 1)


def semcor():
    """The XML and the key. Document d007 is held out."""
    xml, keys = ["<corpus>"], []
    for document in range(8):
        xml.append(f'<text id="d{document:03}" part="brown1">')
        for sentence in SEMCOR:
            xml.append("<sentence>")
            for word, lemma, tag in (token.split("/") for token in sentence.split()):
                element = "instance" if lemma else "wf"
                attributes = f'id="t{len(xml)}" lemma="{lemma}" pos="{tag}"'
                if lemma == "dog":
                    keys.append(f"t{len(xml)} {wordnets.key('dog', 'dog')}\n")
                xml.append(f"<{element} {attributes}>{word.replace('_', ' ')}</{element}>")
            xml.append("</sentence>")
        xml.append("</text>")
    return {"s.data.xml": "".join([*xml, "</corpus>"]), "s.gold.key.txt": "".join(keys)}


def write_data(folder):
    from tests.support import training_data

    training_data.write_data(folder)
    (folder / "lexicons/omw-en-2.0.xml.xz").write_bytes(lzma.compress(wordnet().encode()))
    training_data.write_archive(folder / "training/semcor.tar.xz", semcor())
    training_data.write_archive(folder / "training/masc-pos.tar.xz", {"a.txt": MASC * 6})
    records = [{"source": "oanc", "text": PLAIN}] * 6
    records.append({"source": "wikipedia", "text": "This sentence must be shared alike."})
    lines = "".join(json.dumps(record) + "\n" for record in records)
    (folder / "text/plain.jsonl.xz").write_bytes(lzma.compress(lines.encode()))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    need(importlib.util.find_spec("onnx"), "the extra 'training' is not installed")
    need(importlib.util.find_spec("en_core_web_sm"), "spaCy's en_core_web_sm is not installed")
    from tests.support import training_data
    from training.__main__ import Part, build
    from training.senses.pipeline import Recipe

    folder = tmp_path_factory.mktemp("tagger")
    write_data(folder / "data")
    word_vectors = training_data.write_encoder(folder / "vectors", "bert")

    def train(output, teacher="en_core_web_sm"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("WN_DATA_DIR", str(folder / "wn"))
            patch.setattr("training.tagger.pipeline.WORD_VECTORS", word_vectors)
            patch.setattr("training.tagger.pipeline.SENTENCES_A_STEP", 8)
            patch.setattr("training.tagger.teacher.PIPELINE", teacher)
            build(folder / "data", folder / output, Part.TAGGER, folder / "work", Recipe())
        return folder / output / "tagger"

    return SimpleNamespace(model=train("models"), train=train, work=folder / "work")


def test_the_tagger_has_learned_its_labels(trained, tmp_path, monkeypatch):
    (tmp_path / "wordnet.xml").write_text(wordnet())
    wsdengine.load_lexicon(tmp_path / "wordnet.xml", db="a.db")
    monkeypatch.setattr("wsdengine.text.tagging.tagger._FOLDER", trained.model)
    text = "The dogs run quickly. The run is cold. Mice ate a hot dog. They keep the thing."
    with wsdengine.Disambiguator(db="a.db", method="first-sense") as disambiguator:
        found = [f"{word.lemma}/{word.pos}" for word in disambiguator(text)]
    assert ", ".join(found) == (
        "dog/n, run/v, quickly/r, run/n, cold/a, mouse/n, eat/v, hot dog/n, keep/v"
    )


def test_no_test_sentence_or_share_alike_text_is_trained_on(trained):
    words = (trained.model / "words.txt").read_text().split()
    assert "off" in words
    assert "fished" not in words
    assert "alike" not in (trained.work / "tagger-teacher.jsonl").read_text()


def test_a_repeat_resumes_from_the_checkpoints(trained):
    stamp = (trained.work / "tagger.pt").stat().st_mtime_ns
    again = trained.train("again", teacher="no such pipeline")
    assert (trained.work / "tagger.pt").stat().st_mtime_ns == stamp
    assert (again / "words.txt").read_text() == (trained.model / "words.txt").read_text()
    assert (again / "layers.onnx").exists()
