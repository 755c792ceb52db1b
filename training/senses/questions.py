"""What a step of training asks about its targets, and what it costs to disagree with a label."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch.nn import functional

from training.data.texts import UNLABELLED, Texts
from training.data.word_forms import NO_ENTRY, WordForms
from training.loop import tensor
from training.senses.candidates import USUAL_PRIOR, Candidates, Prior

FIT_WEIGHT = 0.25
PRIORS = {
    "semcor": Prior(wordnet=0.5, modern=0.15),
    "modern": USUAL_PRIOR,
    "glosses": Prior(wordnet=0.2, modern=0.1),
}
"""Example sentences have none, since each sense has some, however rare it is."""


@dataclass
class Targets:
    """Each array has a value per target."""

    entry: np.ndarray
    rival: np.ndarray
    """Another entry that the written word could be, or NO_ENTRY."""
    gold: np.ndarray
    source: np.ndarray

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def take(self, chosen: np.ndarray) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))


def random_rivals(texts: Texts, forms: WordForms, candidates: Candidates) -> np.ndarray:
    """One entry of another part of speech for each target. Where no sense fits, it may be right."""
    entries = forms.entries(texts.words())
    is_rival = (entries != NO_ENTRY) & (texts.gold > 0)[:, None]
    is_rival &= candidates.pos[entries] != candidates.pos[texts.entry, None]
    drawn = (np.random.default_rng(0).random(entries.shape) * is_rival).argmax(1)
    return np.where(is_rival.any(1), entries[np.arange(len(entries)), drawn], NO_ENTRY)


class Questions:
    """One about each target's own entry, then one about each rival, no sense of which is right."""

    def __init__(self, targets: Targets, candidates: Candidates) -> None:
        self._targets = targets
        with_rival = np.flatnonzero(targets.rival != NO_ENTRY)
        self.target = np.append(np.arange(len(targets.entry)), with_rival)
        self.choices = candidates.of(np.append(targets.entry, targets.rival[with_rival]))
        gold = np.append(targets.gold, np.zeros(len(with_rival), np.int64))
        self._is_gold = self.choices.are_gold(gold)
        self.answered = tensor(np.flatnonzero(gold > 0))
        """The questions for which a label names a right sense."""

    def of_gold(self, scores: torch.Tensor) -> torch.Tensor:
        """For each answered question, the joint score of its right senses."""
        is_wrong = tensor(1 - self._is_gold).float()
        return self.choices.log_sum_exp(scores - 1e3 * is_wrong)[self.answered]

    def label_loss(self, scores: torch.Tensor) -> torch.Tensor:
        """Summed over the labelled targets. `scores` are log odds, without the prior."""
        scores = scores + tensor(self._prior())
        choosing = self.choices.log_sum_exp(scores)[self.answered] - self.of_gold(scores)
        # This asks of each sense alone whether it fits. So low scores mean that none does, and
        # the scores of different entries can be compared.
        is_labelled = self.choices.groups.spread(self._targets.gold[self.target] != UNLABELLED)
        fitting = functional.binary_cross_entropy_with_logits(
            scores, tensor(self._is_gold).float(), tensor(is_labelled).float(), reduction="sum"
        )
        return choosing.sum() + FIT_WEIGHT * fitting

    def _prior(self) -> np.ndarray:
        """A label is left out of its own count. WordNet's counts come from SemCor."""
        choices, source = self.choices, self._targets.source[self.target]
        spread = choices.groups.spread
        weights = np.array([PRIORS.get(name, Prior(0, 0)) for name in source.tolist()])
        count = np.maximum(choices.count - self._is_gold * spread(source == "semcor"), 0)
        modern_count = choices.modern_count - self._is_gold * spread(source == "modern")
        from_wordnet = spread(weights[:, 0]) * np.log1p(count)
        return np.asarray(from_wordnet + spread(weights[:, 1]) * np.log1p(modern_count), np.float32)
