"""A model's encoder and its senses' vectors, which lie in one space."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.batch import Batch
from wsdengine.methods.model import Model
from wsdengine.methods.neural import sense_priors
from wsdengine.methods.neural.encoder import open_encoder
from wsdengine.methods.neural.pieces import Spans
from wsdengine.methods.neural.sense_vectors import SenseVectors


class SenseReader:
    """It keeps its reading of a batch while the batch lives, since several sources want it."""

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        described = model.manifest.encoder or {}
        self.encoder = open_encoder(model.folder, model.provider, model.encoder_folder, **described)
        self.senses = SenseVectors(lexicon, model.folder, self.encoder)
        self._lexicon, self._folder = lexicon, model.folder
        self._vectors: WeakKeyDictionary[Batch, np.ndarray] = WeakKeyDictionary()
        self._dots: WeakKeyDictionary[Batch, np.ndarray] = WeakKeyDictionary()

    def context_vectors(self, batch: Batch) -> np.ndarray:
        """A row per target."""
        if batch not in self._vectors:
            self._vectors[batch] = self.encoder.vectors(target_spans(batch, self._lexicon))
        return self._vectors[batch]

    def agreement(self, batch: Batch) -> np.ndarray:
        """Per candidate, the dot product of its vector and its target's."""
        if batch not in self._dots:
            vectors = self.context_vectors(batch)
            self._dots[batch] = self.senses.dots(batch.synset, vectors, batch.candidates.owner)
        return self._dots[batch]

    @cached_property
    def priors(self) -> sense_priors.SensePriors:
        return sense_priors.read(self._lexicon, self._folder)


def target_spans(batch: Batch, lexicon: Lexicon) -> Spans:
    """A batch's targets as an encoder takes them."""
    joined, targets = batch.text, batch.targets
    start = targets.start + joined.shift[targets.passage]
    lengths = np.fromiter(map(len, targets.word), np.int64, len(targets))
    return Spans(
        text=joined.text,
        sentence_starts=joined.sentence_starts,
        passage_starts=joined.passage_starts,
        start=start,
        end=start + lengths,
        pos=lexicon.index.pos[targets.entry],
    )
