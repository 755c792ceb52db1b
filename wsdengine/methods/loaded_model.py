"""A model in memory, ready for one lexicon."""

from functools import cached_property
from typing import TYPE_CHECKING

from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.model import Model

if TYPE_CHECKING:
    from wsdengine.methods.neural.sense_reader import SenseReader


class LoadedModel:
    """A model at work on one lexicon. The sources of one method share it."""

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self._model = model
        self.lexicon = lexicon
        self.weights = model.manifest.weights["counts" if lexicon.has_counts else "ranks"]
        self.has_encoder = model.manifest.encoder is not None

    @cached_property
    def reader(self) -> "SenseReader":
        """The encoder with the senses' vectors. Only a model that `has_encoder` has one."""
        from wsdengine.methods.neural.sense_reader import SenseReader

        return SenseReader(self._model, self.lexicon)

    @cached_property
    def companion(self) -> "SenseReader | None":
        model = self._model.companion
        return LoadedModel(model, self.lexicon).reader if model else None

    @property
    def small_reader(self) -> "SenseReader":
        """It alone has the senses' priors, which come from reading millions of words."""
        return self.companion or self.reader
