"""Fit the few weights that join a method's evidence, and those that give its confidence."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from training.weights.tuning_table import Table, TuningText, tabulate
from wsdengine import Disambiguator
from wsdengine.methods.evidence.spelling import Spelling
from wsdengine.scoring import combining

log = logging.getLogger(__name__)

Weights = dict[str, float]

IMPORTANCE = {"semcor": 0.5, "semeval2007": 3.0, "modern": 0.7, "running": 2.0}
"""What a word of each kind of tuning text counts for. semeval2007 is small, but it alone has
people's labels that WordNet's counts have not seen. Running modern text is what users have."""
CONFIDENT = 0.7
"""The confidence from which users are told to trust a row."""
_PRIOR = ("count", "rank")
_SHARE_OF_SEMCORS_PRIOR = 0.25
"""Even without a document's own labels, WordNet's counts suit SemCor better than other text.
So SemCor gets further weights for them, of which this share is kept."""
_HIDDEN_WEIGHT = 0.03
"""How much a target counts with its sense hidden. More would make ordinary rows too modest."""
_EMPHASISED = ("encoder", "glosses")
_FIT_SOURCES = ("encoder", "counts", "glosses")


def fit(disambiguator: Disambiguator, texts: dict[str, TuningText]) -> dict[str, Weights]:
    """The weights of the method that `disambiguator` holds, as a model's manifest has them.

    Spelling keeps its own weights, since they are for cases that the tuning text mostly lacks.
    """
    ordinary, hidden = tabulate(disambiguator, texts)
    kept = dict(Spelling.default_weights)
    fitted = {}
    for kind, fixed in (("counts", {}), ("ranks", {"count": 0.0})):
        weights = choosing_weights(ordinary, kept | fixed)
        weights |= confidence_weights(ordinary, hidden, weights)
        for source, figures in summary(ordinary, hidden, weights).items():
            log.info("with %s, on %s: %s", kind, source, figures)
        fitted[kind] = {name: round(weights[name], 4) for name in weights if name not in kept}
    return fitted


def _by_source(table: Table, weights: Mapping[str, float]) -> dict[str, np.ndarray]:
    nothing = np.zeros(len(table.uses))
    return {
        source: sum((weights[name] * values for name, values in features.items()), nothing)
        for source, features in table.features.items()
    }


def _log_probabilities(table: Table, weights: Mapping[str, float]) -> np.ndarray:
    total = sum(
        combining.emphasis(source, weights, table.pos) * values
        for source, values in _by_source(table, weights).items()
    )
    agreement = combining.agreement(total, table.targets, table.uses)
    return table.targets.log_softmax(total + weights[combining.AGREEMENT] * agreement)


def _importance(table: Table) -> np.ndarray:
    return np.array([IMPORTANCE[source] for source in table.source.tolist()])


def _minimised(loss: Callable[[Weights], float], spreads: Mapping[str, float]) -> Weights:
    """`spreads` names the free weights, each with the spread of its feature, to even out steps."""
    scales = np.array([spread or 1 for spread in spreads.values()])

    def named(values: np.ndarray) -> Weights:
        return dict(zip(spreads, (values / scales).tolist(), strict=True))

    options = {"eps": 1e-5, "gtol": 3e-4}
    start = np.zeros(len(scales))
    return named(minimize(lambda x: loss(named(x)), start, method="BFGS", options=options).x)


def choosing_weights(table: Table, fixed: Weights) -> Weights:
    """The weights that tell a target's candidates apart."""
    in_semcor = table.targets.spread(table.source == "semcor")
    extra = {
        f"{name} in SemCor": table.features["counts"][name] * in_semcor
        for name in _PRIOR
        if name not in fixed
    }
    widened = replace(table, features=table.features | {"SemCor": extra})
    spreads = {
        name: float(values.std())
        for features in widened.features.values()
        for name, values in features.items()
        if name not in fixed
    }
    spreads[combining.AGREEMENT] = 1
    if "encoder" in table.features:
        for source in filter(table.features.__contains__, _EMPHASISED):
            spreads |= dict.fromkeys(combining.emphasis_names(source), 1)
    importance = _importance(table) * (table.targets.sum(table.is_right) > 0)

    def loss(free: Weights) -> float:
        probability = np.exp(_log_probabilities(widened, fixed | free))
        right = table.targets.sum(probability * table.is_right)
        return float(np.average(-np.log(right + 1e-4), weights=importance))

    fitted = _minimised(loss, spreads)
    for name in _PRIOR:
        if name in fitted:
            fitted[name] += _SHARE_OF_SEMCORS_PRIOR * fitted.pop(f"{name} in SemCor")
    return fixed | fitted


class _Answers:
    """What the choosing weights make of a table."""

    def __init__(self, table: Table, weights: Weights) -> None:
        logs = _log_probabilities(table, weights)
        winners = table.targets.best(logs)
        self.is_right = table.is_right[winners]
        self.importance = _importance(table)
        self.features = combining.fit_features(
            _by_source(table, weights), logs, table.log_chances, table.targets
        )
        self._probability, self._certainty = np.exp(logs[winners]), table.certainty

    def confidence(self, weights: Weights) -> np.ndarray:
        return self._probability * combining.fit(self.features, weights, self._certainty)

    def loss(self, weights: Weights) -> float:
        confidence = self.confidence(weights)
        likelihood = np.where(self.is_right, confidence, 1 - confidence)
        return float(-(self.importance * np.log(np.clip(likelihood, 1e-4, 1))).sum())


def confidence_weights(ordinary: Table, hidden: Table, choosing: Weights) -> Weights:
    """The weights that make confidence the probability that a row is right."""
    usual, lacking = _Answers(ordinary, choosing), _Answers(hidden, choosing)
    unfitted = [
        f"{combining.FIT}: {name}" for name in ordinary.features if name not in _FIT_SOURCES
    ]
    spreads = {
        name: float(values.std()) for name, values in usual.features.items() if name not in unfitted
    }

    def loss(weights: Weights) -> float:
        total = usual.loss(weights) + _HIDDEN_WEIGHT * lacking.loss(weights)
        return float(total / usual.importance.sum())

    return _minimised(loss, spreads)


def summary(ordinary: Table, hidden: Table, weights: Weights) -> dict[str, dict[str, float]]:
    """Some figures for each kind of tuning text."""
    usual, lacking = _Answers(ordinary, weights), _Answers(hidden, weights)
    confidence, with_sense_hidden = usual.confidence(weights), lacking.confidence(weights)
    summaries = {}
    for source in np.unique(ordinary.source).tolist():
        chosen = ordinary.source == source
        figures = {
            "right": usual.is_right[chosen],
            "mean confidence": confidence[chosen],
            "confident": confidence[chosen] >= CONFIDENT,
            "with the sense hidden": with_sense_hidden[hidden.source == source] >= CONFIDENT,
        }
        summaries[source] = {
            name: round(float(values.mean()), 3) for name, values in figures.items() if len(values)
        }
    return summaries
