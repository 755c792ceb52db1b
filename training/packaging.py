"""Write a trained student as the folder that `hybrid` loads."""

import random
from pathlib import Path

import numpy as np
import torch

from training import batching, quantise
from training.batching import Encoded
from training.encoder import Encoder
from training.inventory import Inventory
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods import sense_vectors
from wsdengine.text import encoder, runtime

_GLOSS_SAMPLE = 20_000


def write(
    student: Encoder,
    senses: torch.Tensor,
    lessons: list[Encoded],
    inventory: Inventory,
    lexicon: Lexicon,
    folder: Path,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    quantise.export(
        student, random.Random(0).sample(lessons, min(len(lessons), 1500)), folder / "encoder.onnx"
    )
    batching.load_tokenizer().save(str(folder / "tokenizer.json"), pretty=False)
    vectors, scales = sense_vectors.quantised(senses[inventory.ambiguous].numpy())
    row = {synset: number for number, synset in enumerate(inventory.ambiguous)}
    rows = {
        key: row[synset] for key, synset in sorted(inventory.synset_of_key.items()) if synset in row
    }
    model = {
        "vectors": vectors,
        "scales": scales,
        "keys": np.frombuffer("\n".join(rows).encode(), np.uint8),
        "key_rows": np.array(list(rows.values()), np.int32),
    }
    model["gloss_head"] = _gloss_head(model, lexicon, folder)
    np.savez(folder / "senses.npz", allow_pickle=False, **model)


def _gloss_head(model: dict[str, np.ndarray], lexicon: Lexicon, folder: Path) -> np.ndarray:
    """A ridge regression from what is known of any synset to its vector, for senses added later."""
    rows = sense_vectors.model_rows(lexicon, model)
    sample = np.sort(
        np.random.default_rng(0).permutation(np.flatnonzero(rows >= 0))[:_GLOSS_SAMPLE]
    )
    reader = encoder.Encoder(folder, runtime.CPU)
    features = sense_vectors.gloss_features(lexicon, model, reader, rows, sample)
    wanted = model["vectors"][rows[sample]] * model["scales"][rows[sample], None]
    gram = features.T @ features
    penalty = np.diag(0.01 * np.diag(gram) + 1e-6)
    return np.linalg.solve(gram + penalty, features.T @ wanted).astype(np.float32)
