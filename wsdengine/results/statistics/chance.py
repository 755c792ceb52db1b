"""Intervals and tests that take documents, not words, as the units of chance.

Words cluster in documents, so a count varies more than independent draws would make it. The
*design effect* says how many times more. Dividing uses and words by it gives *effective* counts,
to which the methods for independent draws apply (Rao and Scott 1992; Korn and Graubard 1998).
"""

from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.sparse import csr_array

from wsdengine.results.statistics.measures import log_likelihood

FEW_DOCUMENTS = 10
"""A smaller group cannot show how much its documents differ, so the whole corpus is asked too."""
_FEWEST_TESTED = 5
_FEWEST_ON_A_SIDE = 4
_TAIL = 0.025


class Spread(NamedTuple):
    """How some items are spread over the documents of some groups.

    Each array has a row for each group, and a column for each item or one for them all.
    """

    uses: np.ndarray
    documents: np.ndarray
    """How many of the group's documents use the item."""
    design_effect: np.ndarray
    """At least 1. It is 1 where there is nothing to measure it by."""
    words: np.ndarray
    group_documents: np.ndarray
    effective_documents: np.ndarray
    """Fewer than `group_documents` if a few long documents hold most of the words."""


def spread(uses: csr_array, words: np.ndarray, groups: list[np.ndarray]) -> Spread:
    """`uses` is documents by items, `words` has their sizes, and each group lists its documents."""
    sizes = np.array([len(members) for members in groups])
    members = np.concatenate(groups)
    grouping = csr_array(
        (np.ones(len(members)), members, np.cumsum([0, *sizes])), shape=(len(groups), len(words))
    )
    words, uses = words.astype(float), uses.astype(float)
    group_uses = (grouping @ uses).toarray()
    group_words = (grouping @ words)[:, None]
    squared_words = (grouping @ words**2)[:, None]
    rate = group_uses / np.maximum(group_words, 1)

    # The sum of (uses - rate * words) ** 2 is multiplied out, so that the matrix stays sparse.
    squared_residuals = (
        (grouping @ uses.power(2)).toarray()
        - 2 * rate * (grouping.multiply(words).tocsr() @ uses).toarray()
        + rate**2 * squared_words
    )
    effective_documents = np.maximum(group_words**2 / np.maximum(squared_words, 1), 1)
    if_independent = group_uses * (1 - 1 / effective_documents)
    design_effect = np.divide(
        squared_residuals, if_independent, out=np.ones_like(rate), where=if_independent > 0
    )
    return Spread(
        uses=group_uses.astype(np.int64),
        documents=(grouping @ (uses > 0)).toarray().astype(np.int64),
        design_effect=np.maximum(design_effect, 1),
        words=group_words.astype(np.int64),
        group_documents=sizes[:, None],
        effective_documents=effective_documents,
    )


def inflation(groups: Spread, corpus: Spread) -> np.ndarray:
    """What each group's counts are divided by, to give the effective counts of an interval.

    It is the design effect, raised as Student's t would widen an interval from few documents.
    """
    is_small = groups.effective_documents < FEW_DOCUMENTS
    borrows = is_small | (groups.documents < FEW_DOCUMENTS)
    design_effect = np.maximum(groups.design_effect, np.where(borrows, corpus.design_effect, 1))
    freedom = np.where(is_small, corpus.effective_documents, groups.effective_documents) - 1
    # One document shows nothing about others, so it gets the widest interval that t can give.
    widening = special.stdtrit(np.maximum(freedom, 1), _TAIL) / special.ndtri(_TAIL)
    return np.asarray(design_effect * widening**2)


def rate_interval(
    uses: np.ndarray, words: np.ndarray, inflation: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The 95% interval of `uses / words`: Clopper and Pearson's, from the effective counts."""
    words = np.maximum(words, 1)
    hits = uses / inflation
    # A hyphenated word can hold several uses, so a tiny group's rate can pass one.
    misses = np.maximum(words - uses, 0) / inflation
    low = np.where(hits > 0, special.betaincinv(hits, misses + 1, _TAIL), 0)
    high = np.where(misses > 0, special.betaincinv(hits + 1, misses, 1 - _TAIL), uses / words)
    return low, high


def p_values(sides: Spread, both: Spread) -> np.ndarray:
    """For each item, the two-sided test that two sides use it at the same rate.

    The log-likelihood is divided by the design effect, and referred to the F distribution (Thomas
    and Rao 1987). That is an approximation, so two exact chances bound it from below.
    """
    here, there = sides.uses
    words, other_words = sides.words[:, 0].tolist()
    # That of both sides together would take a real difference for clustering, and so hide it.
    design_effect = sides.design_effect.max(axis=0)
    if sides.effective_documents.min() < _FEWEST_ON_A_SIDE:
        design_effect = np.maximum(design_effect, both.design_effect[0])
    freedom = max(sides.effective_documents.sum() - 2, 1)
    evidence = log_likelihood(here, words, there, other_words) / design_effect
    over_documents = special.fdtrc(1, freedom, evidence)

    share = words / (words + other_words)
    if_independent = np.minimum(
        special.bdtr(here, here + there, share), special.bdtr(there, here + there, 1 - share)
    )
    exact = 2 * np.maximum(if_independent, _chance_of_dealing(sides))
    return np.asarray(np.minimum(np.maximum(over_documents, exact), 1))


def _chance_of_dealing(sides: Spread) -> np.ndarray:
    """How often a random split would put each document that uses the item where it is now."""
    free = _log_dealings(*(sides.group_documents - sides.documents))
    return np.asarray(np.exp(free - _log_dealings(*sides.group_documents)))


def _log_dealings(here: np.ndarray, there: np.ndarray) -> np.ndarray:
    """The log of the number of ways to split documents into sides of these sizes."""
    log_orders = special.gammaln(np.stack([here + there, here, there]) + 1)
    return np.asarray(log_orders[0] - log_orders[1] - log_orders[2])


def q_values(p_values: np.ndarray, sides: Spread) -> np.ndarray:
    """Benjamini and Hochberg's adjustment, which allows for the number of items tested.

    An item in very few documents can hardly differ, and would only make the others' test harder.
    It is left untested, and gets 1.
    """
    from scipy.stats import false_discovery_control  # It is slow to import.

    is_tested = sides.documents.sum(axis=0) >= min(_FEWEST_TESTED, sides.group_documents.min())
    adjusted = np.ones(len(p_values))
    adjusted[is_tested] = false_discovery_control(p_values[is_tested])
    return adjusted
