"""The frozen encoder's reading of the training text, which is by far the slowest stage.

Each window's states are stored under a digest of its word pieces. So no text is ever read twice,
whatever labels, words or senses are added later.
"""

import hashlib
import logging
import sqlite3
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
import torch

from training import loop
from training.checkpoints import checkpoint, checkpoint_path
from training.senses import int8_layers
from wsdengine import files
from wsdengine.methods.neural import pieces, public_encoder
from wsdengine.methods.neural.pieces import Spans

log = logging.getLogger(__name__)

VERSION = 1
"""Raise it when the states change. The code is not digested, since a reading takes an hour."""
_PIECES_A_CALL = 640 if loop.DEVICE == "cpu" else 32_768
_DEVIATIONS_IN_A_BYTE = 6


class FrozenModel(NamedTuple):
    """The arguments of `open_encoder`, as a model's manifest gives them."""

    public: str
    revision: str
    layers: int
    window: int


class ByteScale(NamedTuple):
    """States are kept as bytes, since there are millions. A state is `centre + step * byte`."""

    centre: np.ndarray
    step: np.ndarray


class Reader:
    """`sample` is some ordinary text, which shows the range of the encoder's values."""

    def __init__(self, model: FrozenModel, sample: Spans, work: Path) -> None:
        self._model, self._sample = model, sample
        self._folder = public_encoder.downloaded(model.public, model.revision)
        self._splitter = pieces.PieceSplitter(self._folder / "tokenizer.json")
        self.path = checkpoint_path(work, "reading", VERSION, model, sample.text)
        self.scale = checkpoint(self.path.with_suffix(".scale"), self._measured_scale)
        self._store = sqlite3.connect(self.path, timeout=600)
        self._store.executescript(
            "PRAGMA page_size = 65536; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS windows (digest BLOB PRIMARY KEY, states BLOB)"
        )

    @cached_property
    def encoder(self) -> public_encoder.FrozenEncoder:
        return public_encoder.FrozenEncoder(self._folder, self._model.layers, self._model.window)

    def states(self, spans: Spans) -> np.ndarray:
        """A row of bytes per span."""
        splitter = self._splitter
        split = splitter.split(spans.text)
        states = np.zeros((len(spans.start), len(self.scale.centre)), np.int8)
        for call in pieces.calls(spans, split, self._model.window, _PIECES_A_CALL):
            ids = pieces.framed(split.id[call.windows], splitter.opening, splitter.closing)
            states[call.targets] = public_encoder.span_means(self._stored(ids), call.places).round()
        return states

    def _stored(self, ids: np.ndarray) -> np.ndarray:
        """The states of some windows of one length. Those that are not stored are read first."""
        digests = [hashlib.sha256(window.tobytes()).digest()[:16] for window in ids]
        states = np.zeros((*ids.shape, len(self.scale.centre)), np.int8)
        unread = []
        for at, digest in enumerate(digests):
            row = self._store.execute("SELECT states FROM windows WHERE digest = ?", [digest])
            if found := row.fetchone():
                states[at] = np.frombuffer(found[0], np.int8).reshape(states.shape[1:])
            else:
                unread.append(at)
        if unread:
            states[unread] = self._read(ids[unread])
            rows = [(digests[at], states[at].tobytes()) for at in unread]
            with self._store:
                self._store.executemany("INSERT OR IGNORE INTO windows VALUES (?, ?)", rows)
        return states

    @torch.no_grad()
    def _read(self, ids: np.ndarray) -> np.ndarray:
        centre, step = map(loop.tensor, self.scale)
        states = self._piece_states(loop.tensor(ids)).sub_(centre).div_(step)
        return states.round_().clamp_(-127, 127).to(torch.int8).cpu().numpy()

    @cached_property
    def _piece_states(self) -> Callable[[torch.Tensor], torch.Tensor]:
        encoder = self.encoder
        if loop.DEVICE != "cpu":
            return loop.bfloat16(loop.DEVICE)(encoder.piece_states)
        graph = self.path.with_suffix(".onnx")
        if not graph.exists():
            log.info("quantising the frozen encoder")
            with files.atomic_output(graph, overwrite=True) as draft:
                int8_layers.export(encoder.model, lambda: encoder.states(self._sample), draft)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        layers = onnxruntime.InferenceSession(graph, options)

        def piece_states(ids: torch.Tensor) -> torch.Tensor:
            embeddings = encoder.model.embeddings(ids).numpy()
            return torch.from_numpy(layers.run(None, {int8_layers.INPUT: embeddings})[0])

        return piece_states

    def _measured_scale(self) -> ByteScale:
        states = self.encoder.states(self._sample).astype(np.float32)
        return ByteScale(states.mean(0), (states.std(0) + 1e-3) * _DEVIATIONS_IN_A_BYTE / 127)
