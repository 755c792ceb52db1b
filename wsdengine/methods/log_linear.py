"""The method that adds up weighted evidence from a list of sources, and gives probabilities."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from wsdengine import files
from wsdengine.methods.base import Evidence, Method, Scores
from wsdengine.methods.batch import Batch
from wsdengine.methods.evidence.base import EvidenceSource, Terms
from wsdengine.methods.loaded_model import LoadedModel
from wsdengine.methods.model import Model
from wsdengine.scoring import combining


class _Weighed(NamedTuple):
    """One source's say on a batch. The arrays have a value per candidate."""

    source: EvidenceSource
    terms: Terms
    total: np.ndarray
    emphasis: np.ndarray
    """What its terms are multiplied by, for the part of speech and the option `prior`."""


class LogLinear(Method):
    """A subclass lists its `sources`, and says which `model` holds their weights."""

    gives_probabilities = True
    scores_lone_candidates = True
    sources: ClassVar[Sequence[type[EvidenceSource]]]

    @classmethod
    def chosen_model(cls, options: Any) -> Model:
        raise NotImplementedError

    @classmethod
    def model_fingerprint(cls, options: Any) -> str:
        of_sources = (source.fingerprint() for source in cls.sources)
        return files.digest(cls.chosen_model(options).fingerprint, *of_sources)

    def prepare(self) -> None:
        self.model = LoadedModel(self.chosen_model(self.options), self.lexicon)
        self.evidence_sources = [source(self.model) for source in self.sources]
        self.weights: dict[str, float] = {}
        for source in self.sources:
            self.weights.update(source.default_weights)
        self.weights.update(self.model.weights)

    def candidates(self, batch: Batch) -> Batch:
        return batch.with_alternatives()

    def score(self, batch: Batch) -> Scores:
        candidates = batch.candidates
        pos = candidates.spread(self.lexicon.index.pos[batch.targets.entry])
        weighed = [self._weighed(source, batch, pos) for source in self.evidence_sources]
        total = sum((part.emphasis * part.total for part in weighed), np.zeros(len(pos)))
        agreement = combining.agreement(total, candidates, same_uses(batch))
        agreement *= self.weights[combining.AGREEMENT]
        log_probabilities = candidates.log_softmax(total + agreement)

        by_source = {part.source.name: part.total for part in weighed}
        signs_of_fit = combining.fit_features(
            by_source, log_probabilities, self.log_chances(batch), candidates
        )
        from_context = [np.abs(part.total) for part in weighed if part.source.reads_context]

        def evidence(candidate: int) -> Evidence:
            terms, details = {}, {}
            for part in weighed:
                emphasis = part.emphasis[candidate]
                for name, values in part.terms.values.items():
                    terms[name] = emphasis * values[candidate]
                for name, weight in part.terms.parts(candidate).items():
                    details[name] = emphasis * weight
            rows = terms | {combining.AGREEMENT: agreement[candidate]} | details
            return [{"evidence": name, "weight": float(rows[name])} for name in rows if rows[name]]

        return Scores(
            values=log_probabilities,
            has_evidence=candidates.sum(sum(from_context, np.zeros(len(pos)))) > 0,
            evidence=evidence,
            fit=combining.fit(signs_of_fit, self.weights, batch.targets.certainty),
        )

    def log_chances(self, batch: Batch) -> np.ndarray:
        for source in self.evidence_sources:
            if (chances := source.log_chances(batch)) is not None:
                return chances
        return np.full(len(batch.sense), np.nan)

    def _weighed(self, source: EvidenceSource, batch: Batch, pos: np.ndarray) -> _Weighed:
        emphasis = combining.emphasis(source.name, self.weights, pos)
        if source.is_prior:
            emphasis *= self.options.prior
        terms = source.terms(batch, self.weights)
        return _Weighed(source, terms, sum(terms.values.values(), np.zeros(len(pos))), emphasis)


def same_uses(batch: Batch) -> np.ndarray:
    """A number per candidate, equal for those that are one sense in one passage."""
    return np.asarray(batch.candidates.spread(batch.targets.passage) << 32 | batch.sense)
