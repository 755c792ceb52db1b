"""A vector for each synset of a lexicon: the model's own, else one estimated from its gloss.

The estimate is a linear map, fitted on the synsets that the model has, of the encoder's reading of
"lemma: definition" and of the vectors of the synset's relatives.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsdengine.db import tables
from wsdengine.db.arrays import Arrays
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.lexicon.matrices import RELATIONS, Matrices
from wsdengine.methods.neural.encoder import Encoder
from wsdengine.methods.neural.pieces import Spans
from wsdengine.packing import pack_strings, unpack_strings
from wsdengine.scoring import profiles, sparse
from wsdengine.scoring.groups import Groups
from wsdengine.text import runtime
from wsdengine.text.english.morphology import NOUN, POS

FILE = "senses.npz"
_GLOSS_WORDS = 40
_NO_ROW = -1


class Gloss(NamedTuple):
    words: list[str]
    """The first lemma with a colon, then the words of the definition."""
    pos: int


class SenseVectors:
    def __init__(self, lexicon: Lexicon, folder: Path, encoder: Encoder) -> None:
        name = f"sense rows 2 {runtime.fingerprint(folder, (FILE,))}"
        with np.load(folder / FILE) as model:
            self._vectors, self._scales = model["vectors"], model["scales"]
            self._gloss_map = model["gloss_head"]
            self._prepared = lexicon.prepared(name, lambda: _prepare(lexicon, model))
        self._row = self._prepared["row"]
        self._encoder = encoder
        self._estimates: dict[int, np.ndarray] = {}

    def is_in_model(self, synsets: np.ndarray) -> np.ndarray:
        return np.asarray(self._row[synsets] != _NO_ROW)

    def vectors(self, synsets: np.ndarray) -> np.ndarray:
        rows = self._row[synsets]
        vectors: np.ndarray = self._vectors[rows] * self._scales[rows, None]
        is_new = rows == _NO_ROW
        if is_new.any():
            vectors[is_new] = self._estimated(synsets[is_new].tolist())
        return vectors

    def dots(self, synsets: np.ndarray, targets: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """The dot product of each synset's vector with the row of `targets` that `owners` names."""
        rows = self._row[synsets]
        dots = profiles.row_dots(self._vectors, rows, targets, owners) * self._scales[rows]
        new = np.flatnonzero(rows == _NO_ROW)
        dots[new] = np.einsum("ij,ij->i", self.vectors(synsets[new]), targets[owners[new]])
        return np.asarray(dots, float)

    def estimates(self, synsets: np.ndarray, lemma: str | None = None) -> np.ndarray:
        """For synsets that are not in the model. A `lemma` is read in place of their own."""
        places = np.searchsorted(self._prepared["new"], synsets)
        lines, pos = unpack_strings(self._prepared["glosses"]), self._prepared["pos"]
        glosses = [Gloss(lines[place].split("\t"), pos[place]) for place in places]
        if lemma is not None:
            glosses = [Gloss([f"{lemma}:", *gloss.words[1:]], gloss.pos) for gloss in glosses]
        reading = read_glosses(self._encoder, glosses)
        vectors = reading @ self._gloss_map[: reading.shape[1]]
        return np.asarray(vectors + self._prepared["from_relatives"][places])

    def _estimated(self, synsets: list[int]) -> np.ndarray:
        """Glosses are read when first needed, since a large encoder would take long over all."""
        new_synsets = self._prepared["new"]
        unread = np.intersect1d(sorted(set(synsets).difference(self._estimates)), new_synsets)
        if len(unread):
            self._estimates.update(zip(unread.tolist(), self.estimates(unread), strict=True))
        # A candidate that stands for "no sense" has no synset, and so no vector.
        nothing = np.zeros(self._vectors.shape[1])
        return np.array([self._estimates.get(synset, nothing) for synset in synsets])


def _prepare(lexicon: Lexicon, model: Arrays) -> Arrays:
    """Each synset's row in the model, and what the estimates of the others start from."""
    rows = model_rows(lexicon, model)
    in_use = np.unique(lexicon.senses.synset)
    new = in_use[rows[in_use] == _NO_ROW]
    if not len(new):
        return {"row": rows, "new": new}
    glosses = glosses_of(lexicon, new)
    relatives = relatives_features(lexicon, model, rows, new)
    from_relatives = relatives @ model["gloss_head"][-relatives.shape[1] :]
    return {
        "row": rows,
        "new": new,
        "glosses": pack_strings("\t".join(gloss.words) for gloss in glosses),
        "pos": np.array([gloss.pos for gloss in glosses], np.int8),
        "from_relatives": from_relatives.astype(np.float16),
    }


def model_rows(lexicon: Lexicon, model: Arrays) -> np.ndarray:
    """Each synset's row in the model, found by its sense keys, which builds of WordNet share."""
    row_of_key = dict(zip(unpack_strings(model["keys"]), model["key_rows"].tolist(), strict=True))
    synset_of_key = synsets_by_key(lexicon)
    rows = np.full(lexicon.synset_count, _NO_ROW, np.int32)
    rows_of_keys = [row_of_key.get(key, _NO_ROW) for key in synset_of_key]
    np.maximum.at(rows, list(synset_of_key.values()), rows_of_keys)
    return rows


def synsets_by_key(lexicon: Lexicon) -> dict[str, int]:
    return dict(zip(*lexicon.table_columns(tables.senses, "key", "synset_id"), strict=True))


def glosses_of(lexicon: Lexicon, synsets: np.ndarray) -> list[Gloss]:
    columns = lexicon.table_columns(tables.synsets, "id", "lemmas", "definition", "pos")
    ids, lemmas, definitions, parts_of_speech = columns
    glosses = []
    for place in np.searchsorted(ids, synsets):
        lemma = " ".join(lemmas[place].partition(",")[0].split())
        definition = (definitions[place] or "-").split()[:_GLOSS_WORDS]
        pos = max(POS.find(parts_of_speech[place]), NOUN)
        glosses.append(Gloss([f"{lemma}:", *definition], pos))
    return glosses


def read_glosses(encoder: Encoder, glosses: Sequence[Gloss]) -> np.ndarray:
    """A row per gloss: the encoder's vector for its lemma, then the mean over all its words."""
    words = [word for gloss in glosses for word in gloss.words]
    by_gloss = Groups(np.array([len(gloss.words) for gloss in glosses]))
    lengths = np.array([len(word) for word in words])
    starts = Groups(lengths + 1).first
    ends = starts + lengths
    ends[by_gloss.first] -= 1  # The colon is no part of the lemma.
    spans = Spans(
        text=" ".join(words),
        sentence_starts=starts[by_gloss.first],
        passage_starts=starts[by_gloss.first],
        start=starts,
        end=ends,
        pos=by_gloss.spread(np.array([gloss.pos for gloss in glosses])),
    )
    vectors = encoder.vectors(spans).astype(float)
    means = np.add.reduceat(vectors, by_gloss.first) / by_gloss.sizes[:, None]
    return np.hstack([vectors[by_gloss.first], means])


def relatives_features(
    lexicon: Lexicon, model: Arrays, rows: np.ndarray, synsets: np.ndarray
) -> np.ndarray:
    """A row per synset: the mean vector of its hypernyms, that of all its relatives, and a 1."""
    known = np.flatnonzero(rows != _NO_ROW)
    known_vectors = model["vectors"][rows[known]] * model["scales"][rows[known], None]
    matrices = Matrices(lexicon)
    means = [
        sparse.rows_to_one(matrices.relations(names)[synsets][:, known]) @ known_vectors
        for names in (["hypernym", "similar"], RELATIONS)
    ]
    return np.hstack([*means, np.ones((len(synsets), 1))])
