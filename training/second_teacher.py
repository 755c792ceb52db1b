"""A second teacher, which errs differently: a small head on BERT, which stays frozen."""

import copy
import logging
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from torch import nn

from training import batching, loop, quantise, teacher
from training.batching import SOURCES, Batch, Encoded
from training.encoder import WIDTH, Encoder
from wsdengine.text import runtime

log = logging.getLogger(__name__)

PRETRAINED = "google-bert/bert-base-uncased"  # it has the first teacher's word pieces
LAYERS, TOP_LAYERS = 11, 4
EPOCHS = 3


def export(sample: list[Encoded], path: Path) -> None:
    model = Encoder(PRETRAINED).eval()
    model.layers = model.layers[:LAYERS]
    quantise.export_states(model, sample, TOP_LAYERS, path)


def read(items: list[Encoded], path: Path) -> list[Encoded]:
    """The sentences, with BERT's state at each target as their `vectors`."""
    model, found = runtime.open_model(path), [replace(item) for item in items]
    groups = []
    for length, same in groupby(sorted(found, key=_length), _length):
        own, step = list(same), max(400 // length, 1)
        groups += [own[at : at + step] for at in range(0, len(own), step)]

    def run(group: list[Encoded]) -> None:
        pieces = np.array([item.pieces for item in group], np.int32)
        places = np.array([(row, at) for row, item in enumerate(group) for at, _ in item.spans])
        states = model.run(None, {"pieces": pieces, "targets": places})[0]
        batching.share_out(states, group)

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        for done, _ in enumerate(pool.map(run, groups), 1):
            if done % 250 == 0:
                log.info("BERT has read %d/%d", done, len(groups))
    return found


def _length(item: Encoded) -> int:
    return len(item.pieces)


class SecondTeacher(nn.Module):
    """Its sense vectors start as the first teacher's, so the two spaces stay close."""

    mean: torch.Tensor
    spread: torch.Tensor

    def __init__(self, first: teacher.Teacher, sample: torch.Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", sample.mean(0))
        self.register_buffer("spread", sample.std(0))
        width = sample.shape[1]
        self.hidden = nn.Sequential(nn.Linear(width, 1024), nn.GELU(), nn.Dropout(0.2))
        self.map = nn.Linear(width + 1024, WIDTH)
        self.senses = copy.deepcopy(first.senses)
        self.senses.learned.weight.data *= 0.5  # forget some of what the first has memorised
        self.count_weights = nn.Parameter(first.count_weights.detach().clone())

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        states = nn.functional.dropout((states - self.mean) / self.spread, 0.15, self.training)
        vectors: torch.Tensor = self.map(torch.cat([states, self.hidden(states)], 1))
        return vectors


def _labelled(item: Encoded) -> Encoded:
    kept = [at for at, gold in enumerate(item.gold) if gold]
    columns = (item.spans, item.candidates, item.counts, item.gold)
    own = ([column[at] for at in kept] for column in columns)
    return Encoded(item.source, item.pieces, *own, item.vectors[kept])


def train(
    first: teacher.Teacher, items: list[Encoded], tuning: dict[str, list[Encoded]], work: Path
) -> SecondTeacher:
    """`items` and `tuning` come from `read`."""
    torch.manual_seed(0)
    rng = random.Random(0)
    items = [_labelled(item) for item in items if any(item.gold)]
    model = SecondTeacher(first, batching.collate(items[::20]).vectors)
    steps, masc = [], SOURCES.index("masc")
    for epoch in range(EPOCHS):
        mix = [item for item in items if item.source != masc or epoch < EPOCHS - 1]
        rng.shuffle(mix)
        steps += [mix[at : at + 160] for at in range(0, len(mix), 160)]

    def score(batch: Batch) -> torch.Tensor:
        return teacher.logits(model(batch.vectors), batch, model.senses, model.count_weights)

    def loss(group: list[Encoded]) -> torch.Tensor:
        batch = batching.collate(group)
        return teacher.gold_loss(score(batch), batch).mean()

    head = [*model.hidden.parameters(), *model.map.parameters()]
    groups = [
        {"params": head, "lr": 1e-3, "weight_decay": 0.1},
        {"params": [model.senses.map.weight], "lr": 5e-4},
        {"params": [model.count_weights], "lr": 2e-3},
    ]
    optimizers = [
        torch.optim.AdamW(groups, fused=True),
        torch.optim.SparseAdam(model.senses.learned.parameters(), lr=1e-3),
    ]
    path = work / "second-teacher.pt"
    loop.fit(model, optimizers, steps, loss, lambda: teacher.accuracy(score, tuning), path, 700)
    return model
