"""Lesk's gloss overlap as Ekedahl and Golub run it, with their future work as options.

A candidate scores, for each neighbouring word, the largest overlap between its own signature and
that of any of the neighbour's senses.
"""

import math
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wsdengine.lexicon.lexicon import Senses
from wsdengine.methods.base import Evidence, Method, Scores
from wsdengine.methods.batch import Batch
from wsdengine.methods.papers.lesk_signatures import LeskOptions, Signatures
from wsdengine.scoring import sparse
from wsdengine.scoring.groups import Groups
from wsdengine.scoring.overlap import BLOCK, MEASURES, Overlaps
from wsdengine.text.english.morphology import ADVERB

# How many words of candidates' signatures are compared at once. These stay in the cache.
_WORDS_AT_ONCE = 40_000


class Lesk(Method):
    name = "lesk"
    uses_supplement = False
    Options = LeskOptions  # type: ignore[assignment]

    @classmethod
    def needs_statistics(cls, options: Any) -> bool:
        return "collection" in (options.stop_words, options.tfidf)

    def prepare(self) -> None:
        self.signatures = Signatures(self.lexicon, self.options, self.statistics)
        if self.options.any_pos:
            self.senses = _across_parts_of_speech(self.senses, self.lexicon.index.lemmas)

    def score(self, batch: Batch) -> Scores:
        comparison = _Comparison(self, batch, self._neighbours(batch))
        sizes = comparison.signature_sizes()
        totals = np.zeros(len(batch.sense))
        step = BLOCK * math.ceil(_WORDS_AT_ONCE / BLOCK / max(sizes.mean(), 20))
        for first in range(0, len(totals), step):
            candidates = slice(first, first + step)
            totals[candidates] = comparison.totals(candidates)
        if self.options.by_length:
            totals /= np.maximum(sizes, 1)
        has_evidence = batch.candidates.sum(totals) > 0
        return Scores(totals, has_evidence, comparison.evidence)

    def _neighbours(self, batch: Batch) -> csr_array:
        """Targets by entries: how often each entry is among a target's neighbours."""
        if self.options.frame == "words":
            bags = batch.neighbour_bags(self.options.neighbours)
            return bags.counts[bags.of_target]
        bags = batch.window_bags(0) if self.options.frame == "sentence" else batch.paragraph_bags()
        counts = bags.counts[bags.of_target]
        # Neither the target itself nor any adverb is a neighbour.
        targets = sparse.from_cells(np.arange(counts.shape[0]), batch.targets.entry, counts.shape)
        counts = counts - targets
        counts.data[self.lexicon.index.pos[counts.indices] == ADVERB] = 0
        counts.eliminate_zeros()
        return counts


class _Comparison:
    """Compares the signatures of a batch's candidates with those of their neighbours' senses."""

    def __init__(self, method: Lesk, batch: Batch, neighbours: csr_array) -> None:
        self._method = method
        self._neighbours = neighbours
        self._target_of_candidate = batch.candidates.owner
        neighbour_synsets, _ = _synsets_of(np.unique(neighbours.indices), method.senses)
        synsets = np.union1d(batch.synset, neighbour_synsets)
        signatures = method.signatures.of(synsets)
        self._words = sparse.used_columns(signatures)
        signatures = sparse.narrowed(signatures, self._words)
        self._overlaps = Overlaps(signatures, MEASURES[method.options.overlap])
        self._row_of_synset = np.zeros(method.lexicon.synset_count, np.int32)
        self._row_of_synset[synsets] = np.arange(len(synsets))
        self._row_of_candidate = self._row_of_synset[batch.synset]

    def totals(self, candidates: slice) -> np.ndarray:
        """The scores of consecutive candidates.

        Targets that stand together share most of their neighbours. So the candidates are taken in
        blocks, and each block is compared with the neighbours of all of its targets.
        """
        target = self._target_of_candidate[candidates]
        block, place = np.divmod(np.arange(len(target)), BLOCK)
        # A share is those of a target's candidates that are in one block.
        begins_share = (place == 0) | (np.diff(target, prepend=-1) != 0)
        near = self._neighbours[target[begins_share]]
        if not near.nnz:
            return np.zeros(len(target))
        entry_count = near.shape[1]
        block_of_cell = np.repeat(block[begins_share], sparse.row_sizes(near))
        pairs, pair_of_cell = np.unique(
            block_of_cell * entry_count + near.indices, return_inverse=True
        )
        block_of_pair, entry_of_pair = np.divmod(pairs, entry_count)

        synsets, by_pair = _synsets_of(entry_of_pair, self._method.senses)
        overlaps = self._overlaps.table(
            self._row_of_candidate[candidates],
            self._row_of_synset[synsets],
            by_pair.spread(block_of_pair),
        )
        times_near = csr_array((near.data, pair_of_cell, near.indptr), (near.shape[0], len(pairs)))
        sums = times_near @ by_pair.max_of_rows(overlaps).astype(float)
        return np.asarray(sums[np.cumsum(begins_share) - 1, place])

    def signature_sizes(self) -> np.ndarray:
        """The number of words in each candidate's signature."""
        return np.asarray(sparse.row_sizes(self._overlaps.signatures)[self._row_of_candidate])

    def evidence(self, candidate: int) -> Evidence:
        """What each neighbour adds to a candidate's score, the most first."""
        signatures = self._overlaps.signatures
        candidate_row = self._row_of_candidate[[candidate]]
        neighbours = self._neighbours[[self._target_of_candidate[candidate]]]
        evidence: Evidence = []
        for entry, times_near in zip(neighbours.indices, neighbours.data, strict=True):
            synsets, _ = _synsets_of(np.array([entry]), self._method.senses)
            rows = self._row_of_synset[synsets]
            overlaps = self._overlaps.table(candidate_row, rows, np.zeros_like(rows))[:, 0]
            if overlaps.max() > 0:
                closest_row = rows[[overlaps.argmax()]]
                shared = signatures[candidate_row].multiply(signatures[closest_row])
                words = self._method.signatures.words(self._words[shared.indices])
                evidence.append(
                    {
                        "neighbour": self._method.lexicon.index.lemmas[entry],
                        "overlap": float(times_near * overlaps.max()),
                        "words": " ".join(words),
                    }
                )
        return sorted(evidence, key=lambda row: -row["overlap"])


def _synsets_of(entries: np.ndarray, senses: Senses) -> tuple[np.ndarray, Groups]:
    """The synsets of all these entries' senses, and their grouping by entry."""
    first = senses.first[entries]
    by_entry = Groups(senses.first[entries + 1] - first)
    return senses.synset[by_entry.counting_from(first)], by_entry


def _across_parts_of_speech(senses: Senses, lemmas: list[str]) -> Senses:
    """Each entry with its own senses, followed by those of the same lemma's other entries."""
    numbers: dict[str, int] = {}
    lemma_of_entry = np.array([numbers.setdefault(lemma, len(numbers)) for lemma in lemmas])
    lemma_of_sense = lemma_of_entry[senses.entry]
    senses_by_lemma = np.argsort(lemma_of_sense, kind="stable")
    by_lemma = Groups(np.bincount(lemma_of_sense, minlength=len(numbers)))

    by_entry = Groups(by_lemma.sizes[lemma_of_entry])
    positions = senses_by_lemma[by_entry.counting_from(by_lemma.first[lemma_of_entry])]
    is_borrowed = senses.entry[positions] != by_entry.owner
    positions = positions[np.lexsort((is_borrowed, by_entry.owner))]
    per_sense = {
        name: column[positions] for name, column in senses._asdict().items() if name != "first"
    }
    return Senses(first=by_entry.bounds, **per_sense)
