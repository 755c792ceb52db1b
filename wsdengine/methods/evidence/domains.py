"""Whether the passage is about the subject field to which the wordnet assigns a sense.

WordNet gives some senses a domain, such as computer science, law or baseball. In a passage with
many words of computing, a "client" is a program, however common the lawyer's client is elsewhere.
"""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from wsdengine.db.arrays import Arrays
from wsdengine.lexicon.matrices import Matrices
from wsdengine.methods.batch import Batch
from wsdengine.methods.evidence.base import EvidenceSource, Features
from wsdengine.scoring import sparse

_SMOOTHING = 0.7
"""Added to the words of a domain that are found and that are expected, so that one says little."""
_WORDS_THAT_TELL = 30
"""A passage of so many words is half as telling as a long one."""


class Domains(EvidenceSource):
    name = "domains"
    reads_context = True
    # A model that names them in its manifest overrides them.
    default_weights: ClassVar[Mapping[str, float]] = {"domain of the passage": 0.8, "jargon": -0.45}

    def prepare(self) -> None:
        arrays = self.lexicon.prepared("domains 1", self._build)
        self._of_synset = sparse.from_arrays(arrays, "synsets")
        self._of_entry = sparse.from_arrays(arrays, "entries")
        self._usual_share = arrays["usual share"]

    def _build(self) -> Arrays:
        """Which domains each synset has, and how likely a use of each entry is to be in each."""
        matrices, senses = Matrices(self.lexicon), self.lexicon.senses
        links = matrices.relations(["topic"])
        domains = sparse.used_columns(links)
        shape = matrices.synsets, len(domains)
        themselves = sparse.from_cells(domains, np.arange(len(domains)), shape)
        of_synset = sparse.as_sets(links[:, domains] + themselves)

        rank = np.arange(len(senses.entry)) - senses.first[senses.entry] + 1
        uses = senses.count_ + 1 / rank
        shape = matrices.entries, matrices.synsets
        senses_of_entry = sparse.from_cells(senses.entry, senses.synset, shape, uses)
        of_entry = sparse.rows_to_one(senses_of_entry) @ of_synset
        of_entry.sort_indices()
        uses_of_entry = senses_of_entry.sum(1)
        return {
            **sparse.to_arrays(sparse.rows_to_one(of_synset), "synsets"),
            **sparse.to_arrays(of_entry, "entries"),
            "usual share": uses_of_entry @ of_entry / uses_of_entry.sum(),
        }

    def features(self, batch: Batch) -> Features:
        candidates = batch.candidates
        has_domain = sparse.row_sizes(self._of_synset)[batch.synset] > 0
        chosen = np.flatnonzero(has_domain & candidates.spread(candidates.sizes > 1))
        support, jargon = np.zeros((2, len(batch.sense)))
        if len(chosen):
            bags = batch.passage_bags()
            counts = sparse.with_data(bags.counts, np.log2(1 + bags.counts.data))
            target = candidates.owner[chosen]
            passage, entry = bags.of_target[target], batch.targets.entry[target]
            other_words = counts.sum(1)[passage] - counts[passage, entry]
            domains = self._of_synset[batch.synset[chosen]]
            support[chosen] = self._support(domains, counts, passage, entry, other_words)
            jargon[chosen] = other_words / (other_words + _WORDS_THAT_TELL)
        return {"domain of the passage": support, "jargon": jargon}

    def _support(
        self,
        domains: csr_array,
        counts: csr_array,
        passage: np.ndarray,
        entry: np.ndarray,
        other_words: np.ndarray,
    ) -> np.ndarray:
        """Per row of `domains`, the log of how much commoner they are in its passage than usual."""
        row, domain = domains.nonzero()
        in_passage = (counts @ self._of_entry).toarray()[passage[row], domain]
        # A word is no evidence for its own senses.
        from_target = counts[passage, entry][row] * self._of_entry[entry[row], domain]
        found = np.maximum(in_passage - from_target, 0)
        expected = other_words[row] * self._usual_share[domain]
        ratios = np.log((found + _SMOOTHING) / (expected + _SMOOTHING))
        return np.asarray(sparse.with_data(domains, domains.data * ratios).sum(1))
