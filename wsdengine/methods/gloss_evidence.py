"""Weigh SQL's sentence, window and passage bags against each candidate's profile."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wsdengine.db import tables
from wsdengine.db.arrays import Arrays
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.lexicon.matrices import RELATIONS, Matrices
from wsdengine.methods.batch import Batch
from wsdengine.records import Progress
from wsdengine.scoring import profiles, sparse

WINDOW = 2
_MENTION_WEIGHT = 0.3
_STAGE = "Preparing sense profiles"


@dataclass(frozen=True)
class Weighed:
    """Per candidate: evidence from the very words, and from words of a related topic."""

    exact: np.ndarray
    topical: np.ndarray
    words: Callable[[int], list[tuple[str, float]]]


class GlossEvidence:
    FRAMES = ("sentence", "window", "passage", "sentence topic", "window topic")

    def __init__(self, lexicon: Lexicon) -> None:
        stored = lexicon.prepared("profiles 1", lambda: _build(lexicon, lexicon.progress))
        self._evidence = sparse.from_arrays(stored, "evidence")
        self._entry_words = sparse.from_arrays(stored, "entry_words")
        self._row, self._breadth = stored["row"], stored["breadth"]
        self._word_vectors, self._sense_vectors = stored["word_vectors"], stored["sense_vectors"]
        self._names = stored["names"]

    def breadth(self, batch: Batch) -> np.ndarray:
        """The evidence that a random word would give: a broad profile matches anything."""
        return np.asarray(self._breadth[self._row[batch.synset]], float)

    def weigh(self, batch: Batch, weights: Mapping[str, float]) -> Weighed:
        sentences, passages = batch.window_bags(0), batch.passage_bags()
        sentence, window, passage = (
            bags.counts @ self._entry_words
            for bags in (sentences, batch.window_bags(WINDOW), passages)
        )
        sentence, window, passage = (sparse.damped(bag) for bag in (sentence, window, passage))
        passage = sparse.scale_rows(passage, 1 / np.sqrt(np.maximum(sparse.row_sizes(passage), 1)))
        passage_of = np.zeros(sentence.shape[0], np.int64)
        passage_of[sentences.of_target] = passages.of_target
        context = (
            np.float32(weights["sentence"]) * sparse.as_sets(sentence)
            + np.float32(weights["window"]) * sparse.as_sets(window)
            + (np.float32(weights["passage"]) * passage)[passage_of]
        )
        groups, rows = batch.candidates, self._row[batch.synset]
        own = self._entry_words[batch.targets.entry]
        exact = sparse.paired_dots(
            self._evidence, rows, context, groups.spread(sentences.of_target)
        )
        # A word is no evidence for its own senses.
        in_context = sparse.masked(own, context, sentences.of_target)[groups.owner]
        exact -= sparse.masked(in_context, self._evidence, rows).multiply(in_context).sum(1)

        used = np.flatnonzero(np.bincount(window.indices, minlength=window.shape[1]))
        vectors = self._word_vectors[used].astype(np.float32)
        topic = np.zeros((len(groups), profiles.TOPICS), np.float32)
        for name, bag in (("sentence topic", sentence), ("window topic", window)):
            own_share = sparse.masked(own, bag, sentences.of_target)
            others = (bag[:, used] @ vectors)[sentences.of_target] - own_share[:, used] @ vectors
            others[np.abs(others).max(1) < 0.01] = 0  # what rounding leaves of a word alone
            topic += np.float32(weights[name] / 127) * profiles.unit_rows(others)
        topical = profiles.row_dots(self._sense_vectors, rows, topic, groups.owner)

        def words(candidate: int) -> list[tuple[str, float]]:
            target = groups.owner[candidate]
            shared = self._evidence[rows[[candidate]]].multiply(
                context[sentences.of_target[[target]]]
            )
            names = self._names.tobytes().decode().split("\n")
            found = zip(shared.data.tolist(), shared.indices.tolist(), strict=True)
            return [
                (names[w], x)
                for x, w in sorted(found, reverse=True)
                if w not in own[[target]].indices
            ]

        return Weighed(np.where(np.abs(exact) < 1e-5, 0, exact), topical.astype(float), words)


def _build(lexicon: Lexicon, progress: Progress) -> Arrays:
    progress(_STAGE, 0, 100)
    matrices = Matrices(lexicon)
    merging, names = matrices.merging(matrices.content_lemma)
    entry_words = matrices.entry_terms() @ merging
    entry_words.data = np.minimum(entry_words.data, 1)
    entry_words.sort_indices()
    definitions = sparse.as_sets(matrices.glosses([tables.DEFINITION]) @ merging)
    mentions = definitions @ _usual_senses(lexicon, entry_words)
    links = matrices.relations(RELATIONS) + np.float32(_MENTION_WEIGHT) * sparse.as_sets(mentions)
    builder = profiles.ProfileBuilder(matrices.glosses() @ merging, links)
    progress(_STAGE, 25, 100)

    # Only the synsets of ambiguous words need a profile. The others share an empty last row.
    wanted = lexicon.ambiguous_synsets
    evidence = builder.evidence(wanted, lambda share: progress(_STAGE, 25 + int(35 * share), 100))
    evidence.resize((len(wanted) + 1, evidence.shape[1]))
    row = np.full(lexicon.synset_count, len(wanted), np.int32)
    row[wanted] = np.arange(len(wanted))
    vectors = builder.word_vectors(names)
    progress(_STAGE, 90, 100)
    return {
        **sparse.to_arrays(evidence, "evidence"),
        **sparse.to_arrays(entry_words, "entry_words"),
        "row": row,
        "breadth": evidence @ builder.random_model,
        "word_vectors": profiles.to_int8(vectors),
        "sense_vectors": np.rint(127 * profiles.unit_rows(evidence @ vectors)).astype(np.int8),
        "names": np.frombuffer("\n".join(names).encode(), np.uint8),
    }


def _usual_senses(lexicon: Lexicon, entry_words: csr_array) -> csr_array:
    """Words by synsets, where one synset has most of a word's uses: a gloss's word links to it."""
    senses = lexicon.senses
    is_one_word = np.array([lemma.isalpha() for lemma in lexicon.index.lemmas])
    chosen = (is_one_word & (sparse.row_sizes(entry_words) == 1))[senses.entry]
    words = entry_words.indices[entry_words.indptr[senses.entry[chosen]]]
    shape = entry_words.shape[1], lexicon.synset_count
    shares = sparse.rows_to_one(
        sparse.from_cells(words, senses.synset[chosen], shape, senses.count_[chosen] + 1)
    )
    shares.data *= shares.data > 0.61
    shares.eliminate_zeros()
    return shares
