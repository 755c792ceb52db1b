"""The teacher, which is also the large model: a head on a frozen encoder, and senses' vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training import loop
from training.data.texts import Texts
from training.loop import tensor
from training.senses.candidates import Candidates
from training.senses.sense_features import SenseFeatures
from wsdengine.methods.neural.pieces import Spans

WIDTH = 256
HIDDEN = 1024
TARGETS_A_STEP = 768
FIT_WEIGHT = 0.25
FINDING_WEIGHT = 0.3
HEAD_DROPOUT = 0.3
HEAD_RATE, MAP_RATE, NODE_RATE = 3e-4, 3e-3, 1e-3
DEFINING_SOURCES = ("glosses", "definitions")
"""Their sentences begin with the word that they define."""
_TRAINING_PRIOR = {"semcor": 0.5, "masc": 0.5, "glosses": 0.2}
"""Added while training, so that the vectors need not learn frequency. Examples have none."""
_MASC_SHARE = 0.4
"""MASC's labels are coarse and of few words, so each pass takes only some of them."""


def spans_to_read(texts: Texts, candidates: Candidates) -> Spans:
    """The targets and, after them, each whole sentence that is a definition."""
    spans = texts.spans(candidates.pos)
    if texts.source not in DEFINING_SOURCES:
        return spans
    ends = np.append(texts.sentence_starts[1:], len(texts.text)) - 1
    return spans._replace(
        start=np.append(spans.start, texts.sentence_starts), end=np.append(spans.end, ends)
    )


def definition_readings(
    shards: Sequence[Texts], states: Sequence[np.ndarray], candidates: Candidates
) -> tuple[np.ndarray, np.ndarray]:
    """The synsets that are defined, and for each the state at its lemma, then over its sentence."""
    synsets, readings = [], []
    for texts, of_shard in zip(shards, states, strict=True):
        if texts.source in DEFINING_SOURCES:
            lemmas = np.flatnonzero(np.isin(texts.start, texts.sentence_starts) & (texts.gold != 0))
            choices = candidates.of(texts.entry[lemmas])
            synsets.append(choices.synset[choices.are_gold(texts.gold[lemmas]) == 1])
            sentences = np.searchsorted(texts.sentence_starts, texts.start[lemmas])
            readings.append(np.hstack([of_shard[lemmas], of_shard[len(texts.start) + sentences]]))
    return np.concatenate(synsets), np.concatenate(readings)


@dataclass
class Examples:
    """Labelled targets that have several candidates, with the frozen encoder's state at each."""

    states: np.ndarray
    entry: np.ndarray
    gold: np.ndarray
    source: np.ndarray

    @classmethod
    def of(
        cls, shards: Sequence[Texts], states: Sequence[np.ndarray], candidates: Candidates
    ) -> "Examples":
        parts = []
        for texts, of_shard in zip(shards, states, strict=True):
            is_kept = (texts.gold != 0) & (
                np.bitwise_count(texts.gold) < candidates.size[texts.entry]
            )
            if texts.source in DEFINING_SOURCES:
                # These very states describe the senses, so they would give the answer away.
                is_kept &= ~np.isin(texts.start, texts.sentence_starts)
            kept = np.flatnonzero(is_kept)
            source = np.full(len(kept), texts.source)
            parts.append((of_shard[kept], texts.entry[kept], texts.gold[kept], source))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, chosen: np.ndarray) -> "Examples":
        return Examples(*(column[chosen] for column in vars(self).values()))


class Head(nn.Module):
    """The large model runs this network in NumPy, from the arrays that `save` writes."""

    mean: torch.Tensor
    spread: torch.Tensor

    def __init__(self, sample: torch.Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", sample.mean(0))
        self.register_buffer("spread", sample.std(0) + 1e-3)
        self.hidden = nn.Linear(sample.shape[1], HIDDEN, bias=False)
        self.hidden_by_pos = nn.Parameter(torch.zeros(4, HIDDEN))
        self.output = nn.Linear(sample.shape[1] + HIDDEN, WIDTH)

    def forward(self, states: torch.Tensor, pos: torch.Tensor) -> torch.Tensor:
        inputs = self._dropped((states.float() - self.mean) / self.spread, HEAD_DROPOUT)
        hidden = self._dropped((self.hidden(inputs) + self.hidden_by_pos[pos]).relu(), HEAD_DROPOUT)
        return self.output(torch.cat([inputs, hidden], 1))

    def _dropped(self, rows: torch.Tensor, share: float) -> torch.Tensor:
        """Dropout with a few masks that the rows share, since drawing is slow on a CPU."""
        if not self.training:
            return rows
        masks = functional.dropout(rows.new_ones(32, rows.shape[1]), share)
        return rows * masks[torch.arange(len(rows)) % len(masks)]

    def save(self, path: Path) -> None:
        arrays = {
            "mean": self.mean,
            "spread": self.spread,
            "hidden": self.hidden.weight.T.half(),
            "hidden_by_pos": self.hidden_by_pos,
            "output": self.output.weight.T.half(),
            "output_bias": self.output.bias,
        }
        np.savez(path, **{name: array.detach().cpu().numpy() for name, array in arrays.items()})


class Senses(nn.Module):
    """A map of frozen features, which carries over to senses with no label, plus learned nodes."""

    def __init__(self, features: SenseFeatures) -> None:
        super().__init__()
        self._graph = tensor(features.graph).to(loop.fastest_dtype())
        self._reading = tensor(features.reading).to(loop.fastest_dtype())
        self._nodes, self._node_weights = tensor(features.nodes), tensor(features.node_weights)
        self.from_graph = nn.Linear(self._graph.shape[1], WIDTH, bias=False)
        self.from_reading = nn.Linear(self._reading.shape[1], WIDTH, bias=False)
        self.learned = nn.Embedding(int(features.nodes.max()) + 1, WIDTH, sparse=True)
        nn.init.zeros_(self.learned.weight)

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
        return self.from_graph(self._graph[synsets]) + self.from_reading(reading) + learned

    @torch.no_grad()
    def table(self) -> np.ndarray:
        parts = torch.arange(len(self._graph), device=loop.DEVICE).split(4096)
        with loop.bfloat16(loop.DEVICE):
            return torch.cat([self(part).float() for part in parts]).cpu().numpy()


class Teacher(nn.Module):
    def __init__(self, features: SenseFeatures, sample: np.ndarray) -> None:
        super().__init__()
        self.head = Head(torch.from_numpy(sample).float())
        self.senses = Senses(features)
        self.sharpness = nn.Parameter(torch.tensor(1.0))
        """It scales the dot products when all synsets compete, in training."""
        self.level = nn.Parameter(torch.tensor(-2.0))
        """Added to a dot product, it gives the log odds that the sense fits."""

    @torch.no_grad()
    def vectors(self, states: np.ndarray, pos: np.ndarray) -> np.ndarray:
        parts = []
        for at in range(0, len(pos), 2048):
            span = slice(at, min(at + 2048, len(pos)))
            with loop.bfloat16(loop.DEVICE):
                parts.append(self.head(tensor(states[span]), tensor(pos[span])).float())
        return torch.cat(parts).cpu().numpy()


def train(
    examples: Examples,
    tuning: Examples,
    features: SenseFeatures,
    candidates: Candidates,
    passes: int,
    checkpoint: Path,
) -> Teacher:
    torch.manual_seed(0)
    sample = examples.states[:: len(examples.entry) // 20_000 + 1]
    teacher = Teacher(features, sample).to(loop.DEVICE)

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
    loop.fit(teacher, optimizers, steps, loss, report, checkpoint, every=len(steps) // passes + 1)
    return teacher


def _loss(teacher: Teacher, examples: Examples, candidates: Candidates) -> torch.Tensor:
    choices = candidates.of(examples.entry)
    is_gold = choices.are_gold(examples.gold)
    synsets, column = np.unique(choices.synset, return_inverse=True)
    with loop.bfloat16(loop.DEVICE):
        vectors = teacher.head(tensor(examples.states), tensor(candidates.pos[examples.entry]))
        senses = teacher.senses(tensor(synsets))
        with_every_synset = (vectors * teacher.sharpness) @ senses.T
    dots = choices.paired_dots(vectors, senses.float().index_select(0, tensor(column)))

    # WordNet's counts come from SemCor, so a label is left out of its own count.
    is_counted = is_gold * choices.groups.spread(examples.source == "semcor")
    count = np.maximum(choices.count - is_counted, 0)
    prior = np.array([_TRAINING_PRIOR.get(source, 0) for source in examples.source])
    scores = dots + teacher.level + tensor(choices.groups.spread(prior) * np.log1p(count)).float()
    gold = tensor(is_gold).float()

    def of_gold(values: torch.Tensor) -> torch.Tensor:
        return choices.table(values - 1e4 * (1 - gold)).logsumexp(1)

    choosing = choices.table(scores).logsumexp(1) - of_gold(scores)
    # It must also find the sense among those of all the step's words. That shapes the whole
    # space, which is what helps the senses that have no label.
    finding = with_every_synset.float().logsumexp(1) - of_gold(dots * teacher.sharpness)
    # This asks of each sense alone whether it fits, so that low scores mean that none does.
    fitting = functional.binary_cross_entropy_with_logits(scores, gold, reduction="sum")
    return choosing.mean() + FINDING_WEIGHT * finding.mean() + FIT_WEIGHT * fitting / len(prior)


def _accuracy(teacher: Teacher, examples: Examples, candidates: Candidates) -> float:
    choices = candidates.of(examples.entry)
    vectors = teacher.vectors(examples.states, candidates.pos[examples.entry])
    with loop.bfloat16(loop.DEVICE):
        dots = choices.dots(tensor(vectors), teacher.senses)
    return choices.accuracy(dots.cpu().numpy(), examples.gold)


def _steps(examples: Examples, passes: int) -> list[np.ndarray]:
    rng = np.random.default_rng(0)
    share = np.where(examples.source == "masc", _MASC_SHARE, 1)
    drawn = [rng.permutation(np.flatnonzero(rng.random(len(share)) < share)) for _ in range(passes)]
    order = np.concatenate(drawn)
    return np.array_split(order, len(order) // TARGETS_A_STEP + 1)
