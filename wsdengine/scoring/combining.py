"""The arithmetic that joins sources of evidence. Scoring and the fitting of weights share it."""

from collections.abc import Mapping

import numpy as np

from wsdengine.scoring.groups import Groups

AGREEMENT = "agreement"
FIT = "fit"
SHARPNESS = "sharpness"
"""An optional weight that multiplies all the evidence."""
_EMPHASISED = ("nouns", "verbs")


def emphasis_names(source: str) -> list[str]:
    """Optional weights: the share by which a source counts more for nouns, and for verbs."""
    return [f"{source} on {words}" for words in _EMPHASISED]


def emphasis(source: str, weights: Mapping[str, float], pos: np.ndarray) -> np.ndarray:
    """What a source's terms are multiplied by, for each part of speech in `pos`."""
    on_nouns, on_verbs = (weights.get(name, 0.0) for name in emphasis_names(source))
    by_pos = 1 + np.array([on_nouns, on_verbs, 0, 0])
    return np.asarray(weights.get(SHARPNESS, 1.0) * by_pos[pos])


def agreement(scores: np.ndarray, targets: Groups, uses: np.ndarray) -> np.ndarray:
    """For each candidate, how far the word's other uses in the passage chose the same sense.

    A word tends to keep one sense in a passage. `uses` is equal for the candidates that are one
    sense in one passage, and each of them gets the others' probabilities, over their number.
    """
    probability = np.exp(targets.log_softmax(scores))
    _, same, count = np.unique(uses, return_inverse=True, return_counts=True)
    return np.asarray((np.bincount(same, probability)[same] - probability) / count[same])


def fit_features(
    by_source: Mapping[str, np.ndarray],
    log_probabilities: np.ndarray,
    log_chances: np.ndarray,
    targets: Groups,
) -> dict[str, np.ndarray]:
    """Per target, the signs that any of its candidates is right.

    A softmax hides how weak all the scores are. So these keep what each source gave to the
    likely candidates, before they were compared, and how far the candidates' own chances fall
    short of one in all. That is unknown where any of `log_chances` is NaN.
    """
    probability = np.exp(log_probabilities)
    are_chances_known = targets.sum(np.isnan(log_chances)) == 0
    shortfall = np.maximum(-targets.log_sum_exp(np.nan_to_num(log_chances)), 0)
    features = {
        FIT: np.ones(len(targets)),
        f"{FIT}: one candidate": (targets.sizes == 1).astype(float),
        f"{FIT}: doubt": targets.sum(-probability * log_probabilities),
        f"{FIT}: chances known": are_chances_known.astype(float),
        f"{FIT}: shortfall": shortfall * are_chances_known,
    }
    for source, values in by_source.items():
        features[f"{FIT}: {source}"] = targets.sum(probability * values)
    return features


def fit(
    features: Mapping[str, np.ndarray], weights: Mapping[str, float], certainty: np.ndarray
) -> np.ndarray:
    """Per target, the probability that the analysis is right and that some candidate is too."""
    log_odds = sum(weights.get(name, 0.0) * values for name, values in features.items())
    some_candidate = np.exp(-np.logaddexp(0, -log_odds))
    return np.asarray(some_candidate * certainty)
