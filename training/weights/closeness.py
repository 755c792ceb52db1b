"""Which senses are hidden along with a right one, to imitate a wordnet that lacks it."""

import numpy as np

from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.lexicon.matrices import Matrices


class Closeness:
    """Two links take in parents, children, siblings, grandparents and groups of like verbs."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._links = Matrices(lexicon).relations(("hypernym", "hyponym", "similar", "also"))

    def are_close(self, synsets: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Flags those of `others` that are within two links of any of `synsets`."""
        one_link = self._links[synsets]
        close = np.concatenate([synsets, one_link.indices, (one_link @ self._links).indices])
        return np.isin(others, close)
