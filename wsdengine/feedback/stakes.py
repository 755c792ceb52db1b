"""Estimate how many wrong rows one more answer would mend.

Uses are grouped by their word and the sense that the run gave them, since an answer mostly teaches
about its own group. A group has two kinds of error. The run's doubts are spread over its uses, and
each answer clears up a shrinking share of them. Or the run is sure, and wrong about all of them,
as when a field has its own meaning for a word. The first answer or two will show that.
"""

import heapq
from dataclasses import dataclass

import numpy as np

_ANSWERS_FOR_HALF = 3
"""How many answers clear up half of the doubts that answers can."""
_SURE_AND_WRONG = 0.03
"""The share of a group's rows that its first answer mends, where the run has no doubt."""
_STILL_UNCHECKED = 0.3
"""What each answer leaves of that share."""
_ONE_MEANING = 0.3
"""A word with one meaning is seldom wrong unawares: only if the dictionary lacks another."""


@dataclass
class Group:
    """The uses of one word to which the run gave one sense."""

    entry: int
    sense: int
    uses: np.ndarray
    """Their positions among all the uses."""
    doubts: float
    """How many of them the run itself expects to be wrong."""
    has_one_meaning: bool
    answers: int
    """How many uses have been given this sense by an answer, or are about to be asked about."""

    def worth(self, more_answers: int = 0) -> float:
        """What the next answer would mend, after so many more."""
        answers = self.answers + more_answers
        half = _ANSWERS_FOR_HALF
        share_of_doubts = half / (half + answers) - half / (half + answers + 1)
        unawares = _SURE_AND_WRONG * _STILL_UNCHECKED**answers * len(self.uses)
        return share_of_doubts * self.doubts + unawares * (
            _ONE_MEANING if self.has_one_meaning else 1
        )


def shares(groups: list[Group], answers: int) -> dict[int, int]:
    """Share out some answers, each to where it mends most. The keys are positions in `groups`."""
    given: dict[int, int] = {}
    best_first = [(-group.worth(), position) for position, group in enumerate(groups)]
    heapq.heapify(best_first)
    for _ in range(answers):
        if not best_first:
            break
        _, position = heapq.heappop(best_first)
        given[position] = given.get(position, 0) + 1
        if given[position] < len(groups[position].uses):
            heapq.heappush(best_first, (-groups[position].worth(given[position]), position))
    return given
