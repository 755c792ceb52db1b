"""Write the student and the teacher as the folders that `hybrid` loads."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from training.data.inventory import Inventory
from training.data.texts import Texts
from training.graph import quantised
from training.senses import priors, quantise
from training.senses.candidates import Candidates
from training.senses.reading import FrozenModel, Reader
from training.senses.rows import WINDOW
from training.senses.student import Student
from training.senses.teacher import Head, Teacher
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.model import Manifest
from wsdengine.methods.neural import public_encoder, sense_priors, sense_vectors
from wsdengine.methods.neural.encoder import Encoder, SmallEncoder
from wsdengine.methods.neural.pieces import Spans
from wsdengine.packing import pack_strings
from wsdengine.text import runtime

_STUDENTS_GLOSSES, _TEACHERS_GLOSSES = 20_000, 3000
"""How many glosses the map for new senses is fitted on. The teacher reads them far more slowly."""
_NO_WEIGHTS: dict[str, dict[str, float]] = {"counts": {}, "ranks": {}}
"""The weights of the evidence are fitted afterwards, by running the model."""


class KnownSenses(NamedTuple):
    inventory: Inventory
    candidates: Candidates
    lexicon: Lexicon


def write_student(
    student: Student,
    run_on_sample: Callable[[], object],
    tokenizer: Path,
    shards: Sequence[Texts],
    known: KnownSenses,
    folder: Path,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    ranges = quantise.input_ranges(student, run_on_sample)
    quantise.export(student, ranges, folder / "encoder.onnx")
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    encoder = SmallEncoder(folder, runtime.CPU, WINDOW)
    senses = student.senses.whole().cpu().numpy()
    _write_senses(senses, encoder, _STUDENTS_GLOSSES, known, folder)

    places = list(_places_of_keys(known).values())
    levels = priors.levels(shards, encoder, senses, known.candidates)
    counts = known.candidates.of_every_entry().modern_count
    np.savez_compressed(
        folder / sense_priors.FILE,
        modern_count=counts[places].astype(np.int16),
        level=levels[places].astype(np.float16),
    )
    names = ["encoder.onnx", "tokenizer.json", sense_priors.FILE, sense_vectors.FILE]
    Manifest(names, {"window": WINDOW}, _NO_WEIGHTS).write(folder)


def write_teacher(
    teacher: Teacher, reader: Reader, frozen: FrozenModel, known: KnownSenses, folder: Path
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    teacher.head.save(folder / public_encoder.HEAD_FILE, reader.scale)
    encoder = HeadedReader(teacher.head, reader)
    _write_senses(teacher.senses.table(), encoder, _TEACHERS_GLOSSES, known, folder)
    names = [public_encoder.HEAD_FILE, sense_vectors.FILE]
    Manifest(names, frozen._asdict(), _NO_WEIGHTS, companion="hybrid").write(folder)


class HeadedReader(NamedTuple):
    """It gives what the large model's encoder does, but by way of the quick, stored reading."""

    head: Head
    reader: Reader

    def vectors(self, spans: Spans) -> np.ndarray:
        return self.head.vectors(self.reader.states(spans))


def _places_of_keys(known: KnownSenses) -> dict[str, int]:
    """Each key of the model, in order, with its place in `candidates.keys`.

    Where Open English WordNet has one of the supplement's senses, its key gets the same place.
    """
    places = {key: place for place, key in enumerate(known.candidates.keys)}
    for alias, key in known.inventory.key_of_alias.items():
        places.setdefault(alias, places[key])
    return dict(sorted(places.items()))


def _write_senses(
    senses: np.ndarray, encoder: Encoder, glosses: int, known: KnownSenses, folder: Path
) -> None:
    vectors, scales = quantised(senses)
    places = _places_of_keys(known)
    synsets = known.candidates.of_every_entry().synset
    model = {
        "vectors": vectors,
        "scales": scales,
        "keys": pack_strings(places),
        "key_rows": synsets[list(places.values())].astype(np.int32),
    }
    model["gloss_head"] = _gloss_head(model, encoder, glosses, known.lexicon)
    np.savez(folder / sense_vectors.FILE, allow_pickle=False, **model)


def _gloss_head(
    model: dict[str, np.ndarray], encoder: Encoder, glosses: int, lexicon: Lexicon
) -> np.ndarray:
    """A ridge regression from what is known of any synset to its vector, for senses added later.

    A user's senses often have no relatives, so it also learns from each synset without them.
    """
    rows = sense_vectors.model_rows(lexicon, model)
    sample = np.sort(np.random.default_rng(0).permutation(lexicon.ambiguous_synsets)[:glosses])
    reading = sense_vectors.read_glosses(encoder, sense_vectors.glosses_of(lexicon, sample))
    relatives = sense_vectors.relatives_features(lexicon, model, rows, sample)
    no_relatives = np.zeros_like(relatives)
    no_relatives[:, -1] = 1
    features = np.block([[reading, relatives], [reading, no_relatives]])
    wanted = np.tile(model["vectors"][rows[sample]] * model["scales"][rows[sample], None], (2, 1))
    gram = features.T @ features
    penalty = np.diag(0.01 * np.diag(gram) + 1e-6)
    return np.linalg.solve(gram + penalty, features.T @ wanted).astype(np.float32)
