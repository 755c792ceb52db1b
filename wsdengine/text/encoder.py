"""Run the sense model's encoder: a vector for each target, from its sentence."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from wsdengine.text import runtime
from wsdengine.text.chunks import ChunkCache

WINDOW = 128
"""Word pieces that the encoder sees at once, with its two end marks."""
_PIECES_A_CALL = 448  # keeps the layers' states in the processor's cache


class Encoder:
    def __init__(self, folder: Path, provider: str) -> None:
        self._model = runtime.open_model(folder / "encoder.onnx", provider)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self._begin, self._end = self._tokenizer.encode("").ids
        self._chunks = ChunkCache(self._split)

    def _split(self, chunk: str) -> Iterator[tuple[int, int, int]]:
        encoding = self._tokenizer.encode(chunk, add_special_tokens=False)
        return ((piece, *span) for piece, span in zip(encoding.ids, encoding.offsets, strict=True))

    def vectors(self, text: str, sentence_starts: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """A row for each offset in `targets`. Only sentences of one length share a call, so there
        is no padding, and no answer depends on what else is in the text."""
        if self._chunks.is_full:
            self._chunks = ChunkCache(self._split)
        pieces, starts, ends = self._chunks.split(text)
        bounds = _windows(np.searchsorted(starts, sentence_starts), len(pieces))
        piece = np.minimum(np.searchsorted(ends, targets, "right"), len(pieces) - 1)
        window = np.searchsorted(bounds, piece, "right") - 1
        lengths = np.diff(bounds)[window]
        parts, order = [], []
        for length in np.unique(lengths).tolist():
            chosen = np.flatnonzero(lengths == length)
            used, row = np.unique(window[chosen], return_inverse=True)
            table = np.empty((len(used), length + 2), np.int32)
            table[:, 0], table[:, -1] = self._begin, self._end
            table[:, 1:-1] = pieces[bounds[used, None] + np.arange(length)]
            places = np.stack([row, piece[chosen] - bounds[window[chosen]] + 1], 1)
            step = max(_PIECES_A_CALL // (length + 2), 1)
            for first in range(0, len(used), step):
                inside = (row >= first) & (row < first + step)
                parts.append(self._run(table[first : first + step], places[inside] - [first, 0]))
                order.append(chosen[inside])
        return np.asarray(np.concatenate(parts)[np.argsort(np.concatenate(order))])

    def _run(self, pieces: np.ndarray, places: np.ndarray) -> np.ndarray:
        # A product with one row takes another routine, which rounds differently.
        padded = places if len(places) > 1 else np.repeat(places, 2, 0)
        vectors: np.ndarray = self._model.run(None, {"pieces": pieces, "targets": padded})[0]
        return vectors[: len(places)]


def _windows(sentences: np.ndarray, total: int) -> np.ndarray:
    """Bounds in word pieces: the sentences', with each long sentence cut into even parts."""
    bounds = np.unique([0, *sentences.tolist(), total])
    sizes = np.diff(bounds)
    cuts = [
        np.linspace(bounds[at], bounds[at + 1], -(-sizes[at] // (WINDOW - 2)) + 1).astype(np.int64)
        for at in np.flatnonzero(sizes > WINDOW - 2)
    ]
    return np.unique(np.concatenate([bounds, *cuts]))
