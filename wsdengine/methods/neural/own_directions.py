"""Where a user's own sense lies among a model's senses, by its definition and its examples."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa
from scipy.sparse import csr_array

from wsdengine.db import tables
from wsdengine.db.tables import GlossPart
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.lexicon.matrices import Matrices
from wsdengine.methods.neural.contexts import BLANK, ContextReader, use_in
from wsdengine.methods.neural.sense_vectors import SenseVectors
from wsdengine.methods.neural.uses import Use
from wsdengine.scoring import sparse
from wsdengine.scoring.profiles import unit_rows

_WEIGHT_OF_EXAMPLES = 1.4
"""What very many examples weigh, beside the definition's 1."""
_HALF_WAY_EXAMPLES = 2
"""So many examples have half of that weight."""
_RARE_WORD_GLOSSES = 3
"""A word that is in only so many glosses counts half."""
_SAMPLED_SENSES = 2000


class Direction(NamedTuple):
    vector: np.ndarray
    """It has length 1."""
    examples: float
    """From 0 for a definition alone toward 1 for very many examples."""


class _Gloss(NamedTuple):
    examples: str
    extension_id: int | None


class _GlossWords(NamedTuple):
    in_definition: csr_array
    """Synsets by words."""
    glosses_with: csr_array
    """Words by synsets."""


class OwnDirections:
    def __init__(self, lexicon: Lexicon, senses: SenseVectors, contexts: ContextReader) -> None:
        self._lexicon, self._senses, self._contexts = lexicon, senses, contexts
        self._known: dict[tuple[int, int], Direction] = {}

    def of(self, entry: int, synset: int) -> Direction:
        if (entry, synset) not in self._known:
            vector = _unit(self._reading(synset) + self._topic(synset))
            examples = self._examples(entry, synset)
            share = len(examples) / (len(examples) + _HALF_WAY_EXAMPLES)
            if examples:
                readings = unit_rows(self._contexts.without_word(examples).blank)
                vector = _unit(vector + _WEIGHT_OF_EXAMPLES * share * readings.mean(0))
            self._known[entry, synset] = Direction(vector, share)
        return self._known[entry, synset]

    @cached_property
    def sample(self) -> np.ndarray:
        """The directions of some of the model's senses, evenly spread over the lexicon."""
        synsets = np.unique(self._lexicon.senses.synset)
        synsets = synsets[:: len(synsets) // _SAMPLED_SENSES + 1]
        is_in_model = self._senses.is_in_model(synsets)
        return self._unit_vectors(synsets[is_in_model] if is_in_model.any() else synsets)

    def _reading(self, synset: int) -> np.ndarray:
        """The definition is read without its word, which would pull it toward the known senses."""
        synsets = np.array([synset])
        if self._senses.is_in_model(synsets).all():  # The user added a word to a known synset.
            return np.asarray(self._unit_vectors(synsets)[0])
        return _unit(self._senses.estimates(synsets, lemma=BLANK)[0])

    def _topic(self, synset: int) -> np.ndarray:
        """The mean direction of the senses whose glosses share a word with this definition.

        The encoder reads a definition mostly for its kind of thing. This adds its field: the word
        "lawsuit" points toward all the senses that are explained with that word.
        """
        words = self._gloss_words
        usual = self.sample.mean(0)
        topic = np.zeros(len(usual))
        for word in words.in_definition[[synset]].indices:
            synsets = words.glosses_with[[word]].indices
            synsets = synsets[self._senses.is_in_model(synsets)]
            departures = self._unit_vectors(synsets) - usual
            direction = departures.sum(0) / (len(synsets) + _RARE_WORD_GLOSSES)
            # A word of one field has senses that agree, and so a long mean. It counts the more.
            topic += np.linalg.norm(direction) * direction
        return _unit(topic)

    @cached_property
    def _gloss_words(self) -> _GlossWords:
        matrices = Matrices(self._lexicon)
        merging, _ = matrices.merging(matrices.content_lemma)
        return _GlossWords(
            in_definition=sparse.as_sets(matrices.glosses([GlossPart.DEFINITION]) @ merging),
            glosses_with=(matrices.glosses() @ merging).T.tocsr(),
        )

    def _unit_vectors(self, synsets: np.ndarray) -> np.ndarray:
        return unit_rows(self._senses.vectors(synsets).astype(float))

    def _examples(self, entry: int, synset: int) -> list[Use]:
        """The user's examples. Those of a WordNet synset are about its other words."""
        query = sa.select(*tables.synsets.c[_Gloss._fields]).filter_by(id=synset)
        with self._lexicon.database.read() as session:
            gloss = session.one_as(_Gloss, query)
        examples = gloss.examples.splitlines() if gloss.extension_id else []
        return [self._use_in(example, entry) for example in examples]

    def _use_in(self, example: str, entry: int) -> Use:
        """An example that lacks the word is read as if it followed the word and a colon."""
        index = self._lexicon.index
        lemma, pos = index.lemmas[entry], int(index.pos[entry])
        after_lemma = Use(f"{lemma}: {example}", [0], 0, len(lemma), pos)
        return use_in(example, entry, index) or after_lemma


def _unit(vector: np.ndarray) -> np.ndarray:
    return np.asarray(unit_rows(vector[None])[0])
