"""Random models and divergences for `dfr`. Everything works in logs: Q underflows near x = 39."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, rel_entr, xlog1py, xlogy

from wsdengine.scoring.groups import Groups

Model = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""log Q(x), from x, the context bag's total S, and its number of distinct items k."""


def normal(x: np.ndarray, total: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    return np.asarray(-0.5 * (x * x + np.log(2 * np.pi)))


def poisson(x: np.ndarray, total: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    mean = total / distinct
    return np.asarray(xlogy(x, mean) - mean - gammaln(x + 1))


def binomial(x: np.ndarray, total: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    ways = gammaln(total + 1) - gammaln(x + 1) - gammaln(total - x + 1)
    return np.asarray(ways - x * np.log(distinct) + xlog1py(total - x, -1 / distinct))


@dataclass(frozen=True)
class SenseBags:
    """One item for each member of each candidate's sense bag. `groups.sum` adds up by candidate."""

    x: np.ndarray
    p: np.ndarray
    log_q: np.ndarray
    groups: Groups

    def normalised(self) -> tuple[np.ndarray, np.ndarray]:
        """P and log Q, each made a distribution over its sense bag."""
        mass = self.groups.spread(self.groups.sum(self.p))
        log_q = self.groups.log_softmax(np.maximum(self.log_q, -1e9))
        return self.p / np.maximum(mass, 1e-300), log_q

    def last_without_evidence(self, divergences: np.ndarray) -> np.ndarray:
        """A sense that the context never mentions would otherwise score zero, and win."""
        return np.where(self.groups.sum(self.x) > 0, divergences, np.inf)


Divergence = Callable[[SenseBags], np.ndarray]
"""A value per candidate. The least wins."""


def kl_plus_one(bags: SenseBags) -> np.ndarray:
    return bags.groups.sum(xlogy(bags.p, bags.p / (np.exp(bags.log_q) + 1)))


def kl(bags: SenseBags) -> np.ndarray:
    return bags.groups.sum(xlogy(bags.p, bags.p) - bags.p * np.maximum(bags.log_q, -1e9))


def jensen_shannon(bags: SenseBags) -> np.ndarray:
    p, log_q = bags.normalised()
    q = np.exp(np.maximum(log_q, -700))
    middle = (p + q) / 2
    return bags.last_without_evidence(
        bags.groups.sum(rel_entr(p, middle) + rel_entr(q, middle)) / 2
    )


def hellinger(bags: SenseBags) -> np.ndarray:
    p, log_q = bags.normalised()
    squares = bags.groups.sum((np.sqrt(p) - np.exp(log_q / 2)) ** 2)
    return bags.last_without_evidence(np.sqrt(squares / 2))


def chi_square(bags: SenseBags) -> np.ndarray:
    p, log_q = bags.normalised()
    q = np.exp(np.maximum(log_q, -600))
    return bags.last_without_evidence(bags.groups.sum((p - q) ** 2 / q))


MODELS: dict[str, Model] = {"normal": normal, "poisson": poisson, "binomial": binomial}
DIVERGENCES: dict[str, Divergence] = {
    "kl+1": kl_plus_one,
    "kl": kl,
    "jensen-shannon": jensen_shannon,
    "hellinger": hellinger,
    "chi-square": chi_square,
}
