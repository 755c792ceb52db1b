"""Decide between a user's own senses and the wordnet's, for a model with an encoder.

The model has never seen an own sense, so its scores for one mean little. They are used only to
say which of the wordnet's senses the use would have. Then the sentence is read with a blank in
place of the word, and the question is which it calls for more: that sense, or the user's.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from wsdengine.methods.base import Evidence, Scores
from wsdengine.methods.batch import Batch
from wsdengine.methods.evidence.base import Features
from wsdengine.methods.evidence.glosses import Glosses
from wsdengine.methods.evidence.spelling import Spelling
from wsdengine.methods.log_linear import LogLinear
from wsdengine.methods.neural.contexts import ContextReader, use_of
from wsdengine.methods.neural.own_directions import OwnDirections
from wsdengine.records import Kind
from wsdengine.scoring.profiles import unit_rows

SPELLING = "own sense: spelling"
"""The feature that is already in log odds, and so has the weight 1."""
_TRUST_IN_CHOICE = 0.5
"""Below 1, so that the wordnet's less likely senses also have a say against an own sense."""
VERSION = "4"
"""Raise it when the features change, so that old runs are not resumed."""


class OwnSenses:
    def __init__(self, method: LogLinear) -> None:
        self._lexicon, self._reader = method.lexicon, method.model.reader
        self._sources = {source.name: source for source in method.evidence_sources}
        self._weights = method.weights
        self._contexts = ContextReader(self._reader.encoder)
        self._directions = OwnDirections(self._lexicon, self._reader.senses, self._contexts)

    def revised(self, batch: Batch, scores: Scores) -> Scores:
        """The scores, with each own sense put at its log odds against the best other sense."""
        candidates = batch.candidates
        is_own = batch.kind & Kind.OWN != 0
        if not is_own.any():
            return scores
        features = self.features(batch, scores)
        terms = {name: self._weights[name] * values for name, values in features.items()}
        log_odds = sum(terms.values(), np.zeros(len(is_own)))
        best_other = candidates.max(np.where(is_own, -np.inf, scores.values))
        level = candidates.spread(np.where(np.isfinite(best_other), best_other, 0))
        values = candidates.log_softmax(np.where(is_own, level + log_odds, scores.values))
        has_own = candidates.sum(is_own) > 0
        values = np.where(candidates.spread(has_own), values, scores.values)

        def evidence(candidate: int) -> Evidence:
            rows = {}
            if is_own[candidate]:
                rows = {name: term[candidate] for name, term in terms.items()}
                rows["own sense: level with the best other"] = (level - scores.values)[candidate]
            own = [{"evidence": name, "weight": float(rows[name])} for name in rows if rows[name]]
            return own + scores.evidence(candidate)

        # The model's doubt that any sense fits is about the senses that it knows.
        share = candidates.sum(np.exp(values) * is_own)
        fit = scores.fit
        if fit is not None:
            fit = share * batch.targets.certainty + (1 - share) * fit
        has_evidence = None if scores.has_evidence is None else scores.has_evidence | has_own
        return replace(scores, values=values, evidence=evidence, fit=fit, has_evidence=has_evidence)

    def features(self, batch: Batch, scores: Scores) -> Features:
        """Per candidate. They are zero but for the own senses of words with several candidates."""
        candidates = batch.candidates
        is_own = batch.kind & Kind.OWN != 0
        is_contested = (candidates.sum(is_own) > 0) & (candidates.sizes > 1)
        if not is_contested.any():
            return {}
        places = candidates.spread(is_contested)
        of_contested = self._contested_features(
            batch.only(is_contested),
            scores.values[places],
            self._reader.context_vectors(batch)[is_contested],
        )
        features = {name: np.zeros(len(is_own)) for name in of_contested}
        for name, values in of_contested.items():
            features[name][places] = values * is_own[places]
        return features

    def _contested_features(
        self, batch: Batch, log_probabilities: np.ndarray, context_vectors: np.ndarray
    ) -> Features:
        candidates = batch.candidates
        is_own = batch.kind & Kind.OWN != 0
        directions = unit_rows(self._reader.senses.vectors(batch.synset).astype(float))
        examples = np.zeros(len(is_own))
        for own in np.flatnonzero(is_own).tolist():
            entry, synset = int(batch.entry[own]), int(batch.synset[own])
            directions[own], examples[own] = self._directions.of(entry, synset)

        def suits(vectors: np.ndarray) -> np.ndarray:
            dots = np.einsum("ij,ij->i", directions, vectors[candidates.owner])
            return np.asarray(dots / self._spread)

        probability = np.exp(_TRUST_IN_CHOICE * log_probabilities) * ~is_own
        all_others = candidates.sum(probability)

        def of_likely_others(values: np.ndarray) -> np.ndarray:
            total = candidates.sum(probability * values)
            return candidates.spread(total / np.where(all_others > 0, all_others, 1))

        pos = self._lexicon.index.pos[batch.targets.entry]
        uses = [use_of(batch, target, pos[target], reach=0) for target in range(len(pos))]
        without_word = self._contexts.without_word(uses)
        sentence = suits(without_word.blank)
        spelling = self._evidence_of(Spelling.name, batch)
        return {
            "own sense": np.ones(len(is_own)),
            "own sense: suits the sentence": sentence,
            "own sense: suits the topic": suits(without_word.topic),
            "own sense: others suit the sentence": of_likely_others(sentence),
            "own sense: others' gloss words": of_likely_others(
                self._evidence_of(Glosses.name, batch)
            ),
            "own sense: suits the word in context": suits(
                self._contexts.with_word(context_vectors, pos)
            ),
            # Any sentence is more like an example than like a definition. This takes that back.
            "own sense: has examples": examples,
            SPELLING: spelling - of_likely_others(spelling),
        }

    def _evidence_of(self, source: str, batch: Batch) -> np.ndarray:
        terms = self._sources[source].terms(batch, self._weights)
        return sum(terms.values.values(), np.zeros(len(batch.sense)))

    @cached_property
    def _spread(self) -> float:
        """How well a sense suits a sentence by chance. In this unit, all models share weights."""
        return float((self._directions.sample @ self._contexts.ordinary_blanks.T).std())
