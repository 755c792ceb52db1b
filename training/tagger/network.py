"""The tagger's network, summed feature embeddings under narrow convolutions, and its export."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training import loop
from training.graph import FLOAT, INT32, MICROSOFT, SEVEN_BITS, Graph, quantised
from wsdengine.text.tagging.features import OUTPUTS, STEPS, TaggerInput
from wsdengine.text.tagging.vocabulary import HASHED_ROWS

WIDTH = 96
LAYER_STEPS = (*STEPS, *STEPS)
"""How far each layer looks to either side."""
REACH = sum(LAYER_STEPS)

WORD_DROPOUT = 0.07
"""How often a word is hidden, so that the tagger learns to do without it."""

_ZERO = np.uint8(128)
_SHARE_NOT_CLIPPED = 0.9999


class Network(nn.Module):
    pretrained: torch.Tensor

    def __init__(self, pretrained: torch.Tensor) -> None:
        """`pretrained` has a fixed vector for each embedding row, zero for all but words."""
        super().__init__()
        self.register_buffer("pretrained", pretrained, persistent=False)
        self.embedding = nn.EmbeddingBag(len(pretrained), WIDTH, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.02)
        self.project = nn.Linear(pretrained.shape[1], WIDTH, bias=False)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in LAYER_STEPS)
        self.output = nn.Linear(WIDTH, OUTPUTS)

    def states(self, given: TaggerInput) -> list[torch.Tensor]:
        """What goes into each layer, and then into the output."""
        used, row_of_token = np.unique(given.row_of_token, return_inverse=True)
        rows = torch.from_numpy(given.rows[used])
        if self.training:
            rows[torch.rand(len(rows)) < WORD_DROPOUT, 0] = HASHED_ROWS
        with loop.bfloat16():
            embedded = self.embedding(rows) + self.project(self.pretrained[rows[:, 0]])
            embedded = functional.dropout(embedded, 0.15, self.training)
            state = embedded.index_select(0, torch.from_numpy(row_of_token))
            states = [state.to(loop.fastest_dtype("cpu"))]
            for step, layer in zip(LAYER_STEPS, self.layers, strict=True):
                # Rolling is far quicker to train than gathering, and gives the same windows.
                state = states[-1]
                is_inside = torch.from_numpy(given.windows(step) != 0).to(state.dtype)
                before = state.roll(step, 0) * is_inside[:, :1]
                after = state.roll(-step, 0) * is_inside[:, 2:]
                states.append(state + layer(torch.cat([before, state, after], 1)).relu())
        return states

    def forward(self, given: TaggerInput) -> torch.Tensor:
        scores: torch.Tensor = self.output(self.states(given)[-1].float())
        return scores


def export(network: Network, sample: TaggerInput, folder: Path) -> None:
    """Write the network in int8. The sample fixes the scales, so no answer depends on its batch."""
    with torch.no_grad():
        sizes = [state.abs().float().numpy() for state in network.states(sample)]
        table = network.embedding.weight + network.project(network.pretrained)
    scales = [np.float32(np.quantile(size, _SHARE_NOT_CLIPPED) / 127) for size in sizes]
    _export_embedding(table, sample.rows.shape[1], folder / "embedding.onnx")
    _export_layers(network, scales, folder / "layers.onnx")


def _export_embedding(table: torch.Tensor, features: int, path: Path) -> None:
    """The sum of each token's rows. Taken a feature at a time, they stay in the cache."""
    graph = Graph()
    by_feature = graph.op("Transpose", graph.input("rows", INT32, ["tokens", features]))
    scales = table.abs().amax(0) / 127
    stored_once = graph.op("Identity", (table / scales).round().to(torch.int8))

    def vectors(feature: int) -> str:
        as_bytes = graph.op("Gather", stored_once, graph.op("Gather", by_feature, feature))
        return graph.op("Cast", as_bytes, to=FLOAT)

    total = vectors(0)
    for feature in range(1, features):
        total = graph.op("Add", total, vectors(feature))
    graph.save(graph.op("Mul", total, scales), path)


def _export_layers(network: Network, scales: list[np.float32], path: Path) -> None:
    graph = Graph()
    state = graph.input("state", FLOAT, ["tokens", WIDTH])
    windows = {step: graph.input(f"windows {step}", INT32, ["tokens", 3]) for step in STEPS}
    for step, layer, scale in zip(LAYER_STEPS, network.layers, scales[:-1], strict=True):
        assert isinstance(layer, nn.Linear)
        as_bytes = graph.op("QuantizeLinear", state, scale, _ZERO)
        padded = graph.op("Pad", as_bytes, [1, 0, 0, 0], _ZERO)
        window = graph.op("Flatten", graph.op("Gather", padded, windows[step]))
        state = graph.op("Add", state, graph.op("Relu", _product(graph, window, scale, layer)))
    as_bytes = graph.op("QuantizeLinear", state, scales[-1], _ZERO)
    graph.save(_product(graph, as_bytes, scales[-1], network.output), path)


def _product(graph: Graph, as_bytes: str, scale: np.float32, layer: nn.Linear) -> str:
    integers, weight_scales = quantised(layer.weight.detach().numpy(), SEVEN_BITS)
    # The empty name leaves out the weights' zero point.
    inputs = [as_bytes, integers.T.copy(), scale, weight_scales, _ZERO, "", layer.bias]
    return graph.op("MatMulIntegerToFloat", *inputs, domain=MICROSOFT)
