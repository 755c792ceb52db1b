"""Write the student and the teacher as the folders that `hybrid` loads."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from training.data.inventory import Inventory
from training.senses import quantise
from training.senses.rows import WINDOW
from training.senses.student import Student
from training.senses.teacher import Teacher
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.model import Manifest
from wsdengine.methods.neural import public_encoder, sense_levels, sense_vectors
from wsdengine.methods.neural.encoder import Encoder, SmallEncoder
from wsdengine.packing import pack_strings
from wsdengine.text import runtime

_STUDENTS_GLOSSES, _TEACHERS_GLOSSES = 30_000, 4000
"""How many glosses the map for new senses is fitted on. The teacher reads them far more slowly."""


def write_student(
    student: Student,
    run_on_sample: Callable[[], object],
    tokenizer: Path,
    inventory: Inventory,
    lexicon: Lexicon,
    folder: Path,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    ranges = quantise.input_ranges(student, run_on_sample)
    quantise.export(student, ranges, folder / "encoder.onnx")
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    encoder = SmallEncoder(folder, runtime.CPU, WINDOW)
    senses = student.senses.whole().cpu().numpy()
    _write_senses(senses, encoder, _STUDENTS_GLOSSES, inventory, lexicon, folder)
    _write_manifest(
        folder, ["encoder.onnx", "tokenizer.json", sense_levels.FILE], {"window": WINDOW}, None
    )


def write_teacher(
    teacher: Teacher,
    frozen: public_encoder.FrozenEncoder,
    described: dict[str, Any],
    inventory: Inventory,
    lexicon: Lexicon,
    folder: Path,
) -> None:
    """`described` is the manifest's description of the frozen encoder."""
    folder.mkdir(parents=True, exist_ok=True)
    teacher.head.save(folder / public_encoder.HEAD_FILE)
    encoder = public_encoder.HeadedEncoder(frozen, folder / public_encoder.HEAD_FILE)
    _write_senses(teacher.senses.table(), encoder, _TEACHERS_GLOSSES, inventory, lexicon, folder)
    _write_manifest(folder, [public_encoder.HEAD_FILE], described, "hybrid")


def _write_manifest(
    folder: Path, files: list[str], encoder: dict[str, Any], companion: str | None
) -> None:
    """It has a shipped model's weights until its own are fitted."""
    shipped = Manifest.read(runtime.MODELS / ("large" if companion else "hybrid"))
    Manifest([*files, sense_vectors.FILE], encoder, shipped.weights, companion).write(folder)


def _write_senses(
    senses: np.ndarray,
    encoder: Encoder,
    glosses: int,
    inventory: Inventory,
    lexicon: Lexicon,
    folder: Path,
) -> None:
    vectors, scales = quantise.quantised(senses)
    keys = sorted(inventory.synset_of_key)
    model = {
        "vectors": vectors,
        "scales": scales,
        "keys": pack_strings(keys),
        "key_rows": np.array([inventory.synset_of_key[key] for key in keys], np.int32),
    }
    model["gloss_head"] = _gloss_head(model, encoder, glosses, lexicon)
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
