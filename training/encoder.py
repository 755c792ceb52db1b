"""The encoder, which gives each target a vector. Teacher and student differ only in width."""

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from training import batching, loop
from training.batching import PRETRAINED, Batch

HEADS = 12
WIDTH = 256


class Layer(nn.Module):
    """A BERT layer that can finish only the rows that are needed."""

    def __init__(self, source: nn.Module) -> None:
        super().__init__()
        part = source.get_submodule
        three = [part(f"attention.self.{name}") for name in ("query", "key", "value")]
        width = three[0].get_parameter("bias").numel()
        self.qkv = nn.Linear(width, 3 * width)
        for name in ("weight", "bias"):
            self.qkv.get_parameter(name).data = torch.cat(
                [one.get_parameter(name) for one in three]
            ).detach()
        self.mix, self.mix_norm = part("attention.output.dense"), part("attention.output.LayerNorm")
        self.up, self.down = part("intermediate.dense"), part("output.dense")
        self.norm = part("output.LayerNorm")

    def forward(
        self, state: torch.Tensor, mask: torch.Tensor, rows: torch.Tensor | None
    ) -> torch.Tensor:
        query, key, value = (
            self.qkv(state).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4).float()
        )
        with torch.autocast("cpu", enabled=False):
            attended = functional.scaled_dot_product_attention(
                query, key, value, mask[:, None, None]
            )
        attended = attended.transpose(1, 2).flatten(2)
        if rows is not None:
            state, attended = state.flatten(0, 1)[rows], attended.flatten(0, 1)[rows]
        state = self.mix_norm(state + self.mix(attended))
        result: torch.Tensor = self.norm(state + self.down(functional.gelu(self.up(state))))
        return result


class Encoder(nn.Module):
    def __init__(self, pretrained: str = PRETRAINED) -> None:
        super().__init__()
        source = AutoModel.from_pretrained(pretrained)
        embeddings = source.embeddings
        self.words = nn.Embedding.from_pretrained(
            embeddings.word_embeddings.weight, False, sparse=True
        )
        positions = (
            embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        )
        self.positions = nn.Parameter(positions[: batching.MAX_PIECES].detach())
        self.norm = embeddings.LayerNorm
        self.layers = nn.ModuleList(map(Layer, source.encoder.layer))
        width = self.positions.shape[1]
        self.word_map, self.sentence_map = (nn.Linear(width, WIDTH) for _ in range(2))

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
