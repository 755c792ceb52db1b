"""The student: the teacher less some layers, which learns to give the teacher's vectors."""

import copy
import random
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training import batching, loop, teacher
from training.batching import Batch, Encoded
from training.encoder import Encoder

TEMPERATURE = 1.5


def train(
    lessons: list[Encoded],
    tuning: dict[str, list[Encoded]],
    model: teacher.Teacher,
    layers: int,
    epochs: int,
    work: Path,
) -> Encoder:
    """Match the teacher's vectors and its choice among candidates, and the labels where known."""
    torch.manual_seed(0)
    rng = random.Random(0)
    student = copy.deepcopy(model.encoder).requires_grad_(True)
    student.layers = nn.ModuleList([*student.layers[: layers - 1], student.layers[-1]])
    senses, count_weights = model.senses.table(), model.count_weights.detach()
    steps = [group for _ in range(epochs) for group in batching.by_length(lessons, 2000, rng)]

    def score(vectors: torch.Tensor, batch: Batch) -> torch.Tensor:
        return teacher.logits(vectors, batch, senses.__getitem__, count_weights)

    def loss(group: list[Encoded]) -> torch.Tensor:
        batch = batching.collate(group)
        wanted = torch.from_numpy(np.concatenate([item.teacher_vectors for item in group])).float()
        vectors = student(batch)
        scores = score(vectors, batch)
        soft = (score(wanted, batch) / TEMPERATURE).softmax(1)
        choice = (
            functional.cross_entropy(scores / TEMPERATURE, soft, reduction="sum") * TEMPERATURE**2
        )
        distance = (vectors - wanted).square().sum() / wanted.var(0).sum()
        return (choice + distance + 0.5 * teacher.gold_loss(scores, batch).sum()) / 600

    def report() -> str:
        return teacher.accuracy(lambda batch: score(student(batch), batch), tuning)

    others = [
        parameter for parameter in student.parameters() if parameter is not student.words.weight
    ]
    dense = torch.optim.AdamW(others, lr=2.5e-4, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    sparse = torch.optim.SparseAdam(student.words.parameters(), lr=4e-4)
    loop.fit(
        student, [dense, sparse], steps, loss, report, work / f"student-{layers}-{epochs}.pt", 500
    )
    return student
