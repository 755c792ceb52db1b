"""The options of `lesk`, and the signatures that they define.

A sense's signature is the set of words in its gloss and in the glosses of its relatives.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from scipy.sparse import csr_array

from wsdengine.db.arrays import Arrays
from wsdengine.db.tables import GlossPart
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.lexicon.matrices import ALL_PARTS, Matrices
from wsdengine.methods.options import Between, Relations
from wsdengine.packing import pack_strings, unpack_strings
from wsdengine.scoring import sparse
from wsdengine.text.english.stopwords import STOP_WORDS

_COLLECTION_STOP_WORDS = 100


@dataclass(frozen=True)
class LeskOptions:
    """The defaults are the paper's. docs/papers.md explains each option."""

    relations: Relations = ("hypernym",)
    depth: Annotated[int, Between(0, 20)] = 2
    examples: bool = True
    min_length: Annotated[int, Between(1, 20)] = 4
    stop_words: Literal["none", "standard", "collection"] = "none"
    word_form: Literal["written", "stem", "lemma"] = "written"
    content_only: bool = False
    frame: Literal["words", "sentence", "paragraph"] = "words"
    neighbours: Annotated[int, Between(1, 25)] = 5
    tfidf: Literal["none", "glosses", "collection"] = "none"
    by_length: bool = False
    overlap: Literal["count", "cosine", "jaccard", "dice"] = "count"
    any_pos: bool = False


class Signatures:
    """Builds signatures on request, since those of every synset at once would fill the memory."""

    def __init__(self, lexicon: Lexicon, options: LeskOptions, statistics: Arrays | None) -> None:
        self._depth = options.depth
        matrices = Matrices(lexicon)
        self._links = matrices.relations(options.relations)
        word_of_term, self._words = matrices.merging(
            _term_filter(lexicon, matrices, options, statistics)
        )
        parts = ALL_PARTS if options.examples else (GlossPart.LEMMAS, GlossPart.DEFINITION)
        self._glosses = matrices.glosses(parts) @ word_of_term
        self._weights = None
        if options.tfidf == "glosses":
            self._weights = _rarity_in_glosses(self._glosses)
        elif options.tfidf == "collection" and statistics:
            self._weights = _rarity_in_collection(matrices, statistics, word_of_term)

    def of(self, synsets: np.ndarray) -> csr_array:
        """A row of words for each of `synsets`."""
        shape = (len(synsets), self._links.shape[0])
        reached = sparse.from_cells(np.arange(len(synsets)), synsets, shape)
        newly_reached = reached
        for _ in range(self._depth):
            one_step_on = sparse.as_sets(newly_reached @ self._links)
            newly_reached = one_step_on - one_step_on.multiply(reached)
            reached = reached + newly_reached
        counts = reached @ self._glosses
        if self._weights is None:
            return sparse.as_sets(counts)
        counts.sort_indices()  # Sums of weights must not depend on the batch.
        return sparse.with_data(counts, counts.data * self._weights[counts.indices])

    def words(self, columns: np.ndarray) -> list[str]:
        return sorted(self._words[column] for column in columns)


def _term_filter(
    lexicon: Lexicon, matrices: Matrices, options: LeskOptions, statistics: Arrays | None
) -> Callable[[str], str | None]:
    """A function from a term, which is a word as a gloss writes it, to what it counts as."""
    stop_words = set() if options.stop_words == "none" else set(STOP_WORDS)
    if options.stop_words == "collection" and statistics:
        stop_words |= _commonest_in_collection(matrices, statistics)
    forms: dict[str, str] = {}
    if options.word_form == "lemma":
        forms = matrices.lemma_of_term
    elif options.word_form == "stem":
        forms = _stems(lexicon, matrices.terms)

    def is_content_word(term: str) -> bool:
        return term in matrices.lemma_of_term and bool(matrices.content_lemma(term))

    def counts_as(term: str) -> str | None:
        if len(term) < options.min_length or term in stop_words:
            return None
        if options.content_only and not is_content_word(term):
            return None
        return forms.get(term, term)

    return counts_as


def _stems(lexicon: Lexicon, terms: list[str]) -> dict[str, str]:
    def build() -> Arrays:
        import snowballstemmer

        return {"stems": pack_strings(snowballstemmer.stemmer("english").stemWords(terms))}

    stems = unpack_strings(lexicon.prepared("stems 1", build)["stems"])
    return dict(zip(terms, stems, strict=True))


def _commonest_in_collection(matrices: Matrices, statistics: Arrays) -> set[str]:
    """The terms that the corpus uses most, with their other inflected forms."""
    counts = _statistic_by_term(matrices, statistics, "occurrences")
    used = [(-count, term) for count, term in zip(counts, matrices.terms, strict=True) if count]
    lemmas = {matrices.content_lemma(term) for _, term in sorted(used)[:_COLLECTION_STOP_WORDS]}
    lemmas.discard(None)
    return {term for term in matrices.terms if matrices.content_lemma(term) in lemmas}


def _rarity_in_glosses(glosses: csr_array) -> np.ndarray:
    """Each word's inverse document frequency, with a gloss as a document."""
    all_glosses = np.count_nonzero(sparse.row_sizes(glosses))
    glosses_with_word = np.bincount(glosses.indices, minlength=glosses.shape[1])
    return np.asarray(np.log((all_glosses + 1) / (glosses_with_word + 1)))


def _rarity_in_collection(
    matrices: Matrices, statistics: Arrays, word_of_term: csr_array
) -> np.ndarray:
    """Each word's inverse document frequency in the corpus."""
    all_documents = statistics["all_documents"].max(initial=0)
    documents_with_word = _statistic_by_term(matrices, statistics, "documents") @ word_of_term
    # A document is counted once for each entry that it has, so the sum can exceed them all.
    documents_with_word = np.minimum(documents_with_word, all_documents)
    return np.asarray(1 + np.log((all_documents + 1) / (documents_with_word + 1)))


def _statistic_by_term(matrices: Matrices, statistics: Arrays, name: str) -> np.ndarray:
    """A corpus statistic for each term. An inflected term takes that of its lemma."""
    by_entry = np.zeros(matrices.entries)
    by_entry[statistics["entry"]] = statistics[name]
    lemma_of_term, _ = matrices.merging(lambda term: matrices.lemma_of_term.get(term, term))
    by_lemma = by_entry @ matrices.entry_terms() @ lemma_of_term
    return np.asarray(lemma_of_term @ by_lemma)
