"""Train the tagger on a sliver of data, then analyse text with it."""

import importlib.util
import json
import lzma
import re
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
KEY_DIGITS = {"NOUN": "1", "VERB": "2", "ADJ": "[35]", "ADV": "4"}
TEST_SENTENCE = "He fished from the bank all day."
# A word must come five times to be among the tagger's words, and repeated sentences count once.
PLAIN = " ".join(f"The dog ran off {number} times." for number in range(6))
OVERLAPPING = "\n\n".join(TEST_SENTENCE.replace(".", "!" * marks) for marks in range(1, 7))
SET_ASIDE = " ".join(f"The bank has {number} vaults." for number in range(6))
LABELLED = "They met Bank at noon."
WRITTEN = "# A comment.\nThe river/n is cold/a.\nRiver/N sells/v loans.\n"


def wordnet():
    """The made-up one, with nouns that may also be read as verbs."""
    nouns = "".join(
        f'<LexicalEntry id="tiny-{name}-n"><Lemma writtenForm="{name.replace("_", " ")}" '
        f'partOfSpeech="n"/><Sense id="tiny-{name}-land" synset="tiny-land" '
        f'dc:identifier="{name}%1:17:00::"><Count>5</Count></Sense></LexicalEntry>'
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
                if lemma:
                    pattern = rf'identifier="({lemma}%{KEY_DIGITS[tag]}[^"]*)"'
                    keys.append(f"t{len(xml)} {re.search(pattern, wordnet())[1]}\n")
                xml.append(f"<{element} {attributes}>{word.replace('_', ' ')}</{element}>")
            xml.append("</sentence>")
        xml.append("</text>")
    return {"s.data.xml": "".join([*xml, "</corpus>"]), "s.gold.key.txt": "".join(keys)}


def write_data(folder):
    from tests.support import training_data

    training_data.write_data(folder)
    (folder / "lexicons/omw-en-2.0.xml.xz").write_bytes(lzma.compress(wordnet().encode()))
    training_data.write_archive(folder / "training/semcor.tar.xz", semcor())
    texts = PLAIN, OVERLAPPING, SET_ASIDE, LABELLED
    records = [{"source": "oanc", "text": text} for text in texts]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    (folder / "text/plain.jsonl.xz").write_bytes(lzma.compress(lines.encode()))


def write_labels(folder):
    """Stand-ins for training/data/labels and for the sentences written for the tagger."""
    from training.data.modern import text_digest

    folder.mkdir()
    place, key = "document\tfrom\tto\tstart\tend", wordnets.key("bank", "lender")
    files = {
        "uses-0.tsv": f"{place}\tlemma\tpos\tsenses\twhy\tdrawn\n"
        f"{text_digest(LABELLED)}\t0\t22\t9\t13\tbank\tn\t\tname\trandom\n",
        "examples.tsv": f"senses\ttext\n{key}\tThe [bank] is shut.\n",
        "test.tsv": f"half\tkind\t{place}\tright\tnear\n"
        f"test\tnews\t{text_digest(SET_ASIDE)}\t0\t8\t4\t8\t{key}\t\n",
        "sentences.txt": WRITTEN,
    }
    for name, text in files.items():
        (folder / name).write_text(text)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    need(importlib.util.find_spec("onnx"), "the extra 'training' is not installed")
    need(importlib.util.find_spec("en_core_web_sm"), "spaCy's en_core_web_sm is not installed")
    from tests.support import training_data
    from training.__main__ import Part, build
    from training.senses.pipeline import Recipe

    folder = tmp_path_factory.mktemp("tagger")
    write_data(folder / "data")
    write_labels(folder / "labels")
    word_vectors = training_data.write_encoder(folder / "vectors", "bert")

    def train(output):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("WN_DATA_DIR", str(folder / "wn"))
            patch.setattr("training.tagger.pipeline.WORD_VECTORS", word_vectors)
            patch.setattr("training.tagger.pipeline.SENTENCES_A_STEP", 8)
            patch.setattr("training.tagger.pipeline.EPOCHS", 25)
            patch.setattr("training.tagger.teacher.PIPELINE", "en_core_web_sm")
            patch.setattr("training.data.modern.LABELS", folder / "labels")
            written = folder / "labels/sentences.txt"
            patch.setattr("training.tagger.own_labels.SENTENCES_FILE", written)
            build(folder / "data", folder / output, Part.TAGGER, folder / "work", Recipe())
        return folder / output / "tagger"

    return SimpleNamespace(model=train("models"), train=train, work=folder / "work")


def test_the_tagger_has_learned_its_labels(trained, tmp_path, monkeypatch):
    (tmp_path / "wordnet.xml").write_text(wordnet())
    wsdengine.load_lexicon(tmp_path / "wordnet.xml", db="a.db")
    monkeypatch.setattr("wsdengine.text.tagging.tagger._FOLDER", trained.model)
    text = "The dogs run quickly. The run is cold. Mice ate a hot dog. They keep the thing."
    text += " They met Bank at noon."
    with wsdengine.Disambiguator(db="a.db", method="first-sense") as disambiguator:
        found = [f"{word.lemma}/{word.pos}" for word in disambiguator(text)]
    assert ", ".join(found) == (
        "dog/n, run/v, quickly/r, run/n, cold/a, mouse/n, eat/v, hot dog/n, keep/v"
    )


def test_no_test_sentence_or_document_is_trained_on(trained):
    words = (trained.model / "words.txt").read_text().split()
    assert "off" in words
    assert "fished" not in words
    assert "vaults" not in words


def test_a_repeat_resumes_from_the_checkpoints(trained):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in trained.work.glob("tagger-*")}

    before = stamps()
    again = trained.train("again")
    assert len(before) == 2
    assert stamps() == before
    assert (again / "words.txt").read_text() == (trained.model / "words.txt").read_text()
    assert (again / "layers.onnx").exists()
