"""The teacher, which is also the large model: a head on a frozen encoder, and senses' vectors."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training import loop
from training.loop import tensor
from training.senses.candidates import Candidates
from training.senses.examples import Examples
from training.senses.questions import Questions
from training.senses.reading import ByteScale
from training.senses.sense_features import SenseFeatures
from wsdengine.scoring.groups import Groups

WIDTH = 256
HIDDEN = 1024
TARGETS_A_STEP = 768
FINDING_WEIGHT = 0.3
HEAD_DROPOUT = 0.3
HEAD_RATE, MAP_RATE, NODE_RATE = 3e-4, 3e-3, 1e-3
SHARES = {"modern": 1.5}
"""How often one pass takes each label of a source, if not once."""


class Head(nn.Module):
    """The large model runs this network in NumPy, from the arrays that `save` writes."""

    mean: torch.Tensor
    spread: torch.Tensor

    def __init__(self, mean: torch.Tensor, spread: torch.Tensor) -> None:
        """`mean` and `spread` are those of the frozen encoder's states."""
        super().__init__()
        self.register_buffer("mean", mean)
        self.register_buffer("spread", spread)
        self.hidden = nn.Linear(len(mean), HIDDEN)
        self.output = nn.Linear(len(mean) + HIDDEN, WIDTH)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        standard = ((states.float() - self.mean) / self.spread).to(loop.fastest_dtype())
        inputs = self._dropped(standard, HEAD_DROPOUT)
        hidden = self._dropped(self.hidden(inputs).relu(), HEAD_DROPOUT)
        return self.output(torch.cat([inputs, hidden], 1))

    @torch.no_grad()
    def vectors(self, states: np.ndarray) -> np.ndarray:
        with loop.bfloat16(loop.DEVICE):
            parts = [self(part).float() for part in tensor(states).split(1024)]
        return torch.cat(parts).cpu().numpy()

    def _dropped(self, rows: torch.Tensor, share: float) -> torch.Tensor:
        """Dropout with a few masks that the rows share, since drawing is slow on a CPU."""
        if not self.training:
            return rows
        masks = functional.dropout(rows.new_ones(32, rows.shape[1]), share)
        return rows * masks[torch.arange(len(rows)) % len(masks)]

    def save(self, path: Path, scale: ByteScale) -> None:
        """It learned from states in bytes, and is saved to take them as the encoder gives them."""
        centre, step = map(tensor, scale)
        arrays = {
            "mean": centre + step * self.mean,
            "spread": step * self.spread,
            "hidden": self.hidden.weight.T.half(),
            "hidden_bias": self.hidden.bias,
            "output": self.output.weight.T.half(),
            "output_bias": self.output.bias,
        }
        np.savez(path, **{name: array.detach().cpu().numpy() for name, array in arrays.items()})


class Senses(nn.Module):
    """A map of frozen features, which carries over to senses with no label, plus learned nodes."""

    def __init__(self, features: SenseFeatures, start: np.ndarray | None = None) -> None:
        """If `start` has a vector for each synset, only the changes to it are learned."""
        super().__init__()
        self._start = None if start is None else tensor(start)
        self._graph = tensor(features.graph).to(loop.fastest_dtype())
        self._reading = tensor(features.reading).to(loop.fastest_dtype())
        self._nodes, self._node_weights = tensor(features.nodes), tensor(features.node_weights)
        self.from_graph = nn.Linear(self._graph.shape[1], WIDTH, bias=False)
        self.from_reading = nn.Linear(self._reading.shape[1], WIDTH, bias=False)
        self.learned = nn.Embedding(int(features.nodes.max()) + 1, WIDTH, sparse=True)
        nn.init.zeros_(self.learned.weight)
        if start is not None:
            nn.init.zeros_(self.from_graph.weight)

    def forward(self, synsets: torch.Tensor) -> torch.Tensor:
        reading, weights = self._reading[synsets], self._node_weights[synsets]
        if self.training:
            # Many senses have no reading, or no label of their own, so it must manage without.
            reading = reading * (torch.rand(len(synsets), 1, device=loop.DEVICE) > 0.1)
            weights = functional.dropout(weights, 0.3)
        distinct, which = self._nodes[synsets].unique(return_inverse=True)
        learned = functional.embedding_bag(
            which, self.learned(distinct), per_sample_weights=weights, mode="sum"
        )
        vectors = self.from_graph(self._graph[synsets]) + self.from_reading(reading) + learned
        return vectors if self._start is None else vectors + self._start[synsets]

    @torch.no_grad()
    def table(self) -> np.ndarray:
        parts = torch.arange(len(self._graph), device=loop.DEVICE).split(4096)
        with loop.bfloat16(loop.DEVICE):
            return torch.cat([self(part).float() for part in parts]).cpu().numpy()


class Teacher(nn.Module):
    def __init__(self, head: Head, senses: Senses) -> None:
        super().__init__()
        self.head, self.senses = head, senses
        self.sharpness = nn.Parameter(torch.tensor(1.0))
        """It scales the dot products when all synsets compete, in training."""
        self.level = nn.Parameter(torch.tensor(-2.0))
        """Added to a dot product, it gives the log odds that the sense fits."""
        self.to(loop.DEVICE)


def untrained(features: SenseFeatures, states: np.ndarray) -> Teacher:
    torch.manual_seed(0)
    sample = torch.from_numpy(states[:: len(states) // 20_000 + 1]).float()
    return Teacher(Head(sample.mean(0), sample.std(0) + 1e-3), Senses(features))


def train(
    teacher: Teacher,
    examples: Examples,
    tuning: Examples,
    candidates: Candidates,
    passes: float,
    checkpoint: Path,
) -> None:
    torch.manual_seed(0)

    def loss(chosen: np.ndarray) -> torch.Tensor:
        return _loss(teacher, examples.take(chosen), candidates)

    def report() -> dict[str, float]:
        sources = np.unique(tuning.source).tolist()
        return {
            source: _accuracy(teacher, tuning.take(tuning.source == source), candidates)
            for source in sources
        }

    head, senses = teacher.head, teacher.senses
    groups = [
        {"params": list(head.parameters()), "lr": HEAD_RATE, "weight_decay": 0.3},
        {
            "params": [senses.from_graph.weight, senses.from_reading.weight],
            "lr": MAP_RATE,
            "weight_decay": 0.1,
        },
        {"params": [teacher.level, teacher.sharpness], "lr": 1e-2, "weight_decay": 0},
    ]
    optimizers = [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True),
        torch.optim.SparseAdam(list(senses.learned.parameters()), lr=NODE_RATE, betas=(0.9, 0.99)),
    ]
    steps = _steps(examples, passes)
    loop.fit(teacher, optimizers, steps, loss, report, checkpoint)


def _loss(teacher: Teacher, examples: Examples, candidates: Candidates) -> torch.Tensor:
    questions = Questions(examples, candidates)
    synsets, column = np.unique(questions.choices.synset, return_inverse=True)
    with loop.bfloat16(loop.DEVICE):
        vectors = teacher.head(tensor(examples.states))
        senses = teacher.senses(tensor(synsets))
        with_every_synset = (vectors * teacher.sharpness) @ senses.T
    dots = questions.choices.paired_dots(
        vectors.index_select(0, tensor(questions.target)),
        senses.float().index_select(0, tensor(column)),
    )
    # It must also find the sense among those of all the step's words. That shapes the whole
    # space, which is what helps the senses that have no label.
    of_all = with_every_synset.float().logsumexp(1)[questions.answered]
    finding = of_all - questions.of_gold(dots * teacher.sharpness)
    total = questions.label_loss(dots + teacher.level) + FINDING_WEIGHT * finding.sum()
    return total / len(examples.entry)


def _accuracy(teacher: Teacher, examples: Examples, candidates: Candidates) -> float:
    choices = candidates.of(examples.entry)
    with loop.bfloat16(loop.DEVICE):
        dots = choices.dots(tensor(teacher.head.vectors(examples.states)), teacher.senses)
    return choices.accuracy(dots.cpu().numpy(), examples.gold)


def _steps(examples: Examples, passes: float) -> list[np.ndarray]:
    share = np.array([SHARES.get(source, 1) for source in examples.source.tolist()])
    # A label has one turn in each of some even intervals, at a random moment.
    times = Groups(np.ceil(share * passes).astype(np.int64))
    turn = times.counting_from(np.zeros(len(share), np.int64))
    when = (turn + np.random.default_rng(0).random(len(turn))) / times.spread(share)
    in_order = np.argsort(when)
    order = times.owner[in_order[when[in_order] < passes]]
    return np.array_split(order, len(order) // TARGETS_A_STEP + 1)
