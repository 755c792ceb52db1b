"""Weigh SQL's sentence, window and passage bags against each candidate's profile."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wsdengine.methods.batch import Batch
from wsdengine.methods.evidence.base import EvidenceSource, Features, Terms
from wsdengine.methods.evidence.gloss_profiles import EVIDENCE_STEP, Profiles
from wsdengine.packing import unpack_strings
from wsdengine.scoring import profiles, sparse

WINDOW = 2
"""Sentences on each side of the target's."""
_FRAMES = ("sentence", "window", "passage", "sentence topic", "window topic")
_TERMS = ("breadth", "gloss words", "gloss topic")
_ROUNDING = 1e-5
"""Less than this is what rounding leaves when a word's own share is taken out."""
_LEAST_TOPIC = 0.05
"""The same for the length of a topic, which is counted in bytes."""


class _Contexts(NamedTuple):
    """Bags of words, with a row per sentence that has a target."""

    words: np.ndarray
    """The word that each column stands for. Only those that the batch has get a column."""
    sentence: csr_array
    window: csr_array
    passage: csr_array
    """This one has a row per passage."""
    passage_of_sentence: np.ndarray
    sentence_of_target: np.ndarray
    target_words: csr_array
    """A row per target, with the words that it consists of. They are no evidence for it."""


class Glosses(EvidenceSource):
    name = "glosses"
    reads_context = True

    def prepare(self) -> None:
        self._profiles = Profiles.of(self.lexicon)

    def features(self, batch: Batch) -> Features:
        """The terms are linear in the weights, so a feature is what its weight alone would give."""
        features = {}
        for frame in _FRAMES:
            alone = dict.fromkeys(_FRAMES, 0.0) | {frame: 1.0, "breadth": 1.0}
            terms = self.terms(batch, alone).values
            features[frame] = terms["gloss words"] + terms["gloss topic"]
        features["breadth"] = terms["breadth"]
        return features

    def terms(self, batch: Batch, weights: Mapping[str, float]) -> Terms:
        """The bags are weighted and added first, so that one sparse product serves for three."""
        values = {name: np.zeros(len(batch.sense)) for name in _TERMS}
        has_rivals = batch.candidates.sizes > 1
        if not has_rivals.any():
            return Terms(values)
        contested = np.flatnonzero(batch.candidates.spread(has_rivals))
        ambiguous = batch if has_rivals.all() else batch.only(has_rivals)
        rows = self._profiles.row[ambiguous.synset]
        contexts = self._contexts(ambiguous)
        # The profiles count evidence in steps, and the bags are the cheaper side to scale.
        bags = np.float32(EVIDENCE_STEP) * _weighted_sum(contexts, weights)
        exact = self._exact(ambiguous, rows, bags, contexts)
        topical = self._topical(ambiguous, rows, contexts, weights)
        # With no word around it, a broad profile has gained nothing that must be taken back.
        has_context = ambiguous.candidates.sum(np.abs(exact) + np.abs(topical)) > 0
        breadth = self._profiles.breadth[rows] * ambiguous.candidates.spread(has_context)
        values["breadth"][contested] = weights["breadth"] * breadth
        values["gloss words"][contested] = exact
        values["gloss topic"][contested] = topical

        def words(candidate: int) -> dict[str, float]:
            place = int(np.searchsorted(contested, candidate))
            if candidate not in contested[place : place + 1]:
                return {}
            return self._words(rows[place], ambiguous.candidates.owner[place], bags, contexts)

        return Terms(values, words)

    def _contexts(self, batch: Batch) -> _Contexts:
        entry_words = self._profiles.entry_words
        sentences, windows = batch.sentence_and_window_bags(WINDOW)
        passages = batch.passage_bags()
        window = windows.counts @ entry_words
        passage = passages.counts @ entry_words
        words = sparse.used_columns(window, passage)
        passage = sparse.damped(sparse.narrowed(passage, words))
        passage = sparse.scale_rows(passage, 1 / np.sqrt(np.maximum(sparse.row_sizes(passage), 1)))
        passage_of_sentence = np.zeros(sentences.counts.shape[0], np.int64)
        passage_of_sentence[sentences.of_target] = passages.of_target
        return _Contexts(
            words=words,
            sentence=sparse.damped(sparse.narrowed(sentences.counts @ entry_words, words)),
            window=sparse.damped(sparse.narrowed(window, words)),
            passage=passage,
            passage_of_sentence=passage_of_sentence,
            sentence_of_target=sentences.of_target,
            target_words=sparse.narrowed(entry_words[batch.targets.entry], words),
        )

    def _exact(
        self, batch: Batch, rows: np.ndarray, bags: csr_array, contexts: _Contexts
    ) -> np.ndarray:
        """Per candidate, the evidence of the very words that its profile has."""
        candidates = batch.candidates
        evidence, rows = sparse.distinct_rows(self._profiles.evidence, rows)
        evidence = sparse.narrowed(evidence, contexts.words)
        sentence_of_candidate = candidates.spread(contexts.sentence_of_target)
        total = sparse.paired_dots(evidence, rows, bags, sentence_of_candidate)
        target_in_bag = sparse.masked(contexts.target_words, bags, contexts.sentence_of_target)
        target_in_bag = target_in_bag[candidates.owner]
        total -= sparse.masked(target_in_bag, evidence, rows).multiply(target_in_bag).sum(1)
        return np.where(np.abs(total) < _ROUNDING, 0, total)

    def _topical(
        self, batch: Batch, rows: np.ndarray, contexts: _Contexts, weights: Mapping[str, float]
    ) -> np.ndarray:
        """Per candidate, the cosines of its topic with the sentence's and with the window's."""
        window, sentence_of_target = contexts.window, contexts.sentence_of_target
        word_vectors = self._profiles.word_vectors[contexts.words].astype(np.float32)
        topic = np.zeros((len(batch.targets), profiles.TOPICS), np.float32)
        for name, bag in (("sentence topic", contexts.sentence), ("window topic", window)):
            target_in_bag = sparse.masked(contexts.target_words, bag, sentence_of_target)
            others = (bag @ word_vectors).take(sentence_of_target, 0)
            others -= target_in_bag @ word_vectors
            lengths = profiles.row_lengths(others)
            lengths[lengths < _LEAST_TOPIC] = np.inf
            others /= lengths[:, None]
            others *= np.float32(weights[name] / profiles.BYTE_LIMIT)
            topic += others
        return profiles.row_dots(self._profiles.sense_vectors, rows, topic, batch.candidates.owner)

    def _words(
        self, row: int, target: int, bags: csr_array, contexts: _Contexts
    ) -> dict[str, float]:
        """What each word of the context gives to one candidate, the strongest first."""
        bag = bags[contexts.sentence_of_target[[target]]]
        shared = sparse.narrowed(self._profiles.evidence[[row]], contexts.words).multiply(bag)
        target_words = contexts.target_words[[target]].indices
        names = unpack_strings(self._profiles.names)
        ranked = sorted(zip(shared.data.tolist(), shared.indices.tolist(), strict=True))
        return {
            f"word '{names[contexts.words[word]]}'": weight
            for weight, word in reversed(ranked)
            if word not in target_words
        }


def _weighted_sum(contexts: _Contexts, weights: Mapping[str, float]) -> csr_array:
    passage = np.float32(weights["passage"]) * contexts.passage
    return (
        np.float32(weights["sentence"]) * sparse.as_sets(contexts.sentence)
        + np.float32(weights["window"]) * sparse.as_sets(contexts.window)
        + passage[contexts.passage_of_sentence]
    )
