"""The student: a shallow encoder that learns to give the teacher's target vectors."""

import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from training import batching, loop, teacher
from training.batching import Batch, Encoded

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
HEADS = 12
TEMPERATURE = 1.5
Observer = Callable[[nn.Linear, torch.Tensor], torch.Tensor]


class Layer(nn.Module):
    """A BERT layer that can finish only the rows that are needed."""

    def __init__(self, source: nn.Module) -> None:
        super().__init__()
        part = source.get_submodule
        three = [part(f"attention.self.{name}") for name in ("query", "key", "value")]
        width = three[0].get_parameter("bias").numel()
        self.qkv = nn.Linear(width, 3 * width)
        for name in ("weight", "bias"):
            self.qkv.get_parameter(name).data = torch.cat([one.get_parameter(name) for one in three]).detach()
        self.mix, self.mix_norm = part("attention.output.dense"), part("attention.output.LayerNorm")
        self.up, self.down = part("intermediate.dense"), part("output.dense")
        self.norm = part("output.LayerNorm")

    def forward(self, state: torch.Tensor, mask: torch.Tensor, rows: torch.Tensor | None) -> torch.Tensor:
        query, key, value = self.qkv(state).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4).float()
        with torch.autocast("cpu", enabled=False):
            attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        attended = attended.transpose(1, 2).flatten(2)
        if rows is not None:
            state, attended = state.flatten(0, 1)[rows], attended.flatten(0, 1)[rows]
        state = self.mix_norm(state + self.mix(attended))
        result: torch.Tensor = self.norm(state + self.down(functional.gelu(self.up(state))))
        return result


class Student(nn.Module):
    def __init__(self, layers: int) -> None:
        super().__init__()
        source = AutoModel.from_pretrained(ENCODER)
        embeddings = source.embeddings
        self.words = nn.Embedding.from_pretrained(embeddings.word_embeddings.weight, False, sparse=True)
        positions = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        self.positions = nn.Parameter(positions[: batching.MAX_PIECES].detach())
        self.norm = embeddings.LayerNorm
        self.layers = nn.ModuleList(map(Layer, source.encoder.layer[:layers]))
        width = self.positions.shape[1]
        self.word_map, self.sentence_map = (nn.Linear(width, teacher.WIDTH) for _ in range(2))

    def forward(self, batch: Batch) -> torch.Tensor:
        """A vector per target, from its first word piece and its sentence's mean state."""
        length = batch.pieces.shape[1]
        state = self.norm(self.words(batch.pieces) + self.positions[:length])
        with loop.bfloat16():
            for layer in self.layers[:-1]:
                state = layer(state, batch.mask, None)
            mean = (state * batch.mask[..., None]).sum(1) / batch.mask.sum(1, keepdim=True)
            words = self.layers[-1](state, batch.mask, batch.rows * length + batch.spans[:, 0])
        vectors: torch.Tensor = self.word_map(words) + self.sentence_map(mean)[batch.rows]
        return vectors


def train(
    lessons: list[Encoded],
    tuning: dict[str, list[Encoded]],
    senses: torch.Tensor,
    count_weights: torch.Tensor,
    layers: int,
    epochs: int,
    work: Path,
) -> Student:
    """Match the teacher's vectors and its choice among candidates, and the labels where known."""
    torch.manual_seed(0)
    rng = random.Random(0)
    student = Student(layers)
    steps = [group for _ in range(epochs) for group in batching.by_length(lessons, 2000, rng)]

    def score(vectors: torch.Tensor, batch: Batch) -> torch.Tensor:
        return teacher.logits(vectors, batch, senses.__getitem__, count_weights)

    def loss(group: list[Encoded]) -> torch.Tensor:
        batch = batching.collate(group)
        wanted = torch.from_numpy(np.concatenate([item.teacher_vectors for item in group])).float()
        vectors = student(batch)
        scores = score(vectors, batch)
        soft = (score(wanted, batch) / TEMPERATURE).softmax(1)
        choice = functional.cross_entropy(scores / TEMPERATURE, soft, reduction="sum") * TEMPERATURE**2
        distance = (vectors - wanted).square().sum() / wanted.var(0).sum()
        return (choice + distance + 0.5 * teacher.gold_loss(scores, batch).sum()) / 600

    def report() -> str:
        return teacher.accuracy(lambda batch: score(student(batch), batch), tuning)

    others = [parameter for parameter in student.parameters() if parameter is not student.words.weight]
    dense = torch.optim.AdamW(others, lr=4e-4, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    sparse = torch.optim.SparseAdam(student.words.parameters(), lr=4e-4)
    loop.fit(student, [dense, sparse], steps, loss, report, work / f"student-{layers}.pt", 500)
    return student
