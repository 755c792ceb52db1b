"""Write an encoder as an int8 ONNX graph.

Scales are static, so that no answer depends on what else is in a batch. Weights take seven bits,
because processors without VNNI overflow on eight.
"""

import random
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from training import batching
from training.batching import Encoded
from training.encoder import HEADS, Encoder
from training.graph import FLOAT, INT32, INT64, Graph
from wsdengine.methods.sense_vectors import quantised

MICROSOFT = "com.microsoft"


@torch.no_grad()
def input_ranges(student: Encoder, sample: list[Encoded]) -> dict[nn.Module, tuple[float, float]]:
    """The range of each linear layer's input, leaving out the rarest extremes."""
    seen: dict[nn.Module, list[torch.Tensor]] = {}

    def record(module: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        rows = inputs[0].flatten(0, -2).float()
        seen.setdefault(module, []).append(torch.stack([rows.amin(1), rows.amax(1)]))

    linear = [module for module in student.layers.modules() if isinstance(module, nn.Linear)]
    hooks = [module.register_forward_pre_hook(record) for module in linear]
    for group in batching.by_length(sample, 1000, random.Random(0)):
        student(batching.collate(group))
    for hook in hooks:
        hook.remove()
    extremes = {module: torch.cat(parts, 1) for module, parts in seen.items()}
    return {
        m: (float(low.quantile(0.002)), float(high.quantile(0.998)))
        for m, (low, high) in extremes.items()
    }


class _Encoder:
    def __init__(self, ranges: dict[nn.Module, tuple[float, float]]) -> None:
        self.graph, self._ranges = Graph(), ranges

    def linear(self, module: Any, state: str) -> str:
        low, high = self._ranges[module]
        scale = np.float32((high - low) / 255)
        zero = np.uint8(round(-low / scale))
        weights, scales = quantised(module.weight.detach().numpy(), 63)
        inputs = (
            self.graph.op("QuantizeLinear", state, scale, zero),
            weights.T.copy(),
            scale,
            scales,
        )
        return self.graph.op(
            "MatMulIntegerToFloat", *inputs, zero, "", module.bias, domain=MICROSOFT
        )

    def norm(self, module: Any, state: str, change: str) -> str:
        both = self.graph.op("Add", state, change)
        return self.graph.op(
            "LayerNormalization", both, module.weight, module.bias, epsilon=module.eps
        )

    def layer(self, layer: Any, state: str, rows: str | None) -> str:
        op, width = self.graph.op, layer.qkv.in_features
        heads = op("Reshape", self.linear(layer.qkv, state), [0, 0, 3, HEADS, width // HEADS])
        heads = op("Transpose", heads, perm=[2, 0, 3, 1, 4])
        query, key, value = (op("Gather", heads, part) for part in range(3))
        scores = op(
            "FusedMatMul", query, key, transB=1, alpha=(width // HEADS) ** -0.5, domain=MICROSOFT
        )
        attended = op("Transpose", op("MatMul", op("Softmax", scores), value), perm=[0, 2, 1, 3])
        attended = op("Reshape", attended, [0, 0, width])
        if rows:
            state, attended = (op("GatherND", both, rows) for both in (state, attended))
        state = self.norm(layer.mix_norm, state, self.linear(layer.mix, attended))
        hidden = op("Gelu", self.linear(layer.up, state), domain=MICROSOFT)
        return self.norm(layer.norm, state, self.linear(layer.down, hidden))


def _embedded(model: Encoder, sample: list[Encoded]) -> tuple[_Encoder, str, str]:
    """Inputs: sentences of equal length, and each target's (sentence, piece)."""
    encoder = _Encoder(input_ranges(model, sample))
    graph, op = encoder.graph, encoder.graph.op
    pieces, rows = graph.input("pieces", INT32, ["b", "l"]), graph.input("targets", INT64, ["t", 2])
    table, scales = quantised(model.words.weight.detach().numpy())
    words = op("Cast", op("Gather", table, pieces), to=FLOAT)
    words = op("Mul", words, op("Gather", scales[:, None], pieces))
    positions = op("Slice", model.positions, [0], op("Shape", pieces, start=1))
    return encoder, encoder.norm(model.norm, words, positions), rows


def export(student: Encoder, sample: list[Encoded], path: Path) -> None:
    """The graph gives each target's vector."""
    encoder, state, rows = _embedded(student, sample)
    op = encoder.graph.op
    for layer in student.layers[:-1]:
        state = encoder.layer(layer, state, None)
    means = op("ReduceMean", state, axes=[1], keepdims=0)
    mean = op("Gather", means, op("Gather", rows, 0, axis=1))
    both = op("Concat", encoder.layer(student.layers[-1], state, rows), mean, axis=1)
    maps = student.word_map, student.sentence_map
    weight = torch.cat([linear.weight for linear in maps], 1)
    encoder.graph.save(op("Gemm", both, weight, maps[0].bias + maps[1].bias, transB=1), path)


def export_states(model: Encoder, sample: list[Encoded], top: int, path: Path) -> None:
    """The graph gives each target's mean state over the `top` last layers."""
    encoder, state, rows = _embedded(model, sample)
    states = []
    for layer in model.layers[:-1]:
        state = encoder.layer(layer, state, None)
        states.append(state)
    chosen = [encoder.graph.op("GatherND", own, rows) for own in states[1 - top :]]
    last = encoder.layer(model.layers[-1], state, rows)
    encoder.graph.save(encoder.graph.op("Mean", *chosen, last), path)
