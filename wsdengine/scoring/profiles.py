"""Sense profiles: which words describe a sense, beyond what random gloss words would."""

import zlib
from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from wsdengine.scoring import sparse

# A profile mixes a synset's own gloss, its neighbours' and their neighbours'.
OWN, NEAR, FAR = 0.3, 0.35, 0.35
STRENGTH = 0.07
# Evidence is dropped when it is too weak for how rarely its word is met.
LEAST_EVIDENCE = 0.003
TOPICS = 160
BYTE_LIMIT = 127
_ROWS_AT_ONCE = 4000


def row_lengths(rows: np.ndarray) -> np.ndarray:
    """None is quite zero, so they are safe to divide by."""
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-18))


def unit_rows(rows: np.ndarray) -> np.ndarray:
    return np.asarray(rows / row_lengths(rows)[:, None])


class ProfileBuilder:
    """`glosses` is synsets by words, and `links` synsets by synsets."""

    def __init__(self, glosses: csr_array, links: csr_array) -> None:
        words = sparse.as_sets(glosses)
        self.glosses_with = words.sum(0)
        self.random_model = (np.maximum(self.glosses_with, 1) / max(words.nnz, 1)).astype(
            np.float32
        )
        self._own, self._links = sparse.rows_to_one(words), sparse.rows_to_one(links)
        self._near = self._links @ self._own

    def _evidence(self, profiles: csr_array) -> csr_array:
        ratio = profiles.data / self.random_model.take(profiles.indices)
        return sparse.with_data(profiles, np.log1p(np.float32(STRENGTH) * ratio))

    def evidence(self, synsets: np.ndarray, advance: Callable[[float], None]) -> csr_array:
        """A row per synset: log(1 + STRENGTH p(w|s) / b(w)), pruned."""
        onward = NEAR * self._own + FAR * self._near
        floor = np.minimum(LEAST_EVIDENCE / np.sqrt(self.random_model), 1)
        # Most cells are dropped, so the floor is applied to p(w|s), before the logarithm.
        least_share = np.expm1(floor) * self.random_model / np.float32(STRENGTH)
        parts = []
        for first in range(0, max(len(synsets), 1), _ROWS_AT_ONCE):
            rows = synsets[first : first + _ROWS_AT_ONCE]
            part = OWN * self._own[rows] + self._links[rows] @ onward
            part.data *= part.data >= least_share.take(part.indices)
            part.eliminate_zeros()
            part.sort_indices()
            parts.append(self._evidence(part))
            advance(first / max(len(synsets), 1))
        return vstack(parts, "csr")

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Latent semantic analysis of the glosses, so that related words count too.

        Each word's random start comes from its spelling, so two builds of one wordnet agree.
        """
        common = np.flatnonzero(self.glosses_with > 1)
        table = self._evidence((self._own + self._near) / 2)
        table = sparse.scale_rows(table, 1 / np.sqrt(table.power(2).sum(1) + 1e-9))[:, common]
        draws = np.random.default_rng(0).standard_normal((2, 1 << 13, TOPICS), np.float32)
        hashes = np.array([zlib.crc32(words[at].encode()) for at in common.tolist()], np.int64)
        basis = draws[0, hashes >> 19] + draws[1, hashes & 0x1FFF]
        # Two rounds of subspace iteration, each of which also makes the axes orthonormal.
        for _ in range(2):
            image = (table.T @ (table @ basis)).astype(np.float64)
            energy, axes = np.linalg.eigh(image.T @ image)
            energy = np.maximum(energy, 1e-6 * energy.max(initial=0) + 1e-30)
            basis = (image @ (axes / np.sqrt(energy))).astype(np.float32)
        vectors = np.zeros((len(self.random_model), TOPICS), np.float32)
        vectors[common] = unit_rows(basis * (energy**0.125).astype(np.float32))
        # Very common words say little about the topic.
        return np.asarray(vectors * (1e-3 / (1e-3 + self.random_model))[:, None])


def to_int8(vectors: np.ndarray) -> np.ndarray:
    largest = max(np.abs(vectors).max(initial=0), 1e-9)
    return np.asarray(np.rint(vectors * (BYTE_LIMIT / largest)), np.int8)


def row_dots(
    table: np.ndarray, rows: np.ndarray, vectors: np.ndarray, owners: np.ndarray
) -> np.ndarray:
    """table[rows[i]] · vectors[owners[i]], in pieces that stay in the processor's cache."""
    dots = np.zeros(len(rows), np.float32)
    for first in range(0, len(rows), 512):
        span = slice(first, first + 512)
        chosen = table.take(rows[span], 0).astype(np.float32)
        dots[span] = np.einsum("ij,ij->i", chosen, vectors.take(owners[span], 0))
    return dots
