"""What the student is to learn: a model's scores and vector for every target of some text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from training.data.texts import Texts
from training.senses.candidates import PRIOR, Candidates
from training.senses.sense_features import components
from wsdengine.scoring import profiles

STATE_WIDTH = 128
_RARITY_FLOOR = 30
"""A word's doubt counts less the more often the word is met, but not for its first few uses."""


@dataclass
class Lesson:
    texts: Texts
    scores: np.ndarray
    """Per candidate, with no prior."""
    states: np.ndarray
    """Per target, the model's vector along the axes on which rival senses differ most."""
    is_from_teacher: bool


class Examiner:
    """Turns one model's vectors for targets into lessons. `senses` has a row per synset."""

    def __init__(
        self, senses: np.ndarray, level: float, candidates: Candidates, is_teacher: bool
    ) -> None:
        self._senses, self._level = senses, level
        self._candidates, self._is_teacher = candidates, is_teacher
        rivals = candidates.of(np.flatnonzero(candidates.size > 1))
        firsts = rivals.groups.spread(rivals.synset[rivals.groups.first])
        self._axes = components(senses[rivals.synset] - senses[firsts], STATE_WIDTH)

    def lesson(self, texts: Texts, vectors: np.ndarray) -> Lesson:
        choices = self._candidates.of(texts.entry)
        dots = profiles.row_dots(self._senses, choices.synset, vectors, choices.groups.owner)
        scores, states = dots + self._level, vectors @ self._axes
        return Lesson(texts, scores.astype(np.float16), states.astype(np.float16), self._is_teacher)


def most_instructive(lessons: Sequence[Lesson], candidates: Candidates, words: int) -> list[Texts]:
    """About `words` words of the passages where the assistant doubts most, rare words first."""
    uses = np.bincount(np.concatenate([lesson.texts.entry for lesson in lessons]))
    worth, sizes = [], []
    for lesson in lessons:
        texts = lesson.texts
        choices = candidates.of(texts.entry)
        logs = choices.groups.log_softmax(lesson.scores + PRIOR * np.log1p(choices.count))
        doubt = choices.groups.sum(-np.exp(logs) * logs)
        value = doubt / (_RARITY_FLOOR + uses[texts.entry]) ** 0.25
        characters = np.diff(texts.passage_starts, append=len(texts.text))
        sizes.append(characters * texts.text.count(" ") / len(texts.text))
        # The added words keep a lone doubtful word in a heading from winning.
        worth.append(np.bincount(texts.passage, value, len(characters)) / (sizes[-1] + 15))
    all_worth, all_sizes = np.concatenate(worth), np.concatenate(sizes)
    best_first = np.argsort(-all_worth)
    last = min(np.searchsorted(np.cumsum(all_sizes[best_first]), words), len(best_first) - 1)
    least = all_worth[best_first[last]]
    return [
        lesson.texts.only_passages(of_passages >= least)
        for lesson, of_passages in zip(lessons, worth, strict=True)
        if (of_passages >= least).any()
    ]
