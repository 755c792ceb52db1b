"""Run the shipped tagger, a small network that scores each token's classes."""

from itertools import pairwise

import numpy as np

from wsdengine.text import runtime
from wsdengine.text.tagging.features import STEPS, TaggerInput
from wsdengine.text.tagging.vocabulary import HASHED_ROWS

_FOLDER = runtime.MODELS / "tagger"
_TOKENS_A_CALL = 1024  # keeps the layers' states in the processor's cache


def fingerprint() -> str:
    """A digest of the tagger's files."""
    return runtime.fingerprint(_FOLDER, ("embedding.onnx", "layers.onnx", "words.txt"))


def known_words() -> list[str]:
    """The common English words for which the tagger has a row, in its order."""
    return (_FOLDER / "words.txt").read_text(encoding="utf-8").split("\n")


def logistic(scores: np.ndarray) -> np.ndarray:
    """The probabilities that yes-or-no scores stand for. SciPy's own is slow to import."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-scores)))


class Tagger:
    def __init__(self) -> None:
        self._embedding = runtime.open_model(_FOLDER / "embedding.onnx")
        self._layers = runtime.open_model(_FOLDER / "layers.onnx")
        self.words = {word: row for row, word in enumerate(known_words(), HASHED_ROWS + 1)}

    def scores(self, given: TaggerInput) -> np.ndarray:
        """A row of outputs for each token. No sentence's scores depend on another sentence."""
        embedded = self._embedded(given.rows)
        windows = {step: given.windows(step) for step in STEPS}
        sentence_starts = np.flatnonzero(np.diff(given.sentence, prepend=-1))
        cuts = sentence_starts[np.diff(sentence_starts // _TOKENS_A_CALL, prepend=-1) != 0]
        parts = []
        for start, end in pairwise([*cuts.tolist(), len(given.sentence)]):
            inputs = {"state": embedded.take(given.row_of_token[start:end], 0)}
            for step in STEPS:
                inputs[f"windows {step}"] = np.maximum(windows[step][start:end] - start, 0)
            parts += self._layers.run(None, inputs)
        return np.concatenate(parts)

    def _embedded(self, rows: np.ndarray) -> np.ndarray:
        parts = []
        for start in range(0, len(rows), _TOKENS_A_CALL):
            parts += self._embedding.run(None, {"rows": rows[start : start + _TOKENS_A_CALL]})
        return np.concatenate(parts)
