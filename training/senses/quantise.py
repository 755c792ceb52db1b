"""Write the student as an int8 ONNX graph.

Scales are static, so that no answer depends on what else is in a batch.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn

from training.graph import FLOAT, INT32, INT64, MICROSOFT, SEVEN_BITS, Graph, quantised
from training.senses import network
from training.senses.network import HEADS, SIZE
from training.senses.rows import ROW_WIDTH
from training.senses.student import Student


@torch.no_grad()
def input_ranges(student: Student, run: Callable[[], object]) -> dict[nn.Module, np.ndarray]:
    """The least and greatest value that is to become a byte during `run`, but for rare extremes.

    Those are the input of each linear layer, and the output of the norm before each attention.
    """
    seen: dict[nn.Module, list[torch.Tensor]] = {}

    def record(module: nn.Module, inputs: tuple[torch.Tensor], output: torch.Tensor) -> None:
        values = inputs[0] if isinstance(module, nn.Linear) else output
        rows = values.flatten(0, -2).float()
        seen.setdefault(module, []).append(torch.stack([rows.amin(1), rows.amax(1)]).cpu())

    layers = [*student.body.modules(), *student.head.modules()]
    linears = [layer for layer in layers if isinstance(layer, nn.Linear)]
    norms = [block.attention_norm for block in student.body.blocks]
    hooks = [layer.register_forward_hook(record) for layer in (*linears, *norms)]
    run()
    for hook in hooks:
        hook.remove()
    ranges = {}
    for layer, parts in seen.items():
        lows, highs = torch.cat(parts, 1).numpy()
        ranges[layer] = np.array([np.quantile(lows, 0.002), np.quantile(highs, 0.998)])
    return ranges


class _Writer:
    """Each method mirrors a part of training.senses.network, and returns the name of its output."""

    def __init__(self, ranges: dict[nn.Module, np.ndarray]) -> None:
        self.graph = Graph()
        self._op, self._norm, self._ranges = self.graph.op, self.graph.norm, ranges

    def _byte_scale(self, layer: nn.Module) -> tuple[np.float32, np.uint8]:
        """The step and the zero of bytes that cover the range seen at a layer."""
        low, high = self._ranges[layer]
        scale = np.float32((high - low) / 255)
        return scale, np.uint8(round(-low / scale))

    def linear(self, layer: nn.Linear, state: str) -> str:
        # After a ReLU the range begins at 0, so quantising does the ReLU's work.
        as_bytes = self._op("QuantizeLinear", state, *self._byte_scale(layer))
        return self.products(layer, as_bytes, 1)[0]

    def products(self, layer: nn.Linear, as_bytes: str, parts: int) -> list[str]:
        """A layer's output in equal parts. ONNX Runtime 1.20 fails on slicing one output."""
        scale, zero = self._byte_scale(layer)
        outputs = []
        for weight, bias in zip(layer.weight.chunk(parts), layer.bias.chunk(parts), strict=True):
            weights, scales = quantised(weight.detach().cpu().numpy(), SEVEN_BITS)
            inputs = [as_bytes, weights.T.copy(), scale, scales, zero, "", bias]
            outputs.append(self._op("MatMulIntegerToFloat", *inputs, domain=MICROSOFT))
        return outputs

    def mixed_with_neighbours(self, block: network.Block, state: str) -> str:
        """As bytes. One narrow convolution is far quicker than shifting and adding."""
        scale, zero = self._byte_scale(block.attention_norm)
        normed = self._op("QuantizeLinear", self._norm(block.attention_norm, state), scale, zero)
        left, right = block.sides.detach().cpu().numpy()
        taps, tap_scales = quantised(np.stack([left, np.ones_like(left), right], 1), SEVEN_BITS)
        inputs = [normed, scale, zero, taps[:, None], tap_scales, np.zeros(SIZE, np.int8)]
        inputs += self._byte_scale(block.qkv)
        return self._op(
            "QLinearConv", *inputs, group=SIZE, pads=[1, 1], channels_last=1, domain=MICROSOFT
        )

    def words(self, student: Student, pieces: str, capitals: str) -> str:
        op = self._op
        table, scales = quantised(student.words.whole().cpu().numpy())
        words = op("Cast", op("Gather", table, pieces), to=FLOAT)
        words = op("Mul", words, op("Gather", scales[:, None], pieces))
        by_case = torch.stack([torch.zeros_like(student.body.capital), student.body.capital])
        return op("Add", words, op("Gather", by_case, capitals))

    def block(self, block: network.Block, state: str, bias: str, cells: str | None) -> str:
        """Given `cells`, it gives only their states, which spares the last block half its work."""
        op = self._op
        mixed = self.mixed_with_neighbours(block, state)
        query, key, value = (
            op("Transpose", op("Reshape", part, [0, 0, HEADS, SIZE // HEADS]), perm=[0, 2, 1, 3])
            for part in self.products(block.qkv, mixed, 3)
        )
        scale = (SIZE // HEADS) ** -0.5
        scores = op("FusedMatMul", query, key, transB=1, alpha=scale, domain=MICROSOFT)
        attended = op("MatMul", op("Softmax", op("Add", scores, bias)), value)
        attended = op("Reshape", op("Transpose", attended, perm=[0, 2, 1, 3]), [0, 0, SIZE])
        if cells:
            state, attended = (
                op("Gather", op("Reshape", whole, [-1, SIZE]), cells) for whole in (state, attended)
            )
        state = op("Add", state, self.linear(block.mix, attended))
        return self.inner_layer(block, state)

    def inner_layer(self, part: network.Block | network.Head, state: str) -> str:
        hidden = self.linear(part.up, self._norm(part.inner_norm, state))
        return self._op("Add", state, self.linear(part.down, hidden))

    def head(self, student: Student, state: str, places: str, pos: str) -> str:
        """`places` has two rows of `state` for each target: its first piece's and its last's."""
        op, head = self._op, student.head
        pairs = op("Gather", self._norm(student.body.norm, state), places)
        first = op("Gather", op("Reshape", pairs, [-1, 2, SIZE]), 0, axis=1)
        both = op("Reshape", pairs, [-1, 2 * SIZE])
        joined = op("Add", first, self.linear(head.join, both))
        joined = op("Add", joined, op("Gather", head.pos, pos))
        return self.linear(head.output, self._norm(head.norm, self.inner_layer(head, joined)))


def export(student: Student, ranges: dict[nn.Module, np.ndarray], path: Path) -> None:
    """The graph takes windows of equal length, and each target's window, first and last piece."""
    writer = _Writer(ranges)
    graph, op = writer.graph, writer.graph.op
    pieces = graph.input("pieces", INT32, ["windows", "length"])
    capitals = graph.input("capitals", INT32, ["windows", "length"])
    targets = graph.input("targets", INT64, ["count", 3])
    pos = graph.input("pos", INT32, ["count"])
    length = op("Shape", pieces, start=1)
    square = op("Concat", length, length, axis=0)
    bias = op("Slice", network.distance_bias(ROW_WIDTH), [0, 0], square, [1, 2])
    state = writer.words(student, pieces, capitals)
    row_starts = op("Mul", op("Slice", targets, [0], [1], [1]), length)
    cells = op("Add", row_starts, op("Slice", targets, [1], [3], [1]))
    distinct_cells, _, places = graph.op_with_outputs(3, "Unique", cells)
    *lower_blocks, last_block = student.body.blocks
    for block in lower_blocks:
        state = writer.block(block, state, bias, None)
    state = writer.block(last_block, state, bias, distinct_cells)
    graph.save(writer.head(student, state, places, pos), path)
