"""Run a sense model's encoder, which gives each target a vector from the text around it."""

from pathlib import Path
from typing import Protocol

import numpy as np

from wsdengine.errors import missing_extra
from wsdengine.methods.neural import pieces
from wsdengine.methods.neural.pieces import Spans
from wsdengine.text import runtime

_PIECES_A_CALL = 640  # This keeps the layers' states in the processor's cache.


class Encoder(Protocol):
    def vectors(self, spans: Spans) -> np.ndarray:
        """A row per span. No row depends on any passage but its own."""


class SmallEncoder:
    """Our own network, on ONNX Runtime."""

    def __init__(self, folder: Path, provider: str, window: int) -> None:
        self._model = runtime.open_model(folder / "encoder.onnx", provider)
        self._splitter = pieces.PieceSplitter(folder / "tokenizer.json")
        self._window = window

    def vectors(self, spans: Spans) -> np.ndarray:
        splitter = self._splitter
        split = splitter.split(spans.text)
        vectors, order = [], []
        for call in pieces.calls(spans, split, self._window, _PIECES_A_CALL):
            # A product with one row takes another routine, which rounds differently.
            rows = np.arange(max(len(call.targets), 2)) % len(call.targets)
            inputs = {
                "pieces": pieces.framed(split.id[call.windows], splitter.opening, splitter.closing),
                "capitals": pieces.framed(split.is_capital[call.windows], 0, 0),
                "targets": call.places[rows],
                "pos": spans.pos[call.targets[rows]].astype(np.int32),
            }
            vectors.append(self._model.run(None, inputs)[0][: len(call.targets)])
            order.append(call.targets)
        return np.asarray(np.concatenate(vectors)[np.argsort(np.concatenate(order))])


def open_encoder(
    folder: Path,
    provider: str,
    local_copy: str | None,
    *,
    window: int,
    public: str | None = None,
    revision: str | None = None,
    layers: int = 0,
) -> Encoder:
    """The keyword arguments come from a model's manifest. `window` counts word pieces."""
    if public is None:
        return SmallEncoder(folder, provider, window)
    try:
        from wsdengine.methods.neural import public_encoder
    except ImportError:
        raise missing_extra("The large model", "large") from None
    source = Path(local_copy) if local_copy else public_encoder.downloaded(public, revision)
    frozen = public_encoder.FrozenEncoder(source, layers, window)
    return public_encoder.HeadedEncoder(frozen, folder / public_encoder.HEAD_FILE)
