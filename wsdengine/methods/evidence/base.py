"""What a source of evidence is."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wsdengine.methods.batch import Batch
from wsdengine.methods.loaded_model import LoadedModel

Features = dict[str, np.ndarray]
"""Arrays by name. A model holds a weight for each name."""


def _no_parts(candidate: int) -> dict[str, float]:
    return {}


@dataclass(frozen=True)
class Terms:
    """What one source adds to the candidates' scores."""

    values: Features
    """Each has a value per candidate, and is already weighted."""
    parts: Callable[[int], dict[str, float]] = _no_parts
    """Finer detail of one candidate's terms, which `explain` lists after them."""


class EvidenceSource:
    """Subclass this, with `name` and `features`, and list it in a method's `sources`."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when the features change, so that old runs are not resumed."""
    default_weights: ClassVar[Mapping[str, float]] = {}
    """The weights of the features that the model's manifest does not name."""
    is_prior: ClassVar[bool] = False
    """Whether it says how common a sense is. The option `prior` scales such sources."""
    reads_context: ClassVar[bool] = False
    """A word for which no such source finds anything is reported as a `fallback`."""

    def __init__(self, model: LoadedModel) -> None:
        self.model = model
        self.lexicon = model.lexicon
        self.prepare()

    @classmethod
    def fingerprint(cls) -> str:
        """What decides its answers, besides the lexicon and the model's files."""
        return json.dumps([cls.name, cls.version, dict(cls.default_weights)], sort_keys=True)

    def prepare(self) -> None:
        """Build whatever `features` needs from the lexicon. Called once in each process."""

    def features(self, batch: Batch) -> Features:
        """Evidence for each candidate against its rivals: arrays with a value per candidate."""
        raise NotImplementedError

    def log_chances(self, batch: Batch) -> np.ndarray | None:
        """Per candidate, the log of the chance that it fits, whatever its rivals; NaN if unknown.

        They inform confidence. Few sources can tell, and only the first that can is asked.
        """
        return None

    def terms(self, batch: Batch, weights: Mapping[str, float]) -> Terms:
        """Override this only where the weighted sum is quicker to find than its features."""
        features = self.features(batch)
        return Terms({name: weights[name] * values for name, values in features.items()})
