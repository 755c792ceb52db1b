"""A lexicon's relation and gloss-token tables as sparse matrices."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from wsdengine.db import arrays, tables
from wsdengine.db.arrays import Arrays
from wsdengine.db.tables import GlossPart
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.packing import pack_strings, unpack_strings
from wsdengine.scoring import sparse
from wsdengine.text.english.stopwords import STOP_WORDS
from wsdengine.text.entry_index import NONE
from wsdengine.text.segmenting.tokens import gloss_words

# The names by which options choose relations, and the WN-LMF types that each stands for.
RELATIONS = {
    "hypernym": ("hypernym", "instance_hypernym"),
    "hyponym": ("hyponym", "instance_hyponym"),
    "antonym": ("antonym",),
    "similar": ("similar",),
    "meronym": ("mero_member", "mero_part", "mero_substance", "meronym"),
    "holonym": ("holo_member", "holo_part", "holo_substance", "holonym"),
    "derivation": ("derivation",),
    "pertainym": ("pertainym", "participle"),
    "attribute": ("attribute",),
    "also": ("also",),
    "entailment": ("entails", "causes", "is_entailed_by", "is_caused_by"),
    "topic": ("domain_topic",),
    "topic-member": ("has_domain_topic",),
    "region": ("domain_region", "has_domain_region"),
    "usage": ("exemplifies", "is_exemplified_by"),
}
_FAMILY_OF_TYPE = {
    kind: family for family, kinds in enumerate(RELATIONS.values()) for kind in kinds
}
ALL_PARTS = tuple(GlossPart)


class Matrices:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.synsets = lexicon.synset_count
        self.entries = len(lexicon.senses.first) - 1

    def relations(self, names: Iterable[str]) -> csr_array:
        """Synsets by synsets: 1 where any of the named relations leads."""

        def build() -> Arrays:
            sources, kinds, targets = self._lexicon.columns("lexicon/relations")
            return _link_arrays(sources, kinds, targets, [1] * len(sources))

        links = self._lexicon.intermediate("lexicon/relations 1", build)
        return sparse.as_sets(self._chosen_links(links, names, self.synsets))

    def entry_relatives(self, names: Iterable[str]) -> csr_array:
        """Entries by synsets: how many of the entry's senses lead there by the named relations."""

        def build() -> Arrays:
            sources, kinds, targets, counts = self._lexicon.columns("bags/entry_relatives")
            return _link_arrays(sources, kinds, targets, counts)

        links = self._lexicon.prepared("bags/entry_relatives 1", build)
        return self._chosen_links(links, names, self.entries)

    def _chosen_links(self, links: Arrays, names: Iterable[str], height: int) -> csr_array:
        chosen = np.isin(links["family"], [list(RELATIONS).index(name) for name in names])
        shape = height, self.synsets
        return sparse.from_cells(
            links["source"][chosen], links["target"][chosen], shape, links["count"][chosen]
        )

    @cached_property
    def _tokens(self) -> Arrays:
        def build() -> Arrays:
            synsets, *lists_by_part = self._lexicon.columns("lexicon/gloss_tokens")
            (terms,) = self._lexicon.table_columns(tables.terms, "term")
            unpacked = [arrays.unpack(lists) for lists in lists_by_part]
            # The words of glosses that are left out, as the supplement's may be, go with them.
            is_used = np.zeros(len(terms), bool)
            for term_ids, _ in unpacked:
                is_used[term_ids] = True
            column_of_term = np.cumsum(is_used) - 1
            shape = self.synsets, int(is_used.sum())
            tokens = {"terms": pack_strings(compress(terms, is_used))}
            for part, (term_ids, sizes) in zip(GlossPart, unpacked, strict=True):
                synset_ids = np.repeat(np.array(synsets), sizes)
                counts = sparse.from_cells(synset_ids, column_of_term[term_ids], shape)
                tokens |= sparse.to_arrays(counts, part.name)
            return tokens

        return self._lexicon.intermediate("gloss tokens 2", build)

    @cached_property
    def terms(self) -> list[str]:
        """The words that glosses are made of, by id."""
        return unpack_strings(self._tokens["terms"])

    def glosses(self, parts: Sequence[GlossPart] = ALL_PARTS) -> csr_array:
        """Synsets by terms: how often each word comes in the chosen parts of the gloss."""
        counts = csr_array((self.synsets, len(self.terms)), dtype=np.float32)
        for part in parts:
            of_part = sparse.from_arrays(self._tokens, part.name)
            # A lexicon that was loaded since these were stored has added synsets.
            of_part.resize(counts.shape)
            counts += of_part
        return counts

    def merging(self, rename: Callable[[str], str | None]) -> tuple[csr_array, list[str]]:
        """Terms by new terms, for the terms that `rename` keeps; and the new terms, sorted."""
        renamed = {term_id: new for term_id, term in enumerate(self.terms) if (new := rename(term))}
        names, columns = np.unique(np.array(list(renamed.values()), object), return_inverse=True)
        shape = len(self.terms), max(len(names), 1)
        return sparse.from_cells(np.array(list(renamed)), columns, shape), names.tolist()

    @cached_property
    def lemma_of_term(self) -> dict[str, str]:
        """For each term that the lexicon knows, the commonest lemma that it can be a form of."""
        if self._lexicon.row.glosses_from:  # the words are English, and the entries are not
            return {term: term for term in self.terms}
        entries = self._lexicon.intermediate("term entries 1", self._commonest_entries)["entry"]
        lemmas = self._lexicon.index.lemmas
        return {
            term: lemmas[entry]
            for term, entry in zip(self.terms, entries.tolist(), strict=True)
            if entry != NONE
        }

    def _commonest_entries(self) -> Arrays:
        index = self._lexicon.index
        weights = index.weights.tolist()
        commonest = []
        for term in self.terms:
            exact, bases_by_pos = index.readings(term.removesuffix("'s"))
            entries = [entry for entry in exact if entry != NONE]
            entries += [bases[0] for bases in bases_by_pos if bases]
            commonest.append(max(entries, key=lambda entry: weights[entry], default=NONE))
        return {"entry": np.array(commonest, np.int32)}

    def content_lemma(self, term: str) -> str | None:
        """A gloss word's lemma, or None for a function word or a number."""
        lemma = self.lemma_of_term.get(term, term)
        if len(term) < 2 or term.isdigit() or term in STOP_WORDS or lemma in STOP_WORDS:
            return None
        return lemma

    def entry_terms(self) -> csr_array:
        """Entries by terms: an entry's own words or, under borrowed glosses, its translations."""
        if self._lexicon.row.glosses_from:
            senses = self._lexicon.senses
            synsets = sparse.from_cells(senses.entry, senses.synset, (self.entries, self.synsets))
            return sparse.rows_to_one(synsets) @ sparse.as_sets(self.glosses([GlossPart.LEMMAS]))
        term_ids = {term: term_id for term_id, term in enumerate(self.terms)}
        rows, columns = [], []
        for entry, lemma in enumerate(self._lexicon.index.lemmas):
            words = [lemma] if lemma in term_ids else gloss_words(lemma)
            for word in words:
                if word in term_ids:
                    rows.append(entry)
                    columns.append(term_ids[word])
        shape = self.entries, len(term_ids)
        return sparse.as_sets(sparse.from_cells(np.array(rows), np.array(columns), shape))


def _link_arrays(
    sources: Sequence[int], kinds: Sequence[str], targets: Sequence[int], counts: Sequence[int]
) -> Arrays:
    return {
        "source": np.array(sources, np.int32),
        "family": np.array([_FAMILY_OF_TYPE.get(kind, NONE) for kind in kinds], np.int8),
        "target": np.array(targets, np.int32),
        "count": np.array(counts, np.int16),
    }
