"""Each entry's senses as flat arrays, and the arithmetic of choosing among them."""

from typing import NamedTuple

import numpy as np
import torch

from training.data.inventory import Inventory
from training.loop import tensor
from wsdengine.scoring.groups import Groups

PRIOR = 0.4
"""The weight of log(1 + count) in the teacher's and the student's answers."""
_IMPOSSIBLE = -1e4


class Choices(NamedTuple):
    """The candidates of some targets. The arrays have a value per candidate."""

    groups: Groups
    rank: np.ndarray
    """From 0."""
    synset: np.ndarray
    count: np.ndarray

    def are_gold(self, gold: np.ndarray) -> np.ndarray:
        """1 for the candidates that their target's label allows."""
        return (self.groups.spread(gold) >> self.rank) & 1

    def table(self, values: torch.Tensor) -> torch.Tensor:
        """A row per target and a column per rank, for a softmax."""
        shape = len(self.groups), int(self.groups.sizes.max())
        table = values.new_full(shape, _IMPOSSIBLE, dtype=torch.float32)
        return table.index_put((tensor(self.groups.owner), tensor(self.rank)), values.float())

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
        """In percent, with the prior added to `scores`."""
        winners = self.groups.best(scores + PRIOR * np.log1p(self.count))
        return round(100 * float(self.are_gold(gold)[winners].mean()), 1)


class Candidates:
    def __init__(self, inventory: Inventory) -> None:
        entries = inventory.content.entries
        self._groups = Groups(np.array([len(senses) for senses in entries.values()]))
        self._synset = np.concatenate(list(inventory.candidates.values()))
        counts = [sense.count for senses in entries.values() for sense in senses]
        self._count = np.array(counts, np.float32)
        self.size = self._groups.sizes
        self.pos = np.array(["nvar".index(pos) for _, pos in entries])

    def of(self, entries: np.ndarray) -> Choices:
        groups = Groups(self.size[entries])
        rank = groups.counting_from(np.zeros(len(entries), np.int64))
        places = groups.spread(self._groups.first[entries]) + rank
        return Choices(groups, rank, self._synset[places], self._count[places])
