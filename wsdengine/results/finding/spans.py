"""Stretches of text as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Spans(NamedTuple):
    """Where each stretch starts and ends, as the places of `word_index.places`."""

    start: np.ndarray
    end: np.ndarray

    def take(self, which: np.ndarray | slice) -> "Spans":
        return Spans(self.start[which], self.end[which])


def joined(parts: Sequence[Spans]) -> Spans:
    """All of them in reading order. Of those that start at one place, the longest is kept."""
    start = np.concatenate([np.zeros(0, np.int64), *(part.start for part in parts)])
    end = np.concatenate([np.zeros(0, np.int64), *(part.end for part in parts)])
    if np.all(np.diff(start) > 0):
        return Spans(start, end)
    order = np.lexsort((-end, start))
    return Spans(start, end).take(order[np.diff(start[order], prepend=-1) > 0])


def overlapping(spans: Spans, others: Spans) -> np.ndarray:
    """For each span, whether it shares a character with one of `others`, which are in order."""
    furthest_end = np.maximum.accumulate(np.concatenate([[0], others.end]))
    return np.asarray(furthest_end[np.searchsorted(others.start, spans.end)] > spans.start)
