"""The student: the first teacher made narrower, which learns to choose as both teachers do."""

import copy
import random
from pathlib import Path

import torch
from torch.nn import functional

from training import batching, loop, pruning, teacher
from training.batching import Batch, Encoded
from training.second_teacher import SecondTeacher
from training.teacher import Teacher

TEMPERATURE = 1.6
FIRST_SHARE = 0.3


def _mixed(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    return (FIRST_SHARE * first + (1 - FIRST_SHARE) * second).detach()


def _starting_point(
    first: Teacher, second: SecondTeacher, width: int, sample: list[Encoded]
) -> Teacher:
    student = copy.deepcopy(first).requires_grad_(True)
    pruning.narrow(student.encoder, width, sample)
    for own, other in zip(student.senses.parameters(), second.senses.parameters(), strict=True):
        own.data = _mixed(own, other)
    return student


def train(
    lessons: list[Encoded],
    tuning: dict[str, list[Encoded]],
    first: Teacher,
    second: SecondTeacher,
    width: int,
    epochs: int,
    work: Path,
) -> Teacher:
    """Match the teachers' vectors and their joint choice."""
    torch.manual_seed(0)
    rng = random.Random(0)
    student = _starting_point(first, second, width, rng.sample(lessons, 2000))
    tables = FIRST_SHARE * first.senses.table(), (1 - FIRST_SHARE) * second.senses.table()
    both_senses, prior = torch.cat(tables, 1), _mixed(first.count_weights, second.count_weights)
    steps = [group for _ in range(epochs) for group in batching.by_length(lessons, 2000, rng)]

    def score(vectors: torch.Tensor, batch: Batch) -> torch.Tensor:
        return teacher.logits(vectors, batch, student.senses, prior)

    def loss(group: list[Encoded]) -> torch.Tensor:
        batch = batching.collate(group)
        vectors, wanted = student.encoder(batch), _mixed(*batch.vectors.chunk(2, 1))
        scores = score(vectors, batch)
        taught = teacher.logits(batch.vectors, batch, both_senses.__getitem__, prior)
        soft = (taught / TEMPERATURE).softmax(1)
        choice = functional.cross_entropy(scores / TEMPERATURE, soft, reduction="sum")
        distance = (vectors - wanted).square().sum() / wanted.var(0).sum()
        return (TEMPERATURE**2 * choice + distance) / 600

    def report() -> str:
        return teacher.accuracy(lambda batch: score(student.encoder(batch), batch), tuning)

    words, learned = student.encoder.words.weight, student.senses.learned.weight
    others = [parameter for parameter in student.encoder.parameters() if parameter is not words]
    dense = torch.optim.AdamW(
        [*others, student.senses.map.weight], 2.5e-4, (0.9, 0.98), weight_decay=0.02, fused=True
    )
    sparse = torch.optim.SparseAdam([words, learned], lr=5e-4)
    checkpoint = work / f"student-{width}-{epochs}.pt"
    loop.fit(student, [dense, sparse], steps, loss, report, checkpoint, 500)
    return student
