"""A vector for each synset of a lexicon: the model's own, else one made from its gloss."""

from pathlib import Path

import numpy as np

from wsdengine.db import tables
from wsdengine.db.arrays import Arrays
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.lexicon.matrices import RELATIONS, Matrices
from wsdengine.scoring import profiles, sparse
from wsdengine.scoring.groups import Groups
from wsdengine.text.encoder import Encoder

_GLOSS_WORDS = 40
_GLOSSES_AT_ONCE = 2000


class SenseVectors:
    def __init__(self, lexicon: Lexicon, folder: Path, fingerprint: str, encoder: Encoder) -> None:
        with np.load(folder / "senses.npz") as model:
            vectors, scales = model["vectors"], model["scales"]
            own = lexicon.prepared(
                f"sense vectors 1 {fingerprint}", lambda: _build(lexicon, model, encoder)
            )
        self._row = own["row"]
        self._vectors = np.concatenate([vectors, own["vectors"]])
        self._scales = np.concatenate([scales, own["scales"]])

    def dots(self, synsets: np.ndarray, targets: np.ndarray, owners: np.ndarray) -> np.ndarray:
        rows = self._row[synsets]
        dots = profiles.row_dots(self._vectors, rows, targets, owners)
        return np.asarray(dots * self._scales[rows], float)


def quantised(rows: np.ndarray, limit: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Bytes, and a scale per row."""
    scales = (np.abs(rows).max(1, initial=1e-8) / limit).astype(np.float32)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


def model_rows(lexicon: Lexicon, model: Arrays) -> np.ndarray:
    """Each synset's row in the model, found by its sense keys; -1 where it has none."""
    keys = model["keys"].tobytes().decode().split("\n")
    row_of_key = dict(zip(keys, model["key_rows"].tolist(), strict=True))
    rows = np.full(lexicon.synset_count, -1, np.int32)
    for key, synset in zip(*lexicon.own_columns(tables.senses, "key", "synset_id"), strict=True):
        rows[synset] = max(rows[synset], row_of_key.get(key, -1))
    return rows


def gloss_features(
    lexicon: Lexicon, model: Arrays, encoder: Encoder, rows: np.ndarray, synsets: np.ndarray
) -> np.ndarray:
    """What a synset's vector is estimated from: the encoder's reading of "lemma: definition",
    at the lemma and over the definition, and the vectors of its hypernyms and other relatives."""
    ids, lemmas, definitions = lexicon.own_columns(tables.synsets, "id", "lemmas", "definition")
    read = []
    for first in range(0, len(synsets), _GLOSSES_AT_ONCE):
        lexicon.progress("Reading new senses' glosses", first, len(synsets))
        glosses = [
            [lemmas[at].partition(",")[0] + ":", *(definitions[at] or "-").split()[:_GLOSS_WORDS]]
            for at in np.searchsorted(ids, synsets[first : first + _GLOSSES_AT_ONCE])
        ]
        words = [word for gloss in glosses for word in gloss]
        starts = Groups(np.array([len(word) + 1 for word in words])).first
        groups = Groups(np.array(list(map(len, glosses))))
        vectors = encoder.vectors(" ".join(words), starts[groups.first], starts)
        means = np.add.reduceat(vectors, groups.first) / groups.sizes[:, None]
        read.append(np.hstack([vectors[groups.first], means]))
    known = np.flatnonzero(rows >= 0)
    known_vectors = model["vectors"][rows[known]] * model["scales"][rows[known], None]
    matrices = Matrices(lexicon)
    related = [
        sparse.rows_to_one(matrices.relations(names)[synsets][:, known]) @ known_vectors
        for names in (["hypernym", "similar"], RELATIONS)
    ]
    return np.hstack([np.vstack(read), *related, np.ones((len(synsets), 1))])


def _build(lexicon: Lexicon, model: Arrays, encoder: Encoder) -> Arrays:
    rows = model_rows(lexicon, model)
    new = lexicon.ambiguous_synsets[rows[lexicon.ambiguous_synsets] < 0]
    head = model["gloss_head"]
    features = gloss_features(lexicon, model, encoder, rows, new) if len(new) else head.T[:0]
    vectors, scales = quantised(features @ head)
    rows[new] = len(model["scales"]) + np.arange(len(new))
    return {"row": rows, "vectors": vectors, "scales": scales}
