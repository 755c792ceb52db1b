"""The analysis in progress: a decision for each token, which later steps revise."""

from dataclasses import dataclass

import numpy as np

from wsdengine.text.entry_index import NONE


@dataclass
class Units:
    """A value per token. A multiword is one unit, which is kept at its first token.

    `Words` explains the fields that the two have in common.
    """

    label: np.ndarray
    """One of the tagger's classes."""
    entry: np.ndarray
    """NONE for a unit that is to get no sense."""
    certainty: np.ndarray
    other_entry: np.ndarray
    other_share: np.ndarray
    last: np.ndarray
    """The unit's last token."""
    is_unit: np.ndarray
    """False for the later tokens of a unit."""
    kinds: np.ndarray
    letter_case: np.ndarray

    @property
    def is_single(self) -> np.ndarray:
        """Whether a token is a unit by itself."""
        return np.asarray(self.is_unit & (self.last == np.arange(len(self.last))))

    def settle(
        self, at: np.ndarray, entry: np.ndarray | int, certainty: np.ndarray | float
    ) -> None:
        """Give the units at some positions another entry, with no second reading."""
        self.entry[at] = entry
        self.other_entry[at] = NONE
        self.certainty[at] = certainty
