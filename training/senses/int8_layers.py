"""Write the frozen encoder's layers as an int8 ONNX graph, which reads twice as fast on a CPU.

Each piece has a scale of its own, and each channel is first centred and narrowed (SmoothQuant,
Xiao et al. 2023), since RoBERTa has a few huge channels.
"""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn

from training.graph import FLOAT, MICROSOFT, SEVEN_BITS, Graph, quantised
from wsdengine.methods.neural.public_encoder import LAYERS_A_STATE

INPUT = "embeddings"
_MIDDLE_BYTE = np.uint8(128)


@torch.no_grad()
def export(model: nn.Module, read_sample: Callable[[], object], path: Path) -> None:
    """The graph gives what `FrozenEncoder.piece_states` does, from the pieces' embeddings.

    `read_sample` runs the model, to show the range of each product's inputs.
    """
    writer = _Writer(_inputs_of_products(model, read_sample))
    graph, op = writer.graph, writer.graph.op
    states = [graph.input(INPUT, FLOAT, ["windows", "length", model.config.hidden_size])]
    for layer in model.encoder.layer:
        states.append(writer.layer(layer, states[-1]))
    lower = op("Mean", *states[-2 * LAYERS_A_STATE : -LAYERS_A_STATE])
    upper = op("Mean", *states[-LAYERS_A_STATE:])
    graph.save(op("Concat", lower, upper, axis=-1), path)


def _inputs_of_products(
    model: nn.Module, read_sample: Callable[[], object]
) -> dict[nn.Module, torch.Tensor]:
    seen: dict[nn.Module, list[torch.Tensor]] = defaultdict(list)

    def record(linear: nn.Module, given: tuple[torch.Tensor]) -> None:
        seen[linear].append(given[0].flatten(0, -2))

    linears = [module for module in model.modules() if isinstance(module, nn.Linear)]
    hooks = [linear.register_forward_pre_hook(record) for linear in linears]
    read_sample()
    for hook in hooks:
        hook.remove()
    return {linear: torch.cat(parts) for linear, parts in seen.items()}


class _Writer:
    """Each method mirrors a part of a BERT-like encoder, and returns the name of its output."""

    def __init__(self, inputs: dict[nn.Module, torch.Tensor]) -> None:
        self.graph = Graph()
        self._op, self._inputs = self.graph.op, inputs

    def layer(self, layer: nn.Module, state: str) -> str:
        attention, mix, down = layer.attention.self, layer.attention.output, layer.output
        projected = self._products([attention.query, attention.key, attention.value], state)
        heads = attention.num_attention_heads
        attended = self._op("MultiHeadAttention", *projected, num_heads=heads, domain=MICROSOFT)
        state = self._added_and_normed(mix, attended, state)
        [inner] = self._products([layer.intermediate.dense], state)
        return self._added_and_normed(down, self._op("Gelu", inner, domain=MICROSOFT), state)

    def _added_and_normed(self, part: nn.Module, given: str, state: str) -> str:
        [product] = self._products([part.dense], given)
        return self.graph.norm(part.LayerNorm, self._op("Add", state, product))

    def _products(self, layers: list[nn.Linear], state: str) -> list[str]:
        """Several layers' outputs for one input, which is turned into bytes only once."""
        op, sample = self._op, self._inputs[layers[0]]
        centre = sample.mean(0)
        reach = (sample - centre).abs().amax(0).clamp_min(0.5)
        narrowing = (torch.cat([layer.weight for layer in layers]).abs().amax(0) / reach).sqrt()
        narrowed = op("Mul", op("Sub", state, centre), narrowing)
        greatest = op("ReduceMax", op("Abs", narrowed), axes=[-1])
        step = np.float32(1 / 127)
        as_bytes = op("QuantizeLinear", op("Div", narrowed, greatest), step, _MIDDLE_BYTE)
        outputs = []
        for layer in layers:
            weights, scales = quantised((layer.weight / narrowing).cpu().numpy(), SEVEN_BITS)
            inputs = [as_bytes, weights.T.copy(), step, scales, _MIDDLE_BYTE]
            product = op("MatMulIntegerToFloat", *inputs, domain=MICROSOFT)
            bias = layer.bias + layer.weight @ centre
            outputs.append(op("Add", op("Mul", product, greatest), bias))
        return outputs
