"""Lesk's score: for each neighbour, the largest overlap with any of that neighbour's senses."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from wsdengine.scoring import sparse

BLOCK = 48
"""How many senses are compared with the same other senses."""
_LARGEST_SMALL_SET = 1 << 14

Measure = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""An overlap, from the number of words that two signatures share and from the size of each.

Where words have weights, these are the signatures' dot product and their squared lengths.
"""

MEASURES: dict[str, Measure] = {
    "count": lambda shared, size, other_size: shared,
    "cosine": lambda shared, size, other_size: shared / np.sqrt(size * other_size),
    "jaccard": lambda shared, size, other_size: shared / (size + other_size - shared),
    "dice": lambda shared, size, other_size: 2 * shared / (size + other_size),
}


class Overlaps:
    """Overlaps between the rows of `signatures`, a matrix of synsets by words."""

    def __init__(self, signatures: csr_array, measure: Measure) -> None:
        self._measure = measure
        # An empty signature gets a tiny size, so that no measure divides by zero.
        squares = sparse.with_data(signatures, signatures.data**2)
        self._sizes = np.maximum(squares.sum(1), 1e-9).astype(np.float32)
        # Counts of shared words are found twice as quickly in small integers, where they fit.
        are_small_sets = (signatures.data == 1).all() and (self._sizes < _LARGEST_SMALL_SET).all()
        values = signatures.data.astype(np.int16) if are_small_sets else signatures.data
        self.signatures = csr_array(
            (values, signatures.indices, signatures.indptr), signatures.shape
        )

    def table(self, senses: np.ndarray, others: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        """The overlap of each of `others` (rows) with a block of `senses` (columns).

        `senses` is cut into blocks of `BLOCK`, and `blocks` names one for each of `others`.
        """
        block_count = -(-len(senses) // BLOCK)
        sizes = np.resize(self._sizes[senses], (block_count, BLOCK)).take(blocks, 0)
        shared = self._shared(senses, others, blocks, block_count)
        return self._measure(shared, sizes, self._sizes[others][:, None])

    def _shared(
        self, senses: np.ndarray, others: np.ndarray, blocks: np.ndarray, block_count: int
    ) -> np.ndarray:
        """Dot products, by one product of a sparse and a dense matrix, which is the quickest kind.

        The dense matrix has a column for each place in a block, and a line for each word of each
        block. Its line 0 stays empty, and stands for all the words that a block lacks.
        """
        ours, theirs = self.signatures[senses], self.signatures[others]
        word_count = self.signatures.shape[1]
        block, place = np.divmod(np.arange(len(senses)), BLOCK)
        our_sizes = sparse.row_sizes(ours)
        our_words = ours.indices + np.repeat(block * word_count, our_sizes)
        their_words = theirs.indices + np.repeat(blocks * word_count, sparse.row_sizes(theirs))

        # A word that several senses of a block have ends up with the last line that it is given.
        line_of_word = np.zeros(block_count * word_count, np.int32)
        line_of_word[our_words] = np.arange(1, len(our_words) + 1)
        dense = np.zeros((len(our_words) + 1, BLOCK), ours.dtype)
        dense[line_of_word.take(our_words), np.repeat(place, our_sizes)] = ours.data
        by_line = (theirs.data, line_of_word.take(their_words), theirs.indptr)
        return np.asarray(csr_array(by_line, (len(others), len(dense))) @ dense)
