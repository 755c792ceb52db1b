"""How common each sense is today, by our labels of modern text. WordNet's counts are from 1961."""

import numpy as np

from wsdengine.methods.batch import Batch
from wsdengine.methods.evidence.base import EvidenceSource, Features


class ModernCounts(EvidenceSource):
    name = "modern counts"
    is_prior = True

    def prepare(self) -> None:
        self._count = self.model.small_reader.priors.modern_count

    def features(self, batch: Batch) -> Features:
        return {"modern count": np.log1p(self._count[batch.sense].astype(float))}
