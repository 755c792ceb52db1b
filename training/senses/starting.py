"""Read a release's sense models back into the networks, so that training can go on from them."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn

from training.data.inventory import Inventory
from training.loop import DEVICE
from training.senses import sense_features
from training.senses.reading import ByteScale
from training.senses.student import Student
from training.senses.teacher import Head, Senses, Teacher
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.neural import sense_vectors
from wsdengine.methods.neural.encoder import Encoder
from wsdengine.scoring.profiles import unit_rows


def senses(folder: Path, encoder: Encoder, lexicon: Lexicon, inventory: Inventory) -> np.ndarray:
    """A vector for each of the inventory's synsets. Those that the model lacks are estimated."""
    in_lexicon = sense_vectors.synsets_by_key(lexicon)
    synsets = np.zeros(len(inventory.synsets), np.int64)
    for key, synset in inventory.synset_of_key.items():
        synsets[synset] = in_lexicon[key]
    return sense_vectors.SenseVectors(lexicon, folder, encoder).vectors(synsets)


@torch.no_grad()
def head(file: Path, scale: ByteScale) -> Head:
    """The reverse of `Head.save`."""
    with np.load(file) as stored:
        arrays = {name: torch.tensor(stored[name]).float() for name in stored}
    centre, step = map(torch.tensor, scale)
    made = Head((arrays["mean"] - centre) / step, arrays["spread"] / step)
    made.hidden.weight.copy_(arrays["hidden"].T)
    if "hidden_by_pos" in arrays:
        # Release 0.2.0 has a bias for each part of speech.
        arrays["hidden_bias"] = arrays["hidden_by_pos"].mean(0)
    made.hidden.bias.copy_(arrays["hidden_bias"])
    made.output.weight.copy_(arrays["output"].T)
    made.output.bias.copy_(arrays["output_bias"])
    return made.to(DEVICE).eval()


def teacher(head: Head, senses: np.ndarray, inventory: Inventory) -> Teacher:
    """The old vectors stand in for the features, so that like senses change alike."""
    no_reading = np.zeros((len(senses), 1), np.float32)
    nodes = sense_features.shared_nodes(inventory)
    features = sense_features.SenseFeatures(unit_rows(senses), no_reading, *nodes)
    return Teacher(head, Senses(features, senses))


@torch.no_grad()
def student(graph: Path, senses: np.ndarray) -> Student:
    """The reverse of `quantise.export`. It finds each part by its place in the graph's order."""
    constants = _constants_by_operator(graph)
    [table], [table_scales], [by_case], [by_pos] = (
        node for node in constants["Gather"] if node and node[0].dim() == 2
    )
    words = table * table_scales
    made = Student(words, senses)
    made.words.start_from(words)
    made.senses.start_from(torch.tensor(senses))
    made.body.capital.copy_(by_case[1])
    head = made.head
    head.pos.copy_(by_pos)

    norms, products = iter(constants["LayerNormalization"]), iter(constants["MatMulIntegerToFloat"])

    def restore(*layers: nn.Module, parts: int = 1) -> None:
        for layer in layers:
            for weight, bias in zip(
                layer.weight.chunk(parts), layer.bias.chunk(parts), strict=True
            ):
                stored_weight, stored_bias = (
                    _unpacked(next(products)) if isinstance(layer, nn.Linear) else next(norms)
                )
                weight.copy_(stored_weight)
                bias.copy_(stored_bias)

    for block, convolution in zip(made.body.blocks, constants["QLinearConv"], strict=True):
        _, _, taps, tap_scales, *_ = convolution
        left, _, right = taps[:, 0].T * tap_scales
        block.sides.copy_(torch.stack([left, right]))
        restore(block.qkv, parts=3)
        restore(block.attention_norm, block.mix, block.inner_norm, block.up, block.down)
    restore(made.body.norm, head.join, head.inner_norm, head.up, head.down, head.norm, head.output)
    return made


def _unpacked(product: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    weights, _, scales, _, bias = product
    return (weights * scales).T, bias


def _constants_by_operator(path: Path) -> dict[str, list[list[torch.Tensor]]]:
    """For each node of a graph, those of its inputs that are constants."""
    graph = onnx.load(path).graph
    values = {one.name: torch.tensor(numpy_helper.to_array(one)) for one in graph.initializer}
    constants = defaultdict(list)
    for node in graph.node:
        constants[node.op_type].append([values[name] for name in node.input if name in values])
    return constants
