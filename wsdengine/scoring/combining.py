"""Join evidence, a prior and agreement among a lemma's uses into calibrated probabilities."""

from collections.abc import Mapping

import numpy as np

from wsdengine.scoring.groups import Groups

AGREEMENT = "agreement"
EMPHASES = ("encoder on nouns", "encoder on verbs", "glosses on nouns", "glosses on verbs")
"""Optional weights, each the share by which some evidence counts more for a part of speech."""


def combine(
    features: Mapping[str, np.ndarray],
    weights: Mapping[str, float],
    targets: Groups,
    uses: np.ndarray,
    pos: np.ndarray,
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Log probabilities, and what each feature added to them.

    `uses` is equal for the candidates that are one sense in one passage. Each such candidate gains
    the mean probability that the other uses gave that sense on their own evidence.
    """
    terms = {name: weights[name] * values for name, values in features.items()}
    for name in terms:
        if not name.startswith(("count", "rank")):
            family = "encoder" if name == "encoder" else "glosses"
            shares = [weights.get(f"{family} on {kind}", 0) for kind in ("nouns", "verbs")]
            terms[name] = terms[name] * (1 + np.array([*shares, 0, 0])[pos])
    alone = sum(terms.values(), np.zeros(len(uses)))
    probability = np.exp(targets.log_softmax(alone))
    _, same, count = np.unique(uses, return_inverse=True, return_counts=True)
    others = (np.bincount(same, probability)[same] - probability) / count[same]
    terms[AGREEMENT] = weights[AGREEMENT] * others
    return targets.log_softmax(alone + terms[AGREEMENT]), terms
