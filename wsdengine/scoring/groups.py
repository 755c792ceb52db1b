"""Arithmetic on flat arrays cut into consecutive groups, such as candidates by target."""

from functools import cached_property

import numpy as np


class Groups:
    def __init__(self, sizes: np.ndarray) -> None:
        self.sizes = sizes
        self.bounds = np.concatenate([[0], np.cumsum(sizes)])
        self.first = self.bounds[:-1]

    def __len__(self) -> int:
        return len(self.sizes)

    def span(self, group: int) -> slice:
        return slice(int(self.bounds[group]), int(self.bounds[group + 1]))

    @cached_property
    def owner(self) -> np.ndarray:
        """The group of each item."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Each group's value, once for each of its items."""
        return np.take(values, self.owner)  # Once `owner` is known, this is quicker than repeat.

    def counting_from(self, starts: np.ndarray) -> np.ndarray:
        """start, start + 1, ... within each group."""
        positions: np.ndarray = np.arange(self.bounds[-1]) + self.spread(starts - self.first)
        return positions

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.owner, values, len(self)).astype(float, copy=False)

    def max(self, values: np.ndarray) -> np.ndarray:
        """Minus infinity for an empty group."""
        result = np.full(len(self), -np.inf)
        result[self.sizes > 0] = np.maximum.reduceat(values, self.first[self.sizes > 0])
        return result

    def max_of_rows(self, table: np.ndarray) -> np.ndarray:
        """The largest value in each column, for groups of rows. No group may be empty."""
        # With the largest groups first, those that have a further row always stand together.
        order = np.argsort(-self.sizes)
        first = self.first[order]
        largest = table.take(first, 0)
        groups_larger_than = len(self) - np.cumsum(np.bincount(self.sizes))
        for place, count in enumerate(groups_larger_than[1:-1].tolist(), 1):
            so_far = largest[:count]
            np.maximum(so_far, table.take(first[:count] + place, 0), out=so_far)
        return np.asarray(largest.take(np.argsort(order), 0))

    def log_sum_exp(self, values: np.ndarray) -> np.ndarray:
        top = self.max(values)
        return np.asarray(top + np.log(self.sum(np.exp(values - self.spread(top)))))

    def log_softmax(self, values: np.ndarray) -> np.ndarray:
        shifted = values - self.spread(self.max(values))
        result: np.ndarray = shifted - np.log(self.spread(self.sum(np.exp(shifted))))
        return result

    def best(self, scores: np.ndarray) -> np.ndarray:
        """The position of each group's highest score. Ties, rounding aside, go to the first."""
        top = self.spread(self.max(scores))
        tied = np.flatnonzero(scores >= top - 1e-12 * np.abs(np.nan_to_num(top)))
        return np.asarray(tied[np.diff(self.owner[tied], prepend=-1) != 0])
