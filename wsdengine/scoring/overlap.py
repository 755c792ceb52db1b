"""Lesk's score: for each neighbour, the largest overlap with any of that neighbour's senses."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wsdengine.scoring.groups import Groups

Measure = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""From two signatures' dot product and squared lengths: for sets, shared words and sizes."""

MEASURES: dict[str, Measure] = {
    "count": lambda shared, a, b: shared,
    "cosine": lambda shared, a, b: shared / np.sqrt(a * b),
    "jaccard": lambda shared, a, b: shared / (a + b - shared),
    "dice": lambda shared, a, b: 2 * shared / (a + b),
}


@dataclass
class Overlaps:
    """`signatures` has a row per synset in play."""

    signatures: csr_array
    measure: Measure

    def __post_init__(self) -> None:
        self._squares = np.maximum(self.signatures.power(2).sum(1), 1e-9).astype(np.float32)

    def table(self, senses: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The overlap of each of `others` (rows) with each of `senses` (columns)."""
        shared = (self.signatures[others] @ self.signatures[senses].T).toarray()
        return self.measure(shared, self._squares[senses][None, :], self._squares[others][:, None])

    def best(self, senses: np.ndarray, others: np.ndarray, neighbours: Groups) -> np.ndarray:
        """For each neighbour (rows), whose senses are a group of `others`, and each of `senses`."""
        distinct, where = np.unique(senses, return_inverse=True)
        return np.maximum.reduceat(self.table(distinct, others), neighbours.first)[:, where]
