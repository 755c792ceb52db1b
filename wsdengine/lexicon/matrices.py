"""A lexicon's relation and gloss-token tables as sparse matrices."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wsdengine.db import arrays, tables
from wsdengine.db.arrays import Arrays
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.scoring import sparse
from wsdengine.text.stopwords import STOP_WORDS
from wsdengine.text.tokens import gloss_words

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
_FAMILY = {kind: number for number, kinds in enumerate(RELATIONS.values()) for kind in kinds}
ALL_PARTS = (tables.LEMMAS, tables.DEFINITION, tables.EXAMPLES)


class Matrices:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.synsets = lexicon.synset_count
        self.entries = len(lexicon.senses.first) - 1

    def relations(self, names: Iterable[str]) -> csr_array:
        """Synsets by synsets: 1 where any of the named relations leads."""
        return sparse.as_sets(self._links("lexicon/relations", names, self.synsets))

    def entry_relatives(self, names: Iterable[str]) -> csr_array:
        """Entries by synsets: how many of the entry's senses lead there by the named relations."""
        return self._links("bags/entry_relatives", names, self.entries)

    def _links(self, statement: str, names: Iterable[str], height: int) -> csr_array:
        def build() -> Arrays:
            source, kinds, target, *count = self._lexicon.columns(statement)
            return {
                "source": np.array(source, np.int32),
                "family": np.array([_FAMILY.get(kind, -1) for kind in kinds], np.int8),
                "target": np.array(target, np.int32),
                "count": np.array(count[0] if count else np.ones(len(source)), np.int16),
            }

        links = self._lexicon.prepared(f"{statement} 1", build)
        chosen = np.isin(links["family"], [list(RELATIONS).index(name) for name in names])
        source, target, count = (links[name][chosen] for name in ("source", "target", "count"))
        return sparse.from_cells(source, target, (height, self.synsets), count)

    @cached_property
    def _tokens(self) -> Arrays:
        def build() -> Arrays:
            synsets, lists = self._lexicon.columns("lexicon/gloss_tokens")
            values, sizes = arrays.unpack(lists)
            part, term, count = values.reshape(-1, 3).T
            (terms,) = self._lexicon.own_columns(tables.terms, "term")
            return {
                "synset": np.repeat(np.array(synsets, np.int32), sizes // 3),
                "part": part.astype(np.int8),
                "term": term.astype(np.int32),
                "count": count.astype(np.int16),
                "terms": np.frombuffer("\n".join(terms).encode(), np.uint8),
            }

        return self._lexicon.prepared("gloss tokens 1", build)

    @cached_property
    def terms(self) -> list[str]:
        return self._tokens["terms"].tobytes().decode().split("\n")

    def glosses(self, parts: Sequence[int] = ALL_PARTS) -> csr_array:
        """Synsets by terms: how often each word comes in the chosen parts of the gloss."""
        chosen = np.isin(self._tokens["part"], parts)
        synset, term, count = (self._tokens[name][chosen] for name in ("synset", "term", "count"))
        return sparse.from_cells(synset, term, (self.synsets, len(self.terms)), count)

    def merging(self, rename: Callable[[str], str | None]) -> tuple[csr_array, list[str]]:
        """Terms by new terms, for the terms that `rename` keeps; and the new terms, sorted."""
        renamed = {old: new for old, term in enumerate(self.terms) if (new := rename(term))}
        names, columns = np.unique(np.array(list(renamed.values()), object), return_inverse=True)
        shape = len(self.terms), max(len(names), 1)
        return sparse.from_cells(np.array(list(renamed)), columns, shape), names.tolist()

    @cached_property
    def lemma_of_term(self) -> dict[str, str]:
        """For each term that the lexicon knows, the commonest lemma that it can be a form of."""

        def build() -> Arrays:
            index = self._lexicon.index

            def commonest(term: str) -> int:
                exact, bases = index.readings(term.removesuffix("'s"))
                found = [entry for entry in exact if entry >= 0] + [b[0] for b in bases if b]
                return max(found, key=weights.__getitem__, default=-1)

            weights = index.weights.tolist()
            return {"entry": np.array(list(map(commonest, self.terms)), np.int32)}

        if self._lexicon.row.glosses_from:  # the words are English, and the entries are not
            return {term: term for term in self.terms}
        entries = self._lexicon.prepared("term entries 1", build)["entry"].tolist()
        lemmas = self._lexicon.index.lemmas
        return {
            term: lemmas[entry]
            for term, entry in zip(self.terms, entries, strict=True)
            if entry >= 0
        }

    def content_lemma(self, term: str) -> str | None:
        """A gloss word's lemma, or None for a function word or a number."""
        lemma = self.lemma_of_term.get(term, term)
        is_content = len(term) > 1 and not term.isdigit()
        return lemma if is_content and term not in STOP_WORDS and lemma not in STOP_WORDS else None

    def entry_terms(self) -> csr_array:
        """Entries by terms: an entry's own words or, under borrowed glosses, its translations."""
        senses = self._lexicon.senses
        if self._lexicon.row.glosses_from:
            synsets = sparse.from_cells(senses.entry, senses.synset, (self.entries, self.synsets))
            return sparse.rows_to_one(synsets) @ sparse.as_sets(self.glosses([tables.LEMMAS]))
        number = {term: column for column, term in enumerate(self.terms)}
        cells: Any = [
            (entry, number[word])
            for entry, lemma in enumerate(self._lexicon.index.lemmas)
            for word in ((lemma,) if lemma in number else gloss_words(lemma))
            if word in number
        ]
        rows, columns = np.array(cells).T
        return sparse.as_sets(sparse.from_cells(rows, columns, (self.entries, len(number))))
