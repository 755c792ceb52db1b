"""A small builder for ONNX graphs, which are written by hand to control every operator."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from torch import nn

FLOAT, INT32, INT64 = onnx.TensorProto.FLOAT, onnx.TensorProto.INT32, onnx.TensorProto.INT64
MICROSOFT = "com.microsoft"
SEVEN_BITS = 63
"""The limit of a product's weights, because processors without VNNI overflow on eight bits."""


def quantised(rows: np.ndarray, limit: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Bytes, and a scale per row."""
    scales = (np.abs(rows).max(1, initial=1e-8) / limit).astype(np.float32)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, kind: int, shape: list[str | int]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def op(self, operator: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        """Add a node and return its output's name. An input that is no name becomes a constant."""
        return self.op_with_outputs(1, operator, *inputs, domain=domain, **attributes)[0]

    def op_with_outputs(
        self, count: int, operator: str, *inputs: Any, domain: str = "", **attributes: Any
    ) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"{operator}_{len(self._nodes)}_{number}" for number in range(count)]
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def norm(self, layer: nn.LayerNorm, state: str) -> str:
        return self.op("LayerNormalization", state, layer.weight, layer.bias, epsilon=layer.eps)

    def _constant(self, value: Any) -> str:
        array = np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
        self._constants.append(numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return str(self._constants[-1].name)

    def save(self, output: str, path: Path) -> None:
        result = helper.make_tensor_value_info(output, FLOAT, None)
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, [result], self._constants)
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)]
        onnx.save(helper.make_model(graph, opset_imports=operator_sets, ir_version=8), path)
