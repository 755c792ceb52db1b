"""Each entry's senses as flat arrays, and the arithmetic of choosing among them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch

from training.data.inventory import Inventory
from training.data.texts import Texts
from training.loop import tensor
from wsdengine.scoring.groups import Groups

_IMPOSSIBLE = -1e4


class Prior(NamedTuple):
    """The weights of log(1 + count), for WordNet's counts and for those of our modern labels.

    It is added to the scores in training, so that the vectors need not learn how common a sense is.
    """

    wordnet: float
    modern: float


USUAL_PRIOR = Prior(wordnet=0.3, modern=0.45)


class Choices(NamedTuple):
    """The candidates of some targets. The arrays have a value per candidate."""

    groups: Groups
    rank: np.ndarray
    """From 0."""
    synset: np.ndarray
    count: np.ndarray
    modern_count: np.ndarray

    def are_gold(self, gold: np.ndarray) -> np.ndarray:
        """1 for the candidates that their target's label allows."""
        return (self.groups.spread(np.maximum(gold, 0)) >> self.rank) & 1

    def usual_prior(self) -> np.ndarray:
        from_wordnet = USUAL_PRIOR.wordnet * np.log1p(self.count)
        return np.asarray(from_wordnet + USUAL_PRIOR.modern * np.log1p(self.modern_count))

    def log_sum_exp(self, values: torch.Tensor) -> torch.Tensor:
        """A value per target."""
        owner, values = tensor(self.groups.owner), values.float()
        lowest = values.new_full((len(self.groups),), _IMPOSSIBLE)
        highest = lowest.scatter_reduce(0, owner, values.detach(), "amax")
        totals = torch.zeros_like(highest).index_add(0, owner, (values - highest[owner]).exp())
        return highest + totals.log()

    def log_softmax(self, values: torch.Tensor) -> torch.Tensor:
        return values - self.log_sum_exp(values).index_select(0, tensor(self.groups.owner))

    def dots(self, targets: torch.Tensor, senses: torch.nn.Module) -> torch.Tensor:
        """Each candidate's vector times its target's. `senses` runs once per distinct synset."""
        distinct, which = np.unique(self.synset, return_inverse=True)
        return self.paired_dots(
            targets, senses(tensor(distinct)).float().index_select(0, tensor(which))
        )

    def paired_dots(self, targets: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
        """`vectors` has a row per candidate."""
        return (vectors * targets.float().index_select(0, tensor(self.groups.owner))).sum(1)

    def accuracy(self, scores: np.ndarray, gold: np.ndarray) -> float:
        """In percent, with the prior added to `scores`, where there is a choice to get right."""
        winners = self.groups.best(scores + self.usual_prior())
        is_choice = (gold > 0) & (self.groups.sizes > 1)
        return round(100 * float(self.are_gold(gold)[winners][is_choice].mean()), 1)


class Candidates:
    """The senses of every entry. Those in the modern text among `labelled` are counted."""

    def __init__(self, inventory: Inventory, labelled: Iterable[Texts]) -> None:
        self.keys = [key for keys in inventory.keys.values() for key in keys]
        self._groups = Groups(np.array([len(keys) for keys in inventory.keys.values()]))
        self._synset = np.concatenate(list(inventory.candidates.values()))
        self._count = np.array([inventory.count_of_key[key] for key in self.keys], np.float32)
        self._modern_count = np.zeros_like(self._count)
        self.size = self._groups.sizes
        self.pos = np.array(["nvar".index(pos) for _, pos in inventory.keys])
        for texts in labelled:
            if texts.source == "modern":
                choices = self.of(texts.entry)
                places = choices.groups.counting_from(self._groups.first[texts.entry])
                np.add.at(self._modern_count, places, choices.are_gold(texts.gold))

    def of(self, entries: np.ndarray) -> Choices:
        groups = Groups(self.size[entries])
        rank = groups.counting_from(np.zeros(len(entries), np.int64))
        places = groups.spread(self._groups.first[entries]) + rank
        return Choices(
            groups, rank, self._synset[places], self._count[places], self._modern_count[places]
        )

    def of_every_entry(self) -> Choices:
        """They are in the order of `keys`."""
        return self.of(np.arange(len(self.size)))
