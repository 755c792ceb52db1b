"""A seeded slice of `python -m benchmarks.fuzz`."""

import random
from pathlib import Path

import pytest

import wsdengine
from tests.corpus.readers.test_readers import read
from tests.support import fuzzing
from tests.support.samples import SAMPLES
from wsdengine.corpus import formats


def test_every_format_has_a_sample_that_is_read_without_fault():
    found = set()
    for name, data in SAMPLES.items():
        documents, notes = read(name, data)
        assert (name, notes.failed) == (name, [])
        assert any(document.text for document in documents)
        found.add(formats.recognise(name, data.decode(errors="replace")))
    assert found == set(formats.FORMATS)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_soundly_or_refused(name):
    for seed in range(25):
        path = Path(f"{seed}-{name}")
        path.write_bytes(fuzzing.damaged(name, random.Random(seed)))
        assert list(fuzzing.reading_faults(path)) == [], path


def test_whatever_is_read_from_damaged_files_is_annotated_at_its_offsets(db):
    folder = Path("damaged")
    folder.mkdir()
    for name in SAMPLES:
        for seed in range(3):
            (folder / f"{seed}-{name}").write_bytes(fuzzing.damaged(name, random.Random(seed)))
    assert list(fuzzing.annotation_faults(folder, db)) == []
    assert len(wsdengine.query("SELECT word FROM sense_assignments", db=db)) > 100


def test_odd_text_gives_the_same_words_alone_and_among_others(sqlite):
    rng = random.Random(0)
    texts = [fuzzing.odd_text(rng) for _ in range(150)]
    with wsdengine.Disambiguator(method="gloss-dfr", language="en") as disambiguator:
        assert list(fuzzing.analysis_faults(texts, disambiguator)) == []
        assert sum(map(len, disambiguator.pipe(texts))) > 50
