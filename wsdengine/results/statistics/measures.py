"""The formulas. Each takes arrays of counts, and gives an array."""

import numpy as np
from scipy.special import rel_entr

MILLION = 1_000_000
_Z_95 = 1.959963984540054  # the normal distribution's two-sided 95% point
_IN_PLACE_OF_ZERO = 0.5
_CHANCE_ODDS = 2

Counts = np.ndarray | int


def wilson_interval(uses: Counts, words: Counts) -> tuple[np.ndarray, np.ndarray]:
    """The 95% score interval of the proportion `uses / words`."""
    share = np.divide(uses, words)
    pull = np.divide(_Z_95**2, words)
    centre = (share + pull / 2) / (1 + pull)
    # A hyphenated word can hold several uses, so a tiny group's share can pass one.
    variance = np.maximum(share * (1 - share), 0)
    margin = np.sqrt(pull * variance + pull**2 / 4) / (1 + pull)
    return np.where(share > 0, centre - margin, 0), np.maximum(centre + margin, share)


def log_likelihood(uses: Counts, words: int, other_uses: Counts, other_words: int) -> np.ndarray:
    """Rayson and Garside's G², which compares the two counts with what equal rates would give."""
    rate = np.add(uses, other_uses) / (words + other_words)
    statistic = 2 * (rel_entr(uses, rate * words) + rel_entr(other_uses, rate * other_words))
    return np.asarray(np.maximum(statistic, 0))  # rounding can leave a hair below zero


def log_ratio(uses: Counts, words: int, other_uses: Counts, other_words: int) -> np.ndarray:
    """Hardie's effect size: each point doubles the ratio of the two rates.

    A count of 0 is taken as 0.5, or as the side's share of all the words if that is less. Half a
    use would give a small side the higher rate for what only the other side uses.
    """
    share = words / (words + other_words)
    rate = np.maximum(uses, min(_IN_PLACE_OF_ZERO, share)) / words
    other_rate = np.maximum(other_uses, min(_IN_PLACE_OF_ZERO, 1 - share)) / other_words
    return np.asarray(np.log2(rate / other_rate))


def log_dice(together: Counts, node_uses: int, uses: Counts) -> np.ndarray:
    """Rychlý's score: 14 if the two are always together, and one less for half as often."""
    return np.asarray(14 + np.log2(2 * np.divide(together, np.add(node_uses, uses))))


def is_near_by_chance(together: Counts, uses: Counts, usual_share: float) -> np.ndarray:
    """Whether a word surely has less than twice the usual odds of standing near the node.

    `usual_share` is the share of all words that stand near it. Odds are compared, not shares,
    since most words can be near a very common node.
    """
    _, highest = wilson_interval(together, uses)
    return np.asarray(highest * (1 - usual_share) < _CHANCE_ODDS * usual_share * (1 - highest))


def mutual_information(together: Counts, node_uses: int, uses: Counts, words: int) -> np.ndarray:
    """Pointwise mutual information in bits, with no correction for the size of the window."""
    return np.asarray(np.log2(np.divide(together, node_uses) / np.divide(uses, words)))
