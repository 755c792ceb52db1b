"""Estimate true counts from the tagger's choices and a random sample of answers.

The estimator is post-stratified. Within each group of documents, the uses are split by what the
tagger chose, and the answers in each cell say what its uses really are. No group borrows answers
from another, because the tagger's errors can differ between them.
"""

from typing import NamedTuple

import numpy as np

from wsdengine.results.statistics.measures import wilson_interval

UNANSWERED = -1
_ANOTHER_ITEM = -2


class Sample(NamedTuple):
    """Every use of a word, some of them answered. Items are numbered from 0."""

    chosen: np.ndarray
    """The item that the tagger chose, before it could learn from any of the answers."""
    answer: np.ndarray
    """The right item, or `UNANSWERED`."""
    stratum: np.ndarray
    """Within each stratum, the answered and skipped uses are a simple random sample."""
    is_skipped: np.ndarray | bool = False
    """Which were passed over. They may be the hard ones, so the others cannot stand for them."""

    def weights(self) -> np.ndarray:
        """How many uses each answer stands for. It is 0 throughout a stratum with no answers."""
        answers = np.bincount(self.stratum, self.answer != UNANSWERED)
        each = np.bincount(self.stratum) / np.where(answers > 0, answers, np.inf)
        return np.asarray(each[self.stratum])

    def with_skipped_as(self, item: int) -> "Sample":
        return Sample(self.chosen, np.where(self.is_skipped, item, self.answer), self.stratum)


class Estimate(NamedTuple):
    """A value with its 95% interval. The three have one shape."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


def skipped(stratum: np.ndarray, turn: np.ndarray, is_answered: np.ndarray) -> np.ndarray:
    """The open questions that come before an answered one of their stratum.

    `turn` is each use's place in the random order of the questions, or -1 if it was not drawn.
    """
    last_answered = np.full(stratum.max(initial=0) + 1, -1)
    np.maximum.at(last_answered, stratum[is_answered], turn[is_answered])
    return np.asarray(~is_answered & (turn >= 0) & (turn < last_answered[stratum]))


def true_uses(sample: Sample, group: np.ndarray, groups: int, items: int) -> Estimate:
    """The true uses of each item in each group. `group` has each use's, or -1 to leave it out."""
    weights = sample.weights()
    is_sampled = (group >= 0) & (weights > 0)
    is_beyond = (group >= 0) & (weights == 0)
    # Nothing is known about a stratum without answers: any of its uses could be of any item.
    unchecked = np.zeros((groups, items))
    np.add.at(unchecked, (group[is_beyond], sample.chosen[is_beyond]), 1)

    chosen, group = sample.chosen[is_sampled], group[is_sampled]
    value = _post_stratified(
        chosen, sample.answer[is_sampled], weights[is_sampled], group, (groups, items)
    )

    def interval(supposed: Sample, item: int) -> tuple[np.ndarray, np.ndarray]:
        answer, weights = supposed.answer[is_sampled], supposed.weights()[is_sampled]
        # Finer cells would mostly be empty, so the interval has two: chosen as this item, or not.
        cell = 2 * group + (chosen == item)
        count, least, most = _in_cells(cell, answer, item, weights, 2 * groups).reshape(3, -1, 2)
        # The cells are independent, so their margins add as squares (Zou and Donner 2008).
        total = count.sum(axis=1)
        return total - np.hypot(*(count - least).T), total + np.hypot(*(most - count).T)

    low, high = np.zeros((2, groups, items))
    for item in range(items):
        if not np.any(sample.is_skipped):
            low[:, item], high[:, item] = interval(sample, item)
        else:
            low[:, item], _ = interval(sample.with_skipped_as(_ANOTHER_ITEM), item)
            _, high[:, item] = interval(sample.with_skipped_as(item), item)
    return Estimate(
        value + unchecked,
        np.clip(low, 0, value),
        np.maximum(high, value) + unchecked.sum(axis=1, keepdims=True),
    )


def _post_stratified(
    chosen: np.ndarray,
    answer: np.ndarray,
    weights: np.ndarray,
    group: np.ndarray,
    shape: tuple[int, int],
) -> np.ndarray:
    """The answers in a cell share out its uses. In a cell with none, the tagger is believed."""
    is_answered = answer != UNANSWERED
    _, cell = np.unique(group * shape[1] + chosen, return_inverse=True)
    answered_weight = np.bincount(cell, weights * is_answered)[cell]
    stands_for = np.ones(len(cell))
    has_answers = answered_weight > 0
    shared_out = np.bincount(cell)[cell] * weights * is_answered
    stands_for[has_answers] = shared_out[has_answers] / answered_weight[has_answers]
    value = np.zeros(shape)
    np.add.at(value, (group, np.where(is_answered, answer, chosen)), stands_for)
    return value


def _in_cells(
    cell: np.ndarray, answer: np.ndarray, item: int, weights: np.ndarray, cells: int
) -> np.ndarray:
    """For each cell, the item's estimated uses, and the fewest and the most that are likely."""
    is_answered = answer != UNANSWERED
    uses = np.bincount(cell, minlength=cells)
    answers = np.bincount(cell, is_answered, cells)
    hits = np.bincount(cell, answer == item, cells)
    share, size = _weighted_share(cell, answer == item, weights * is_answered, cells)
    # The more of a cell has been answered, the less is left to chance.
    size /= np.maximum(1 - answers / np.maximum(uses, 1), 1e-9)
    low, high = wilson_interval(share * size, np.maximum(size, 1e-9))
    is_chosen = np.arange(cells) % 2
    shares = np.stack([np.where(answers > 0, share, is_chosen), low, np.minimum(high, 1)])
    return np.asarray(np.clip(shares * uses, hits, hits + uses - answers))


def _weighted_share(
    cell: np.ndarray, is_hit: np.ndarray, weights: np.ndarray, cells: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's share of hits, and the number of equal answers that it is worth (Kish's)."""
    total = np.bincount(cell, weights, cells)
    squares = np.bincount(cell, weights**2, cells)
    share = np.bincount(cell, weights * is_hit, cells) / np.where(total > 0, total, 1)
    return share, total**2 / np.where(total > 0, squares, 1)


def agreement(sample: Sample, by: np.ndarray, items: int) -> Estimate:
    """How often the tagger was right, for each item of `by`. It is NaN where nothing is answered.

    By the chosen item that is its precision, and by the answer its recall.
    """
    is_answered = sample.answer != UNANSWERED
    is_right = (sample.answer == sample.chosen)[is_answered]
    share, size = _weighted_share(by[is_answered], is_right, sample.weights()[is_answered], items)
    low, high = wilson_interval(share * size, np.maximum(size, 1e-9))
    return Estimate._make(
        np.where(size > 0, part, np.nan) for part in (share, low, high.clip(0, 1))
    )


def allot(sizes: np.ndarray, answers: int) -> np.ndarray:
    """Share answers evenly among groups of these sizes. What a small one cannot take goes on."""
    allotted = np.zeros(len(sizes), np.int64)
    for done, group in enumerate(np.argsort(sizes, kind="stable")):
        allotted[group] = min(sizes[group], (answers - allotted.sum()) // (len(sizes) - done))
    return allotted
