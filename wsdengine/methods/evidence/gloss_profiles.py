"""Prepare a lexicon's sense profiles: which words speak for each synset, and how strongly."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wsdengine.db.arrays import Arrays
from wsdengine.db.tables import GlossPart
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.lexicon.matrices import RELATIONS, Matrices
from wsdengine.packing import pack_strings
from wsdengine.scoring import profiles, sparse

VERSION = 4
"""Raise it when the profiles change, as they do with the stop words."""
EVIDENCE_STEP = 0.04
"""Evidence is kept as a byte that counts steps of this size, since a float takes four bytes."""

_MENTION_WEIGHT = 0.3
"""How much the usual sense of a word in a definition counts, beside a relation's 1."""
_USUAL_SHARE = 0.61
"""The share of a word's uses that makes a sense its usual one."""
_STAGE = "Preparing sense profiles"


class Profiles(NamedTuple):
    """Words are the lemmatised content words of the glosses."""

    row: np.ndarray
    """Each synset's row in `evidence`, `breadth` and `sense_vectors`."""
    evidence: csr_array
    """How strongly each word speaks for each synset, in steps of `EVIDENCE_STEP`."""
    breadth: np.ndarray
    """The evidence that a random word would give: a broad profile matches anything."""
    sense_vectors: np.ndarray
    word_vectors: np.ndarray
    """Topics, in bytes, so that related words count too."""
    entry_words: csr_array
    """The words that each entry consists of."""
    names: np.ndarray
    """The words' spellings, packed."""

    @classmethod
    def of(cls, lexicon: Lexicon) -> "Profiles":
        stored = lexicon.prepared(f"profiles {VERSION}", lambda: _build(lexicon))
        return cls(
            row=stored["row"],
            evidence=sparse.from_arrays(stored, "evidence"),
            breadth=stored["breadth"],
            sense_vectors=stored["sense_vectors"],
            word_vectors=stored["word_vectors"],
            entry_words=sparse.from_arrays(stored, "entry_words"),
            names=stored["names"],
        )


def _build(lexicon: Lexicon) -> Arrays:
    progress = lexicon.progress
    progress(_STAGE, 0, 100)
    matrices = Matrices(lexicon)
    merging, names = matrices.merging(matrices.content_lemma)
    entry_words = matrices.entry_terms() @ merging
    entry_words.data = np.minimum(entry_words.data, 1)
    entry_words.sort_indices()
    definitions = sparse.as_sets(matrices.glosses([GlossPart.DEFINITION]) @ merging)
    mentions = definitions @ _usual_senses(lexicon, entry_words)
    links = matrices.relations(RELATIONS) + np.float32(_MENTION_WEIGHT) * sparse.as_sets(mentions)
    builder = profiles.ProfileBuilder(matrices.glosses() @ merging, links)
    progress(_STAGE, 25, 100)
    word_vectors = builder.word_vectors(names)  # It comes first, as it needs the most memory.

    # Only the synsets that can have rivals need a profile. The others share an empty last row.
    senses = lexicon.senses
    of_rival_lemmas = senses.synset[np.isin(senses.entry, lexicon.index.rival_entries())]
    wanted = np.union1d(lexicon.ambiguous_synsets, of_rival_lemmas)
    evidence = builder.evidence(wanted, lambda share: progress(_STAGE, 55 + int(30 * share), 100))
    evidence.resize((len(wanted) + 1, evidence.shape[1]))
    row = np.full(lexicon.synset_count, len(wanted), np.int32)
    row[wanted] = np.arange(len(wanted))
    breadth = evidence @ builder.random_model
    del builder
    sense_vectors = profiles.unit_rows(evidence @ word_vectors)
    progress(_STAGE, 90, 100)
    return {
        **sparse.to_arrays(_in_steps(evidence), "evidence"),
        **sparse.to_arrays(entry_words, "entry_words"),
        "row": row,
        "breadth": breadth,
        "word_vectors": profiles.to_int8(word_vectors),
        "sense_vectors": np.rint(profiles.BYTE_LIMIT * sense_vectors).astype(np.int8),
        "names": pack_strings(names),
    }


def _in_steps(evidence: csr_array) -> csr_array:
    steps = np.rint(evidence.data / EVIDENCE_STEP).clip(1, 255).astype(np.uint8)
    return csr_array((steps, evidence.indices, evidence.indptr), evidence.shape)


def _usual_senses(lexicon: Lexicon, entry_words: csr_array) -> csr_array:
    """Words by synsets, where one synset has most of a word's uses: a gloss's word links to it."""
    senses = lexicon.senses
    is_one_word = np.array([lemma.isalpha() for lemma in lexicon.index.lemmas])
    chosen = (is_one_word & (sparse.row_sizes(entry_words) == 1))[senses.entry]
    words = entry_words.indices[entry_words.indptr[senses.entry[chosen]]]
    shape = entry_words.shape[1], lexicon.synset_count
    counts = sparse.from_cells(words, senses.synset[chosen], shape, senses.count_[chosen] + 1)
    shares = sparse.rows_to_one(counts)
    shares.data[shares.data <= _USUAL_SHARE] = 0
    shares.eliminate_zeros()
    return shares
