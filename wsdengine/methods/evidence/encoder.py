"""How well each sense's vector agrees with the encoder's reading of the word in its context."""

import numpy as np

from wsdengine.methods.batch import Batch
from wsdengine.methods.evidence.base import EvidenceSource, Features


class EncoderEvidence(EvidenceSource):
    name = "encoder"
    reads_context = True

    def prepare(self) -> None:
        self._reader = self.model.reader
        self._companion = self.model.companion
        self._small = self.model.small_reader
        self._levels = self._small.priors.level

    def features(self, batch: Batch) -> Features:
        features = {"encoder": self._reader.agreement(batch)}
        if self._companion:
            features["small encoder"] = self._companion.agreement(batch)
        return features

    def log_chances(self, batch: Batch) -> np.ndarray:
        return np.asarray(self._small.agreement(batch) + self._levels[batch.sense])
