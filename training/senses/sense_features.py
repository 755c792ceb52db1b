"""What is known of each synset before any label is seen: its gloss, and its place in the graph."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from tokenizers import Tokenizer
from transformers import AutoModel

from training import loop
from training.data.inventory import Inventory
from wsdengine.scoring.profiles import unit_rows

_GLOSS_PIECES = 40
_GLOSSES_A_CALL = 64
_ANCESTOR_WEIGHTS = (0.7, 0.5, 0.35)
_MOST_RELATIVES = 6


class SenseFeatures(NamedTuple):
    """Each has a row per synset."""

    graph: np.ndarray
    """An embedding of its gloss, and the means of its neighbours' descriptions."""
    reading: np.ndarray
    """The frozen encoder's reading of its definition, or zeros where that was not read."""
    nodes: np.ndarray
    node_weights: np.ndarray
    """The learned vectors that it shares with its relatives, and how much each counts."""


def components(rows: np.ndarray, count: int) -> np.ndarray:
    """The first `count` principal axes, as columns."""
    centred = rows.astype(np.float32) - rows.mean(0, dtype=np.float32)
    centred_tensor = torch.from_numpy(centred)
    axes = torch.linalg.eigh((centred_tensor.T @ centred_tensor).double())[1]
    return axes.flip(1)[:, :count].float().numpy()


def reduced(rows: np.ndarray, count: int) -> np.ndarray:
    """Unit rows along the main axes. The strongest axes are damped, so that none rules."""
    rows = rows.astype(np.float32)
    rows = (rows - rows.mean(0)) / (rows.std(0) + 1e-6)
    projected = rows @ components(rows[:: len(rows) // 20_000 + 1], count)
    return unit_rows(projected / np.sqrt(projected.std(0) + 1e-6)).astype(np.float32)


def glosses(inventory: Inventory) -> list[str]:
    return [f"{', '.join(s.lemmas[:4])}: {s.definition or ''}" for s in inventory.synsets]


@torch.no_grad()
def embed_glosses(inventory: Inventory, folder: Path) -> np.ndarray:
    """A sentence encoder's embedding of each synset's lemmas and definition."""
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.no_padding()
    tokenizer.enable_truncation(_GLOSS_PIECES)
    pieces = [encoding.ids for encoding in tokenizer.encode_batch(glosses(inventory))]
    model = AutoModel.from_pretrained(folder, attn_implementation="eager")
    model.to(loop.DEVICE, loop.fastest_dtype()).eval()
    embedded = np.zeros((len(pieces), model.config.hidden_size), np.float32)
    by_length = sorted(range(len(pieces)), key=lambda number: len(pieces[number]))
    for _, same_length in groupby(by_length, lambda number: len(pieces[number])):
        numbers = list(same_length)
        for at in range(0, len(numbers), _GLOSSES_A_CALL):
            chosen = numbers[at : at + _GLOSSES_A_CALL]
            ids = loop.tensor(np.array([pieces[number] for number in chosen]))
            embedded[chosen] = model(ids).last_hidden_state.float().mean(1).cpu()
    return embedded


def build(
    inventory: Inventory, embedded: np.ndarray, read_synsets: np.ndarray, readings: np.ndarray
) -> SenseFeatures:
    """`readings` has, for each of `read_synsets`, the state at the lemma and over the sentence."""
    at_lemma, over_sentence = np.split(readings, 2, axis=1)
    described = np.hstack([reduced(at_lemma, 256), reduced(over_sentence, 128)])
    reading = np.zeros((len(embedded), described.shape[1]), np.float32)
    reading[read_synsets] = described
    gloss = reduced(embedded, 256)

    description = reduced(np.hstack([gloss, reading]), 256)
    above = _links(inventory.hypernyms, len(gloss))
    others = _links(inventory.relatives, len(gloss))
    others = others + others.T
    near = above + above.T + others
    neighbours = [
        above @ description,
        above.T @ description,
        others @ description,
        near @ unit_rows(near @ description),
    ]
    graph = np.hstack([gloss, *map(unit_rows, neighbours)])
    nodes, node_weights = shared_nodes(inventory)
    return SenseFeatures(graph.astype(np.float16), reading.astype(np.float16), nodes, node_weights)


def _links(targets_of: Mapping[int, Sequence[int]], size: int) -> csr_array:
    pairs = [(source, target) for source, targets in targets_of.items() for target in targets]
    sources, targets = np.array(pairs, np.int64).reshape(-1, 2).T
    return csr_array((np.ones(len(pairs), np.float32), (sources, targets)), (size, size))


def shared_nodes(inventory: Inventory) -> tuple[np.ndarray, np.ndarray]:
    """A synset's own node, its supersense's, three ancestors' and a few relatives'."""
    count = len(inventory.synsets)
    nodes = np.repeat(np.arange(count)[:, None], 2 + len(_ANCESTOR_WEIGHTS) + _MOST_RELATIVES, 1)
    weights = np.zeros(nodes.shape, np.float32)
    supersenses: dict[str | None, int] = {}
    for number, synset in enumerate(inventory.synsets):
        supersense = count + supersenses.setdefault(synset.supersense, len(supersenses))
        shared = {number: 1.0, supersense: 0.5}
        ancestor = number
        for weight in _ANCESTOR_WEIGHTS:
            if parents := inventory.hypernyms.get(ancestor):
                ancestor = parents[0]
                shared.setdefault(ancestor, weight)
        relatives = list(dict.fromkeys(inventory.relatives.get(number, ())))[:_MOST_RELATIVES]
        for relative in relatives:
            shared.setdefault(relative, 0.5 / len(relatives) ** 0.5)
        nodes[number, : len(shared)] = list(shared)
        weights[number, : len(shared)] = list(shared.values())
    return nodes, weights
