"""Fit the few weights that join a method's evidence, and those that give its confidence."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from training.weights.tuning_table import Table, TuningText, tabulate
from wsdengine import Disambiguator
from wsdengine.methods.model import Manifest
from wsdengine.scoring import combining

log = logging.getLogger(__name__)

Weights = dict[str, float]

SEMEVAL_WEIGHT = 4
"""semeval2007 is small, but it is the only tuning text that WordNet's counts have not seen."""
CONFIDENT = 0.7
"""The confidence from which users are told to trust a row."""
_PRIOR = ("count", "rank")
_EMPHASISED = ("encoder", "glosses")
_FIT_SOURCES = ("encoder", "counts", "glosses")


class Aims(NamedTuple):
    """What the weights are to achieve, besides making the right answers likely."""

    share_of_semcors_prior: float
    """Even without a document's own labels, WordNet's counts suit SemCor better than other text.
    So SemCor gets further weights for them, of which this share is kept."""
    sharpness: float
    """It multiplies the evidence, and so leaves room for confidence to fall where nothing fits."""
    hidden_weight: float
    """How much a target counts with its sense hidden. More would make ordinary rows too modest."""


# An encoder has learned SemCor's prior already, and more of it hides the rarer senses.
WITH_ENCODER = Aims(share_of_semcors_prior=0.25, sharpness=1.1, hidden_weight=0.08)
# Glosses can hardly tell that a sense is missing, and semeval2007 is too small to set a prior.
WITHOUT_ENCODER = Aims(share_of_semcors_prior=0.5, sharpness=1, hidden_weight=0.03)


def tune(disambiguator: Disambiguator, texts: dict[str, TuningText], folder: Path) -> None:
    """Write the weights of the method that `disambiguator` holds to a model's manifest.

    A source's default weights are kept, since they are for cases that edited prose lacks.
    """
    ordinary, hidden = tabulate(disambiguator, texts)
    defaults: Weights = {}
    for source in disambiguator._settings.method.sources:
        defaults.update(source.default_weights)
    aims = WITH_ENCODER if "encoder" in ordinary.features else WITHOUT_ENCODER
    fitted = {}
    for kind, fixed in (("counts", {}), ("ranks", {"count": 0.0})):
        weights = choosing_weights(ordinary, defaults | fixed, aims)
        weights |= confidence_weights(ordinary, hidden, weights, aims)
        log.info("%s: %s", kind, summary(ordinary, hidden, weights))
        fitted[kind] = {
            name: round(value, 4) for name, value in weights.items() if name not in defaults
        }
    replace(Manifest.read(folder), weights=fitted).write(folder)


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
    return np.where(table.is_semcor, 1.0, SEMEVAL_WEIGHT)


def _minimised(loss: Callable[[Weights], float], spreads: Mapping[str, float]) -> Weights:
    """`spreads` names the free weights, each with the spread of its feature, to even out steps."""
    scales = np.array([spread or 1 for spread in spreads.values()])

    def named(values: np.ndarray) -> Weights:
        return dict(zip(spreads, (values / scales).tolist(), strict=True))

    options = {"eps": 1e-5, "gtol": 3e-4}
    start = np.zeros(len(scales))
    return named(minimize(lambda x: loss(named(x)), start, method="BFGS", options=options).x)


def choosing_weights(table: Table, fixed: Weights, aims: Aims) -> Weights:
    """The weights that tell a target's candidates apart."""
    in_semcor = table.targets.spread(table.is_semcor)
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
        for source in _EMPHASISED:
            spreads |= dict.fromkeys(combining.emphasis_names(source), 1)
    importance = _importance(table) * (table.targets.sum(table.is_right) > 0)

    def loss(free: Weights) -> float:
        probability = np.exp(_log_probabilities(widened, fixed | free))
        right = table.targets.sum(probability * table.is_right)
        return float(np.average(-np.log(right + 1e-4), weights=importance))

    fitted = _minimised(loss, spreads)
    for name in _PRIOR:
        if name in fitted:
            fitted[name] += aims.share_of_semcors_prior * fitted.pop(f"{name} in SemCor")
    return fixed | fitted | {combining.SHARPNESS: aims.sharpness}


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


def confidence_weights(ordinary: Table, hidden: Table, choosing: Weights, aims: Aims) -> Weights:
    """The weights that make confidence the probability that a row is right."""
    usual, lacking = _Answers(ordinary, choosing), _Answers(hidden, choosing)
    unfitted = [
        f"{combining.FIT}: {name}" for name in ordinary.features if name not in _FIT_SOURCES
    ]
    spreads = {
        name: float(values.std()) for name, values in usual.features.items() if name not in unfitted
    }

    def loss(weights: Weights) -> float:
        total = usual.loss(weights) + aims.hidden_weight * lacking.loss(weights)
        return float(total / usual.importance.sum())

    return _minimised(loss, spreads)


def summary(ordinary: Table, hidden: Table, weights: Weights) -> dict[str, float]:
    usual, lacking = _Answers(ordinary, weights), _Answers(hidden, weights)
    confidence = usual.confidence(weights)
    figures = {
        "right in SemCor": usual.is_right[ordinary.is_semcor].mean(),
        "right in semeval2007": usual.is_right[~ordinary.is_semcor].mean(),
        "right": usual.is_right.mean(),
        "mean confidence": confidence.mean(),
        "squared error": np.mean((confidence - usual.is_right) ** 2),
        "confident": (confidence >= CONFIDENT).mean(),
        "confident with the sense hidden": (lacking.confidence(weights) >= CONFIDENT).mean(),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}
