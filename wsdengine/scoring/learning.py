"""Learn a shift of the scores from a few labelled uses: kernel logistic regression.

Each labelled use pulls the uses that are like it toward its label, and away from the labels that
the scores would have preferred. A use that the scores already get right pulls only a little.
"""

import numpy as np
from scipy.special import softmax

STRENGTH = 12.0
"""The variance, in squared nats, of the shift that is expected before any label is seen."""
SHARPNESS = 2.0
"""How quickly a label's pull fades as the cosine between two uses falls."""
DOUBT = 2.0
"""With n labels the strength is n / (n + DOUBT) of the whole, so one wrong label does little."""
TRUST = 0.6
"""What the scores count for after very many labels, which show this corpus better than they do."""
_STEPS = 30
_MOST_FOLDS = 50


def likeness(vectors: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """Uses by labelled uses, from 1 for equal vectors down toward 0. Vectors have length 1."""
    # Unlike a matrix product, einsum rounds a row in the same way whatever rows are beside it.
    return likeness_at(np.einsum("id,jd->ij", vectors, labelled))


def likeness_at(cosines: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.exp(SHARPNESS * (cosines - 1)))


def trust(labels: int) -> float:
    """What to multiply the scores by, before the pulls of so many labels are added."""
    return 1 - (1 - TRUST) * _sureness(labels)


def fit(
    alike: np.ndarray, scores: np.ndarray, labels: np.ndarray, importance: np.ndarray
) -> np.ndarray:
    """The pulls: labelled uses by outcomes. A use's scores gain its likenesses times these.

    `alike` is the labelled uses' likeness to each other, `scores` their log probabilities for
    each outcome, and `labels` the right outcome of each. `importance` is 1 for a user's label, and
    less for one that only holds the others in check.
    """
    strength = STRENGTH * _sureness(int((importance == 1).sum()))
    kernel = strength * alike
    wanted = np.eye(scores.shape[1])[labels]
    # Newton's method with Böhning's bound in place of the Hessian, so that no step overshoots.
    step = np.linalg.inv(np.eye(len(labels)) + importance[:, None] * kernel / 2)
    weights = np.zeros(scores.shape)
    for _ in range(_STEPS):
        errors = wanted - softmax(scores + kernel @ weights, axis=1)
        weights += step @ (importance[:, None] * errors - weights)
    return strength * weights


def _sureness(labels: int) -> float:
    return labels / (labels + DOUBT)


def folds(count: int) -> list[np.ndarray]:
    """Flags for the uses to leave out in turn: one at a time, or a fiftieth of very many."""
    fold_of_use = np.arange(count) % _MOST_FOLDS
    return [fold_of_use == fold for fold in range(min(count, _MOST_FOLDS))]
