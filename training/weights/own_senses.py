"""Fit the weights that decide between a user's own senses and the dictionary's.

They learn from the tuning half of our labelled jargon.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

import wsdengine
from training.data import jargon
from wsdengine.methods.log_linear import LogLinear
from wsdengine.methods.neural.own_senses import SPELLING

_IMPORTANCE_OF_LAYOUT = {jargon.ALONE: 1.0, jargon.ONE_FIELD: 0.5, jargon.MIXED: 0.5}
_IMPORTANCE_OF_OTHER_USES = 1.5
"""To take a use that belongs to WordNet is worse than to miss one."""


class _Case(NamedTuple):
    is_meant: bool
    importance: float
    features: dict[str, float]


def fit(database: Path, model: Path) -> dict[str, float]:
    """`database` is a SQLite file with WordNet, and `model` has the weights of its evidence."""
    cases: list[_Case] = []
    for examples in jargon.EXAMPLE_COUNTS:
        with TemporaryDirectory() as folder:
            db = jargon.database(database, Path(folder), examples)
            with wsdengine.Disambiguator(db=db, options={"model": model}) as engine:
                for layout in jargon.LAYOUTS:
                    cases += _cases(engine, layout)
    return _fitted(cases)


def _cases(engine: wsdengine.Disambiguator, layout: str) -> Iterator[_Case]:
    """A case for each use whose candidates include its jargon sense and another."""
    documents = jargon.documents("tuning", layout)
    named = [wsdengine.Document(str(number), one.text) for number, one in enumerate(documents)]
    hybrid = engine._workbench.method(engine._settings)
    with engine._holding(named):
        for whole in engine._workbench.batches(hybrid):
            of_passage = [documents[int(passage.document)] for passage in whole.passages]
            places = zip(whole.targets.passage, whole.targets.start, strict=True)
            labels = [of_passage[passage].uses.get(start) for passage, start in places]
            uses = [use for use in labels if use]
            batch = hybrid.candidates(whole.only(np.array([bool(use) for use in labels])))
            features = hybrid.own_senses.features(batch, LogLinear.score(hybrid, batch))
            details = engine._workbench.lexicon.details(batch.sense.tolist())
            for candidate in np.flatnonzero(features["own sense"]):
                use = uses[batch.candidates.owner[candidate]]
                if details[batch.sense[candidate]].definition == use.sense.definition:
                    importance = 1 if use.is_meant else _IMPORTANCE_OF_OTHER_USES
                    yield _Case(
                        is_meant=use.is_meant,
                        importance=importance * _IMPORTANCE_OF_LAYOUT[layout],
                        features={name: values[candidate] for name, values in features.items()},
                    )


def _fitted(cases: list[_Case]) -> dict[str, float]:
    """By logistic regression."""
    names = [name for name in cases[0].features if name != SPELLING]
    table = np.array([[case.features[name] for name in names] for case in cases])
    spelling = np.array([case.features[SPELLING] for case in cases])
    sign = np.array([1 if case.is_meant else -1 for case in cases])
    importance = np.array([case.importance for case in cases])

    def loss(weights: np.ndarray) -> float:
        log_odds = table @ weights + spelling
        return float(np.average(np.logaddexp(0, -sign * log_odds), weights=importance))

    best = minimize(loss, np.zeros(len(names))).x.round(3).tolist()
    return dict(zip(names, best, strict=True)) | {SPELLING: 1.0}
